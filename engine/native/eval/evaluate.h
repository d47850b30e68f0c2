// The static evaluation: a point count, tapered from middlegame to endgame as pieces leave, and
// the network's correction to it. Knowledge of an ending outranks both.
#pragma once

#include <array>
#include <vector>

#include "engine/native/eval/ledger.h"
#include "engine/native/eval/network.h"
#include "engine/native/position.h"

namespace tabiya {

// No evaluation is larger, so none is mistaken for a mate.
constexpr int kMaxEvaluation = 20000;

constexpr int kFullPhase = 24;   // All the pieces are on the board.
constexpr int kFullScale = 128;  // The endgame value counts in full.

// Remembers what the pawns and kings were worth, since most moves leave them alone.
class Evaluator {
  public:
    // In centipawns, for the side to move.
    int evaluate(const Position& position);

  private:
    struct Skeleton {
        Key key;
        Bitboard passers;
        Pair points[2];
        Pair pressure[2];
    };

    const Skeleton& skeleton_of(const Position& position);

    std::array<Skeleton, 1 << 14> skeletons_{};
    network::Accumulator accumulator_;
};

// An evaluation with its working shown.
struct PointCount {
    std::vector<Entry> entries;
    int phase = kFullPhase;
    int scale = kFullScale;
    int total = 0;  // For the side to move, before the network corrects it.

    // What a pair of values comes to in this position, in centipawns.
    double worth(Pair value) const;
};

PointCount point_count(const Position& position);

}  // namespace tabiya
