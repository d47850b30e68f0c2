#include "casebase/native/scan.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <unordered_set>

#include "casebase/native/dispatch.h"
#include "engine/native/prefetch.h"

namespace tabiya::casebase {
namespace {

using std::int32_t;
using std::size_t;

// Collects hits, and knows the distance beyond which none can matter any more.
class Shortlist {
  public:
    explicit Shortlist(size_t count) : count_(count) {}

    int32_t limit() const { return limit_; }

    void offer(const Hit& hit) {
        hits_.push_back(hit);
        if (hits_.size() >= kSlack * count_) trim();
    }

    const std::vector<Hit>& trim() {
        std::sort(hits_.begin(), hits_.end());
        std::unordered_set<std::uint32_t> games;
        size_t kept = 0;
        for (size_t i = 0; i < hits_.size() && kept < count_; ++i) {
            if (games.insert(hits_[i].game).second) hits_[kept++] = hits_[i];
        }
        hits_.resize(kept);
        if (kept == count_) limit_ = hits_.back().distance;
        return hits_;
    }

  private:
    static constexpr size_t kSlack = 4;

    size_t count_;
    std::vector<Hit> hits_;
    int32_t limit_ = std::numeric_limits<int32_t>::max();
};

// Of the first `kFiles` bytes of `pawns`, by as many rows of a table.
template <int kFiles>
int32_t pawn_cost(const int32_t (*table)[64], std::uint64_t pawns) {
    int32_t cost = 0;
    for (int i = 0; i < kFiles; ++i) cost += table[i][pawns >> (8 * i) & 63];
    return cost;
}

int32_t feature_cost(const Costs& costs, const Case& one) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&one);
    int32_t cost = 0;
    for (size_t i = 0; i < sizeof(Case); ++i) {
        const auto gap = std::int16_t(bytes[i] - costs.target[i]);
        cost += std::max(gap, std::int16_t(-gap)) * costs.per_unit[i];
    }
    return cost;
}

// A branch that is worth a look, and what its pawns cost so far.
struct Lead {
    size_t branch;
    int32_t cost;
};

// Goes down a block a level at a time, so that memory can be fetched before it is needed.
class Scan {
  public:
    Scan(const Costs& costs, GameSet allowed, Shortlist& best)
        : costs_(costs), allowed_(allowed), best_(best) {}

    // The cases whose centre pawns cost from `low` to `high`.
    TABIYA_WIDE_IF_POSSIBLE void band(const BlockView& block, int32_t low, int32_t high) {
        constexpr size_t kLeadsAtOnce = 64;
        for (size_t front = 0; front + 1 < block.front_count; ++front) {
            const int32_t most = std::min(high, best_.limit());
            const int32_t theirs = pawn_cost<4>(costs_.centre + 4, block.fronts[front].pawns);
            if (theirs > most) continue;
            const size_t end = end_of(block.fronts, front, block.centre_count - 1);
            for (size_t centre = block.fronts[front].first; centre < end; ++centre) {
                const auto& [pawns, first_wing] = block.centres[centre];
                const int32_t cost = theirs + pawn_cost<4>(costs_.centre, pawns);
                if (cost < low || cost > most) continue;
                prefetch(block.wings + std::min<size_t>(first_wing, block.wing_count));
                centres_.push_back({centre, cost});
            }
            if (centres_.size() >= kLeadsAtOnce) follow_centres(block);
        }
        follow_centres(block);
    }

  private:
    void follow_centres(const BlockView& block) {
        for (const Lead& centre : centres_) {
            const size_t end = end_of(block.centres, centre.branch, block.wing_count - 1);
            for (size_t wing = block.centres[centre.branch].first; wing < end; ++wing) {
                const auto& [pawns, first_case] = block.wings[wing];
                const int32_t cost = centre.cost + pawn_cost<8>(costs_.wings, pawns);
                if (cost > best_.limit()) continue;
                // A case often lies across two of the cache's lines.
                for (const std::uint64_t i : {first_case, first_case + 1}) {
                    prefetch(block.cases + std::min<size_t>(i, block.case_count));
                }
                wings_.push_back({wing, cost});
            }
        }
        centres_.clear();
        follow_wings(block);
    }

    void follow_wings(const BlockView& block) {
        for (const Lead& wing : wings_) {
            if (wing.cost > best_.limit()) continue;
            const size_t end = end_of(block.wings, wing.branch, block.case_count);
            for (size_t i = block.wings[wing.branch].first; i < end; ++i) {
                const Case& one = block.cases[i];
                if (!allowed_.contains(one.game)) continue;
                const int32_t distance = wing.cost + feature_cost(costs_, one);
                if (distance <= best_.limit()) best_.offer({distance, one.game, one.ply});
            }
        }
        wings_.clear();
    }

    const Costs& costs_;
    GameSet allowed_;
    Shortlist& best_;
    std::vector<Lead> centres_, wings_;
};

}  // namespace

std::vector<Hit> nearest(const std::vector<BlockView>& blocks, const Costs& costs, size_t count,
                         GameSet allowed) {
    if (count == 0) return {};
    int32_t cheapest = 0, dearest = 0;
    for (const auto& file : costs.centre) {
        cheapest += *std::min_element(std::begin(file), std::end(file));
        dearest += *std::max_element(std::begin(file), std::end(file));
    }

    // The likeliest centres go first, in ever wider bands, so that the limit falls early.
    constexpr int kFirstBandShare = 64, kWidening = 4;
    Shortlist best(count);
    Scan scan(costs, allowed, best);
    int32_t width = (dearest - cheapest) / kFirstBandShare + 1;
    for (int32_t low = cheapest; low <= std::min(dearest, best.limit());
         low += width, width *= kWidening) {
        for (const BlockView& block : blocks) scan.band(block, low, low + width - 1);
        best.trim();
    }
    return best.trim();
}

}  // namespace tabiya::casebase
