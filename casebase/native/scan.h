// Finds the cases nearest to a position. The result is exact: bounds only skip what cannot win.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "casebase/native/block.h"

namespace tabiya::casebase {

// The distance is a sum of whole, non-negative costs, which metric.py works out for each query.
struct Costs {
    std::int32_t centre[8][64], wings[8][64];  // for each byte of `Pawns`, by its value
    // For each feature. They go on with zeros to the end of a case, which fills whole vectors.
    std::int16_t target[sizeof(Case)];
    std::int16_t per_unit[sizeof(Case)];  // for each unit by which a feature misses its target
};

struct Hit {
    std::int32_t distance;
    std::uint32_t game, ply;

    bool operator<(const Hit& other) const {
        return std::tie(distance, game, ply) < std::tie(other.distance, other.game, other.ply);
    }
};

// The best case of each of the `count` best games, nearest first.
std::vector<Hit> nearest(const std::vector<BlockView>& blocks, const Costs& costs,
                         std::size_t count, GameSet allowed);

}  // namespace tabiya::casebase
