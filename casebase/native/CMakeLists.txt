nanobind_add_module(casebase_native NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE NB_DOMAIN tabiya
  bindings.cpp block.cpp features.cpp main_line.cpp mining.cpp mining_bindings.cpp movetext.cpp
  notation.cpp pgn_bindings.cpp pgn_lexer.cpp record.cpp scan.cpp typography.cpp)
set_target_properties(casebase_native PROPERTIES OUTPUT_NAME _native)
target_link_libraries(casebase_native PRIVATE tabiya_board)
install(TARGETS casebase_native LIBRARY DESTINATION tabiya/casebase)
