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

struct Job {
    Position position;
    std::vector<Key> earlier_keys;  // Of the game's positions that could recur, oldest first.
    std::vector<Move> root_moves;   // Legal and distinct, and at least one.
    int lines = 1;
    Limits limits;
};

struct Line {
    std::vector<Move> moves;
    int score = 0;
};

struct Report {
    std::vector<Line> lines;  // Best first.
    int depth = 0;
    int selective_depth = 0;
    std::uint64_t nodes = 0;
    double seconds = 0;
    int permille_full = 0;
};

}  // namespace tabiya
