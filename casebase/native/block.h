// One block of the search index: the cases of some games, as a tree of three levels.
//
// Cases lie together if the side not to move has the same centre pawns; among them, those with all
// the same centre pawns; and among those, the ones with the same wing pawns. The scan prices the
// pawns once for a whole branch, and leaves it unread if they alone cost too much.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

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

struct Block {
    std::vector<Branch> fronts, centres, wings;
    std::vector<Case> cases;
};

// A `Block` in a mapped file. The counts of branches include the closing one.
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

struct StoredGame {
    std::uint32_t id;
    std::string start_fen, moves;
};

// A position in which a move was played becomes a case if it `has_character`.
Block index_games(const std::vector<StoredGame>& games);

// A number for each of the games' first moves. From the top, it has most of the position's key,
// the move's two squares, and the game's place in its block.
constexpr int kGameBits = 14;
constexpr std::uint64_t kMoveAndGameMask = (std::uint64_t{1} << (12 + kGameBits)) - 1;
std::vector<std::uint64_t> opening_moves(const std::vector<StoredGame>& games, int plies);

// What `index_games` would give for the `kept` games of one block and all those of another.
Block merge_blocks(const BlockView& old, GameSet kept, const BlockView& fresh);

}  // namespace tabiya::casebase
