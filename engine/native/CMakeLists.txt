set(board_sources attacks.cpp exchange.cpp movegen.cpp position.cpp)

# The rules of the game, for any extension that replays or inspects positions.
add_library(tabiya_board STATIC ${board_sources})
target_link_libraries(tabiya_board PUBLIC tabiya_options)
