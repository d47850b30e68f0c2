// Plays through the words of a game's main line, or of a variation.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "casebase/native/pgn_lexer.h"
#include "engine/native/position.h"

namespace tabiya::casebase {

using Note = std::pair<int, std::string>;

// See `Game` in game.py for the meaning of the fields.
struct MainLine {
    std::string moves;
    std::vector<Note> notes;
    std::int64_t early_key = 0;  // of the position after move 4
    std::int64_t middle_key = 0;
    std::int64_t final_key = 0;
    std::string problem;  // why the line is not a game; empty if it is
};

MainLine play_main_line(std::string_view start_fen, Tokens tokens);

struct Variation {
    std::vector<Move> moves;  // a null move is `Move()`
    std::vector<Note> notes;
    const char* unread = nullptr;  // where the first move that cannot be played begins, if any
};

// In a game that is `set_up`, the moves may be numbered from anywhere.
Variation play_variation(const Position& start, bool set_up, Tokens tokens);

// Of the position before the first move, and after each.
std::vector<std::int64_t> position_keys(std::string_view start_fen, std::string_view moves);

// The share of the shorter game's moves that the longer has too. It needs no replaying.
double moves_in_common(std::string_view one, std::string_view other);

struct Overlap {
    double shared;   // the share of the shorter game's positions that the longer has too
    bool contained;  // whether its last position is one of them
};

Overlap overlap(std::string_view start_fen, std::string_view one, std::string_view other);

}  // namespace tabiya::casebase
