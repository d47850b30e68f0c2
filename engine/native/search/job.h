// What a search is asked, and what it answers.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "engine/native/position.h"
#include "engine/native/search/score.h"

namespace tabiya {

struct Limits {
    static constexpr double kForever = std::numeric_limits<double>::infinity();

    int depth = kMaxDepth;
    std::uint64_t nodes = std::numeric_limits<std::uint64_t>::max();
    double seconds = kForever;          // The search is cut off here.
    double planned_seconds = kForever;  // No iteration starts much later than this.
};

// A root move that ranks as if it scored this much more.
struct Bonus {
    Move move;
    int centipawns = 0;
};

struct Job {
    Position position;
    std::vector<Key> earlier_keys;  // Of the game's positions that could recur, oldest first.
    std::vector<Move> root_moves;   // Legal and distinct, and at least one.
    int lines = 1;
    Limits limits;
    std::vector<Bonus> bonuses{};  // If there are none, they may come later.
};

struct Line {
    std::vector<Move> moves;
    int score = 0;
};

struct Report {
    std::vector<Line> lines;  // Best first.
    int merit = 0;            // The first line's score, with its bonus.
    int depth = 0;
    int selective_depth = 0;
    std::uint64_t nodes = 0;
    double seconds = 0;
    int permille_full = 0;
    bool counts_bonuses = false;  // They were there for the whole of the iteration at `depth`.
};

}  // namespace tabiya
