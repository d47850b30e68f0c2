#include "casebase/native/new_block.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>
#include <utility>

#include "casebase/native/dispatch.h"
#include "casebase/native/replay.h"
#include "engine/native/prefetch.h"

namespace tabiya::casebase {
namespace {

using std::size_t;

// Endings change slowly, so one move in this many gives its two positions.
constexpr int kEndingStride = 2;

// About 2 MB of cases.
constexpr size_t kRunsPerPiece = 16384;

// Empties a vector of the workspace. The spare room lets it serve the next block too, and costs
// nothing, since memory that is not used is never touched.
template <typename T>
void make_room(std::vector<T>& items, size_t count) {
    items.clear();
    if (items.capacity() < count) items.reserve(count + count / 4);
}

std::uint64_t opening_move(Key key, Move move, std::uint32_t game) {
    return (key & ~kMoveAndGameMask) | std::uint64_t(move.from_to()) << kGameBits |
           game % (1 << kGameBits);
}

// One pass of a radix sort: by the two files whose bytes start at bit `shift` of a half of `Pawns`.
void sort_by_two_files(const std::vector<Run>& runs, std::uint64_t Pawns::* half, int shift,
                       std::vector<Run>& sorted) {
    const auto digit = [&](const Run& run) {
        const std::uint64_t files = run.pawns.*half >> shift;
        return (files & 63) | (files >> 8 & 63) << 6;
    };
    std::array<std::uint32_t, 64 * 64> places{};
    for (const Run& run : runs) ++places[digit(run)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::uint32_t{0});
    sorted.resize(runs.size());
    for (const Run& run : runs) sorted[places[digit(run)]++] = run;
}

bool comes_before(const Run& one, const Run& other) {
    return std::tie(one.pawns.centre, one.pawns.wings, one.cases[0].game) <
           std::tie(other.pawns.centre, other.pawns.wings, other.cases[0].game);
}

}  // namespace

TABIYA_WIDE_IF_POSSIBLE void NewBlock::add_game(const StoredGame& game) {
    std::vector<Run>& runs = work_.runs;
    Key pawn_key = 0;
    size_t unchanged = 0;  // how many of the latest cases have these pawns
    const auto add_case = [&](const Position& position, int ply) {
        if (position.pawn_key() != pawn_key) unchanged = 0;
        pawn_key = position.pawn_key();
        std::vector<Case>& cases = work_.cases[unchanged % 2];
        cases.push_back({features_of(position), game.id, std::uint32_t(ply)});
        if (unchanged < 2) runs.push_back({pawns_of(position), {&cases.back(), 0}});
        Run& run = unchanged < 2 ? runs.back() : runs[runs.size() - 2 + unchanged % 2];
        run.cases = {run.cases.data(), run.cases.size() + 1};
        ++unchanged;
    };

    // An ending with no character gives no more cases, but its first moves are still listed.
    bool is_played_out = false;
    for (Replay replay(game.start_fen, game.moves); !replay.over();) {
        const Position& position = replay.position();
        const int ply = replay.ply();
        const Phase phase = phase_of(position);
        if (is_played_out || !has_character(position, phase)) {
            is_played_out |= phase == Phase::Endgame;
            if (is_played_out && ply >= kOpeningPlies) break;
            unchanged = 0;
        } else if (phase != Phase::Endgame || ply / 2 % kEndingStride == 0) {
            add_case(position, ply);
        } else {
            unchanged = 0;  // The side to move may have changed meanwhile.
        }
        const Key key = position.key();
        const Move move = replay.step();
        if (ply < kOpeningPlies) opening_moves.push_back(opening_move(key, move, game.id));
    }
}

NewBlock::NewBlock(const std::vector<StoredGame>& games, const BlockView& earlier, GameSet kept,
                   Workspace& workspace)
    : lender_(workspace), work_(std::move(workspace)) {
    size_t plies = 0;
    for (const StoredGame& game : games) plies += game.moves.size() / 2;
    // Runs point at their cases, which therefore must never move.
    for (std::vector<Case>& cases : work_.cases) make_room(cases, plies);
    make_room(work_.runs, plies + earlier.case_count);
    make_room(work_.spare_runs, plies + earlier.case_count);
    opening_moves.reserve(kOpeningPlies * games.size());

    for (const StoredGame& game : games) add_game(game);
    sort_runs();
    merge_in(earlier, kept);
    make_branches();
}

NewBlock::~NewBlock() { lender_ = std::move(work_); }

// By their pawns. Equal ones stay in the order of their games.
void NewBlock::sort_runs() {
    for (const auto half : {&Pawns::wings, &Pawns::centre}) {
        for (int shift = 0; shift < 64; shift += 16) {
            sort_by_two_files(work_.runs, half, shift, work_.spare_runs);
            work_.runs.swap(work_.spare_runs);
        }
    }
}

void NewBlock::merge_in(const BlockView& earlier, GameSet kept) {
    std::vector<Run>& runs = work_.runs;
    const auto fresh = std::ssize(runs);
    const auto add_runs = [&](Pawns pawns, const Case* first, const Case* end) {
        while (first < end) {
            const Case* next =
                std::find_if(first, end, [&](const Case& one) { return one.game != first->game; });
            if (kept.contains(first->game)) runs.push_back({pawns, {first, next}});
            first = next;
        }
    };
    for (size_t centre = 0; centre + 1 < earlier.centre_count; ++centre) {
        const size_t end = end_of(earlier.centres, centre, earlier.wing_count - 1);
        for (size_t wing = earlier.centres[centre].first; wing < end; ++wing) {
            const size_t last = end_of(earlier.wings, wing, earlier.case_count);
            add_runs({earlier.centres[centre].pawns, earlier.wings[wing].pawns},
                     earlier.cases + std::min<size_t>(earlier.wings[wing].first, last),
                     earlier.cases + last);
        }
    }
    std::inplace_merge(runs.begin(), runs.begin() + fresh, runs.end(), comes_before);
}

void NewBlock::make_branches() {
    size_t cases = 0;
    wings.reserve(work_.runs.size() + 1);
    for (const Run& run : work_.runs) {
        const auto [centre, wing] = run.pawns;
        const std::uint64_t front = centre >> 32;
        if (fronts.empty() || fronts.back().pawns != front) {
            fronts.push_back({front, centres.size()});
        }
        const bool is_new_centre = centres.empty() || centres.back().pawns != centre;
        if (is_new_centre) centres.push_back({centre, wings.size()});
        if (is_new_centre || wings.back().pawns != wing) wings.push_back({wing, cases});
        cases += run.cases.size();
    }
    fronts.push_back({0, centres.size()});
    centres.push_back({0, wings.size()});
    wings.push_back({0, cases});
}

size_t NewBlock::piece_count() const {
    return (work_.runs.size() + kRunsPerPiece - 1) / kRunsPerPiece;
}

std::vector<Case> NewBlock::piece(size_t number) const {
    constexpr size_t kAhead = 16;
    const std::vector<Run>& runs = work_.runs;
    const size_t first = number * kRunsPerPiece, end = std::min(first + kRunsPerPiece, runs.size());
    size_t count = 0;
    for (size_t at = first; at < end; ++at) count += runs[at].cases.size();
    std::vector<Case> cases;
    cases.reserve(count);
    for (size_t at = first; at < end; ++at) {
        if (at + kAhead < end) {  // Both ends of a run, since most are short.
            prefetch(&runs[at + kAhead].cases.front());
            prefetch(&runs[at + kAhead].cases.back().ply);
        }
        cases.insert(cases.end(), runs[at].cases.begin(), runs[at].cases.end());
    }
    return cases;
}

}  // namespace tabiya::casebase
