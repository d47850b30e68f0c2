# One build of the engine; further arguments are compiler options. Builds share no object code,
# so the linker cannot slip a wide instruction into the portable one.
function(add_engine name)
  nanobind_add_module(${name} NOMINSIZE NB_SUPPRESS_WARNINGS module.cpp processor.cpp unity.cpp)
  target_link_libraries(${name} PRIVATE tabiya_options)
  target_compile_definitions(${name} PRIVATE TABIYA_MODULE=${name})
  target_compile_options(${name} PRIVATE ${ARGN})
  install(TARGETS ${name} LIBRARY DESTINATION tabiya/engine)
endfunction()

add_engine(_portable)

# Plain x86-64 cannot even count bits in one instruction. engine/compiled.py chooses at run time.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("
  #if !(defined(__x86_64__) || defined(_M_X64)) || defined(_M_ARM64EC)
  #error
  #endif
  int main() {}" TABIYA_X86_64)
if(TABIYA_X86_64)
  set_source_files_properties(processor.cpp PROPERTIES COMPILE_DEFINITIONS TABIYA_X86_64)
  if(MSVC)
    add_engine(_avx2 /arch:AVX2)
  else()
    # GCC for Windows cannot align its stack to 32 bytes, yet stores vectors as if it had.
    add_engine(_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt
      "$<$<AND:$<PLATFORM_ID:Windows>,$<CXX_COMPILER_ID:GNU>>:-Wa,-muse-unaligned-vector-move>")
  endif()
endif()
