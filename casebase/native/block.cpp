#include "casebase/native/block.h"

#include <algorithm>
#include <tuple>

#include "casebase/native/replay.h"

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

void add_game(const StoredGame& game, std::vector<Case>& cases, std::vector<Run>& runs) {
    Key pawn_key = 0;
    int unchanged = 0;  // how many of the latest cases have these pawns
    for (Replay replay(game.start_fen, game.moves); !replay.over(); replay.step()) {
        const Position& position = replay.position();
        const Phase phase = phase_of(position);
        if (phase == Phase::Endgame) break;
        if (phase == Phase::Opening) {
            unchanged = 0;
            continue;
        }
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

}  // namespace

Block index_games(const std::vector<StoredGame>& games) {
    constexpr std::size_t kCasesPerGame = 48;  // a little over the average
    std::vector<Case> cases;
    std::vector<Run> runs;
    cases.reserve(kCasesPerGame * games.size());
    runs.reserve(kCasesPerGame * games.size());
    for (const StoredGame& game : games) add_game(game, cases, runs);
    std::sort(runs.begin(), runs.end());

    Block block;
    block.cases.reserve(cases.size());
    block.wings.reserve(runs.size() + 1);
    for (const Run& run : runs) {
        const bool new_centre =
            block.centres.empty() || block.centres.back().pawns != run.pawns.centre;
        if (new_centre) block.centres.push_back({run.pawns.centre, block.wings.size()});
        if (new_centre || block.wings.back().pawns != run.pawns.wings) {
            block.wings.push_back({run.pawns.wings, block.cases.size()});
        }
        for (std::uint32_t i = 0; i < run.count; ++i)
            block.cases.push_back(cases[run.first + 2 * i]);
    }
    block.centres.push_back({0, block.wings.size()});
    block.wings.push_back({0, block.cases.size()});
    return block;
}

}  // namespace tabiya::casebase
