// Scores of the search: centipawns for the side to move, with mates at the ends of the range.
#pragma once

#include <algorithm>

namespace tabiya {

constexpr int kMaxPly = 128;
constexpr int kMaxDepth = 100;

constexpr int kDraw = 0;
constexpr int kMate = 32000;  // Less one for each ply from the root to the mate.
constexpr int kInfinity = kMate + 1;
constexpr int kNoScore = kMate + 2;

constexpr int mate_in(int plies) { return kMate - plies; }
constexpr int mated_in(int plies) { return plies - kMate; }

// A mate from the table can be further away than the search ever goes.
constexpr int kSlowestMate = mate_in(1000);

constexpr bool is_win(int score) { return score >= kSlowestMate; }
constexpr bool is_loss(int score) { return score <= -kSlowestMate; }
constexpr bool is_mate(int score) { return is_win(score) || is_loss(score); }

// A mate stays as it is, and nothing else becomes one.
constexpr int shifted(int score, int centipawns) {
    if (is_mate(score)) return score;
    return std::clamp(score + centipawns, 1 - kSlowestMate, kSlowestMate - 1);
}

// Moves to mate, negative when the side to move is mated.
constexpr int moves_to_mate(int score) {
    return score > 0 ? (kMate - score + 1) / 2 : -(kMate + score) / 2;
}

}  // namespace tabiya
