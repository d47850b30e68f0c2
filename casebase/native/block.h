// One block of the search index: the cases of some games, as a tree of two levels.
//
// Cases with the same centre pawns lie together, and among them those with the same wing pawns.
// The scan prices the pawns once for a whole branch, and leaves it unread if they alone cost too
// much.
#pragma once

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
    std::vector<Branch> centres, wings;
    std::vector<Case> cases;
};

struct StoredGame {
    std::uint32_t id;
    std::string start_fen, moves;
};

// Every middlegame position in which a move was played becomes a case, until the ending begins.
Block index_games(const std::vector<StoredGame>& games);

}  // namespace tabiya::casebase
