#include "casebase/native/block.h"

#include <algorithm>
#include <tuple>

#include "casebase/native/replay.h"
#include "engine/native/prefetch.h"

namespace tabiya::casebase {
namespace {

// Every second case from `first` on: one side's turns while no pawn moves. Sorting these is half
// the work of sorting cases.
struct Run {
    Pawns pawns;
    std::uint32_t first, count;

    bool operator<(const Run& other) const {
        return std::tie(pawns.centre, pawns.wings, first) <
               std::tie(other.pawns.centre, other.pawns.wings, other.first);
    }
};

// Endings change slowly, so one move in this many gives its two positions.
constexpr int kEndingStride = 2;

void add_game(const StoredGame& game, std::vector<Case>& cases, std::vector<Run>& runs) {
    Key pawn_key = 0;
    int unchanged = 0;  // how many of the latest cases have these pawns
    for (Replay replay(game.start_fen, game.moves); !replay.over(); replay.step()) {
        const Position& position = replay.position();
        const Phase phase = phase_of(position);
        if (phase != Phase::Middlegame && !has_character(position)) {
            if (phase == Phase::Endgame) break;
            unchanged = 0;
            continue;
        }
        // Whole moves are skipped, so the sides still take turns among the cases.
        if (phase == Phase::Endgame && replay.ply() / 2 % kEndingStride) continue;
        if (position.pawn_key() != pawn_key) unchanged = 0;
        pawn_key = position.pawn_key();
        if (unchanged < 2) {
            runs.push_back({pawns_of(position), std::uint32_t(cases.size()), 1});
        } else {
            ++runs[runs.size() - 2 + std::size_t(unchanged % 2)].count;
        }
        ++unchanged;
        cases.push_back({features_of(position), game.id, std::uint32_t(replay.ply())});
    }
}

// Makes the tree from cases that come in the order of their pawns.
class Builder {
  public:
    Builder(std::size_t cases, std::size_t wings) {
        block_.cases.reserve(cases);
        block_.wings.reserve(wings + 1);
    }

    void add(Pawns pawns, const Case& one) {
        auto& [fronts, centres, wings, cases] = block_;
        const std::uint64_t front = pawns.centre >> 32;
        if (fronts.empty() || fronts.back().pawns != front)
            fronts.push_back({front, centres.size()});
        const bool new_centre = centres.empty() || centres.back().pawns != pawns.centre;
        if (new_centre) centres.push_back({pawns.centre, wings.size()});
        if (new_centre || wings.back().pawns != pawns.wings) {
            wings.push_back({pawns.wings, cases.size()});
        }
        cases.push_back(one);
    }

    Block finish() {
        block_.fronts.push_back({0, block_.centres.size()});
        block_.centres.push_back({0, block_.wings.size()});
        block_.wings.push_back({0, block_.cases.size()});
        return std::move(block_);
    }

  private:
    Block block_;
};

// Walks the cases of a block. It stays inside the arrays even if their file was damaged.
class Cursor {
  public:
    explicit Cursor(const BlockView& block) : block_(block) {}

    bool done() const { return case_ >= block_.case_count; }
    const Case& at() const { return block_.cases[case_]; }
    Pawns pawns() const { return {block_.centres[centre_].pawns, block_.wings[wing_].pawns}; }
    auto order() const { return std::tuple(pawns().centre, pawns().wings, at().game); }

    void advance() {
        ++case_;
        if (wing_ + 1 < block_.wing_count && block_.wings[wing_ + 1].first <= case_) ++wing_;
        if (centre_ + 1 < block_.centre_count && block_.centres[centre_ + 1].first <= wing_) {
            ++centre_;
        }
    }

  private:
    const BlockView& block_;
    std::size_t centre_ = 0, wing_ = 0, case_ = 0;
};

}  // namespace

Block index_games(const std::vector<StoredGame>& games) {
    constexpr std::size_t kCasesPerGame = 64;  // a little over the average
    // A builder's thread keeps these for its next block, since fresh memory is slow to come by.
    thread_local std::vector<Case> kept_cases;
    thread_local std::vector<Run> kept_runs;
    std::vector<Case>& cases = kept_cases;
    std::vector<Run>& runs = kept_runs;
    cases.clear();
    runs.clear();
    cases.reserve(kCasesPerGame * games.size());
    runs.reserve(kCasesPerGame * games.size());
    for (const StoredGame& game : games) add_game(game, cases, runs);
    std::sort(runs.begin(), runs.end());

    Builder builder(cases.size(), runs.size());
    for (std::size_t at = 0; at < runs.size(); ++at) {
        constexpr std::size_t kAhead = 8;
        if (at + kAhead < runs.size()) prefetch(&cases[runs[at + kAhead].first]);
        const Run& run = runs[at];
        for (std::uint32_t i = 0; i < run.count; ++i) {
            builder.add(run.pawns, cases[run.first + 2 * i]);
        }
    }
    return builder.finish();
}

std::vector<std::uint64_t> opening_moves(const std::vector<StoredGame>& games, int plies) {
    std::vector<std::uint64_t> moves;
    moves.reserve(std::size_t(plies) * games.size());
    for (const StoredGame& game : games) {
        for (Replay replay(game.start_fen, game.moves); !replay.over() && replay.ply() < plies;
             replay.step()) {
            moves.push_back((replay.position().key() & ~kMoveAndGameMask) |
                            std::uint64_t(replay.next().from_to()) << kGameBits |
                            game.id % (1 << kGameBits));
        }
    }
    return moves;
}

Block merge_blocks(const BlockView& old, GameSet kept, const BlockView& fresh) {
    Builder builder(old.case_count + fresh.case_count, old.wing_count + fresh.wing_count);
    for (Cursor one(old), other(fresh); !one.done() || !other.done();) {
        const bool from_old = other.done() || (!one.done() && one.order() < other.order());
        Cursor& next = from_old ? one : other;
        if (!from_old || kept.contains(next.at().game)) builder.add(next.pawns(), next.at());
        next.advance();
    }
    return builder.finish();
}

}  // namespace tabiya::casebase
