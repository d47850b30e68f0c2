nanobind_add_module(casebase_native NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE NB_DOMAIN tabiya
  bindings.cpp mining_bindings.cpp pgn_bindings.cpp unity.cpp)
set_target_properties(casebase_native PROPERTIES OUTPUT_NAME _native)
target_link_libraries(casebase_native PRIVATE tabiya_options)
install(TARGETS casebase_native LIBRARY DESTINATION tabiya/casebase)
