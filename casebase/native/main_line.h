// Plays through the words of a game's main line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "casebase/native/pgn_lexer.h"

namespace tabiya::casebase {

// See `Game` in game.py for the meaning of the fields.
struct MainLine {
    std::string moves;
    std::vector<std::pair<int, std::string>> notes;
    std::int64_t middle_key = 0;
    std::int64_t final_key = 0;
    std::string problem;  // why the line is not a game; empty if it is
};

MainLine play_main_line(std::string_view start_fen, const std::vector<Token>& tokens);

struct Overlap {
    double shared;   // the share of the shorter game's positions that the longer has too
    bool contained;  // whether its last position is one of them
};

Overlap overlap(std::string_view start_fen, std::string_view one, std::string_view other);

}  // namespace tabiya::casebase
