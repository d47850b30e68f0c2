# The rules of the game, for any extension that replays or inspects positions.
add_library(tabiya_board STATIC attacks.cpp exchange.cpp movegen.cpp position.cpp)
target_link_libraries(tabiya_board PUBLIC tabiya_options)

# One build of the engine; further arguments are compiler options. Builds share no object code,
# so the linker cannot slip a wide instruction into the portable one.
function(add_engine name)
  nanobind_add_module(${name} NOMINSIZE NB_SUPPRESS_WARNINGS module.cpp unity.cpp)
  target_link_libraries(${name} PRIVATE tabiya_options)
  target_compile_definitions(${name} PRIVATE TABIYA_MODULE=${name})
  target_compile_options(${name} PRIVATE ${ARGN})
  install(TARGETS ${name} LIBRARY DESTINATION tabiya/engine)
endfunction()

add_engine(_portable)

# Plain x86-64 cannot even count bits in one instruction. engine/compiled.py chooses at run time.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("
  #ifndef __x86_64__
  #error
  #endif
  int main() {}" TABIYA_X86_64)
if(TABIYA_X86_64)
  add_engine(_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
endif()
