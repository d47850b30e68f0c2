// A short game of the engine against itself, with every move chosen by a small search.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/native/position.h"

namespace tabiya {

struct Playout {
    int plies = 0;
    std::uint64_t nodes = 0;  // For each move.
    std::uint64_t seed = 0;
    int spread = 0;  // Each move ranks higher by up to so many centipawns, drawn by lot.
    // And by these until it has been made: by colour, type of piece and square.
    std::array<int, 2 * kPieceTypes * 64> steering{};
};

// It shares nothing with any other search, so the same playout always gives the same moves.
std::vector<Move> play_out(Position position, Playout playout);

}  // namespace tabiya
