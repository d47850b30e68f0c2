#include "casebase/native/scan.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <unordered_set>

#include "casebase/native/dispatch.h"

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

int32_t pawn_cost(const int32_t (&table)[8][64], std::uint64_t pawns) {
    int32_t cost = 0;
    for (int i = 0; i < 8; ++i) cost += table[i][pawns >> (8 * i) & 63];
    return cost;
}

int32_t feature_cost(const Costs& costs, const Features& features) {
    int32_t cost = 0;
    for (size_t i = 0; i < kFeatures; ++i) {
        const auto gap = std::int16_t(features[i] - costs.target[i]);
        cost += std::max(gap, std::int16_t(-gap)) * costs.per_unit[i];
    }
    return cost;
}

// Ends are clamped to the arrays, so that a damaged file cannot lead the scan out of them.
TABIYA_WIDE_IF_POSSIBLE void scan_centre(const BlockView& block, size_t centre, int32_t centre_cost,
                                         const Costs& costs, GameSet allowed, Shortlist& best) {
    const size_t last_wing =
        std::min<size_t>(block.centres[centre + 1].first, block.wing_count - 1);
    for (size_t wing = block.centres[centre].first; wing < last_wing; ++wing) {
        const int32_t pawns = centre_cost + pawn_cost(costs.wings, block.wings[wing].pawns);
        if (pawns > best.limit()) continue;
        const size_t last_case = std::min<size_t>(block.wings[wing + 1].first, block.case_count);
        for (size_t i = block.wings[wing].first; i < last_case; ++i) {
            const Case& one = block.cases[i];
            if (!allowed.contains(one.game)) continue;
            const int32_t distance = pawns + feature_cost(costs, one.features);
            if (distance <= best.limit()) best.offer({distance, one.game, one.ply});
        }
    }
}

}  // namespace

std::vector<Hit> nearest(const std::vector<BlockView>& blocks, const Costs& costs, size_t count,
                         GameSet allowed) {
    if (count == 0) return {};
    std::vector<int32_t> centre_costs;
    for (const BlockView& block : blocks) {
        for (size_t i = 0; i + 1 < block.centre_count; ++i) {
            centre_costs.push_back(pawn_cost(costs.centre, block.centres[i].pawns));
        }
    }
    if (centre_costs.empty()) return {};
    const auto [cheapest, dearest] = std::minmax_element(centre_costs.begin(), centre_costs.end());

    // The likeliest centres go first, in ever wider bands, so that the limit falls early.
    constexpr int kFirstBandShare = 32;
    Shortlist best(count);
    int32_t width = (*dearest - *cheapest) / kFirstBandShare + 1;
    for (int32_t low = *cheapest; low <= std::min(*dearest, best.limit());
         low += width, width *= 2) {
        const int32_t* cost = centre_costs.data();
        for (const BlockView& block : blocks) {
            for (size_t i = 0; i + 1 < block.centre_count; ++i, ++cost) {
                if (*cost >= low && *cost - low < width && *cost <= best.limit()) {
                    scan_centre(block, i, *cost, costs, allowed, best);
                }
            }
        }
        best.trim();
    }
    return best.trim();
}

}  // namespace tabiya::casebase
