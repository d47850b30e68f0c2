// Turns a game as it was written into a row of the `games` table, or says why it cannot be one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "casebase/native/pgn_lexer.h"

namespace tabiya::casebase {

// See `Game` in game.py. Here an unknown number is 0, and no notes are an empty text.
struct Record {
    std::string white, black;
    int year = 0;
    std::string_view result;
    int white_elo = 0, black_elo = 0;
    std::string tags_json, moves, notes_json;
    std::int64_t opening_key = 0, middle_key = 0, final_key = 0;
    std::string problem;  // if this is not empty, the rest means nothing
};

// The FEN tag as it was written; empty if there is none.
std::string_view setup_of(const RawGame& game);

// `start_fen` is that tag after validation, or empty for the usual start.
Record make_record(const RawGame& game, std::string_view start_fen);

}  // namespace tabiya::casebase
