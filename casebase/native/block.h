// One block of the search index: the cases of some games, as a tree of three levels.
//
// Cases lie together if the side not to move has the same centre pawns; among them, those with all
// the same centre pawns; and among those, the ones with the same wing pawns. The scan prices the
// pawns once for a whole branch, and leaves it unread if they alone cost too much.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "casebase/native/features.h"

namespace tabiya::casebase {

struct Case {
    Features features;
    std::uint32_t game;
    std::uint32_t ply;
};

// A branch's children run from its `first` to the `first` of the next, so each level ends with a
// branch that has none.
struct Branch {
    std::uint64_t pawns;
    std::uint64_t first;
};

// Where a branch's children end. It is clamped, so that a damaged file cannot lead out of them.
inline std::size_t end_of(const Branch* level, std::size_t branch, std::size_t children) {
    return std::min<std::size_t>(level[branch + 1].first, children);
}

// A block in a mapped file. The counts of branches include the closing one.
struct BlockView {
    const Branch* fronts;
    const Branch* centres;
    const Branch* wings;
    const Case* cases;
    std::size_t front_count, centre_count, wing_count, case_count;
};

// A set of games, as a bit for each id. With no bits it holds every game.
struct GameSet {
    const std::uint8_t* bits = nullptr;
    std::size_t bytes = 0;

    bool contains(std::uint32_t game) const {
        return !bits || (game / 8 < bytes && bits[game / 8] >> game % 8 & 1);
    }
};

// A block also has a number for each of its games' first moves. From the top, that has most of the
// position's key, the move's two squares, and the game's place in the block.
constexpr int kOpeningPlies = 30;
constexpr int kGameBits = 14;
constexpr std::uint64_t kMoveAndGameMask = (std::uint64_t{1} << (12 + kGameBits)) - 1;

}  // namespace tabiya::casebase
