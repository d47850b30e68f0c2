// Builds a block of the search index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "casebase/native/block.h"

namespace tabiya::casebase {

struct StoredGame {
    std::uint32_t id;
    std::string start_fen, moves;
};

// One side's cases in one game while no pawn moves. There are half as many to sort as cases.
struct Run {
    Pawns pawns;
    std::span<const Case> cases;
};

// Memory that one new block after another borrows, since fresh memory is slow to come by.
struct Workspace {
    // One for each side, so that the cases of a run lie together.
    std::vector<Case> cases[2];
    std::vector<Run> runs, spare_runs;
};

// A block whose cases still lie where they were measured, or in an earlier file of it. They are
// most of a block, so they are copied out a piece at a time.
class NewBlock {
  public:
    // A position in which a move was played becomes a case if it `has_character`. The games must be
    // in the order of their ids. The `kept` games of `earlier` join them as if they had been
    // measured again. Both `earlier` and the workspace must outlive it.
    NewBlock(const std::vector<StoredGame>& games, const BlockView& earlier, GameSet kept,
             Workspace& workspace);
    NewBlock(const NewBlock&) = delete;
    NewBlock& operator=(const NewBlock&) = delete;
    ~NewBlock();

    std::size_t piece_count() const;
    std::vector<Case> piece(std::size_t number) const;

    std::vector<Branch> fronts, centres, wings;
    // Of `games` alone, and not sorted.
    std::vector<std::uint64_t> opening_moves;

  private:
    void add_game(const StoredGame& game);
    void sort_runs();
    void merge_in(const BlockView& earlier, GameSet kept);
    void make_branches();

    Workspace& lender_;
    Workspace work_;
};

}  // namespace tabiya::casebase
