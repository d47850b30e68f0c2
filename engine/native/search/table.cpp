#include "engine/native/search/table.h"

#include <algorithm>
#include <cstring>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace tabiya {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;
constexpr std::size_t kMegabyte = 1 << 20;
constexpr std::size_t kHugePage = 2 * kMegabyte;

// In choosing what to replace, each search of age counts as this many plies of depth lost.
constexpr int kAgePenalty = 4;
// A bound replaces one for the same position unless it is more than this much shallower.
constexpr int kReplaceSlack = 3;
constexpr int kPrincipalSlack = 2;

std::uint16_t check_of(Key key, std::uint64_t data) {
    data ^= data >> 32;
    return std::uint16_t(key ^ data ^ data >> 16);
}

int shift_mate(int score, int plies) {
    if (score == kNoScore || !is_mate(score)) return score;
    return score > 0 ? std::max(score + plies, kSlowestMate)
                     : std::min(score - plies, -kSlowestMate);
}

}  // namespace

Table::Table(std::size_t megabytes) : size_(megabytes * kMegabyte / sizeof(Bucket)) {
    // Probes land anywhere, so with small pages most of them would miss the address cache too.
    const std::size_t bytes = (size_ * sizeof(Bucket) + kHugePage - 1) / kHugePage * kHugePage;
    buckets_.reset(static_cast<Bucket*>(::operator new(bytes, std::align_val_t{kHugePage})));
#ifdef MADV_HUGEPAGE
    madvise(buckets_.get(), bytes, MADV_HUGEPAGE);
#endif
    clear();
}

void Table::Free::operator()(Bucket* buckets) const {
    ::operator delete(buckets, std::align_val_t{kHugePage});
}

void Table::clear() {
    std::memset(static_cast<void*>(buckets_.get()), 0, size_ * sizeof(Bucket));
    generation_ = 0;
}

Table::Packed Table::unpack(std::uint64_t data) {
    static_assert(sizeof(Packed) == sizeof(data));
    Packed packed;
    std::memcpy(&packed, &data, sizeof(data));
    return packed;
}

Memo Table::probe(Key key, int ply) const {
    const Bucket& bucket = bucket_of(key);
    for (int way = 0; way < kWays; ++way) {
        const std::uint64_t data = bucket.data[way].load(kRelaxed);
        if (bucket.check[way].load(kRelaxed) != check_of(key, data) || !data) continue;
        const Packed packed = unpack(data);
        return {Move::from_bits(packed.move),
                shift_mate(packed.score, -ply),
                packed.evaluation,
                packed.depth,
                Bound(packed.bound),
                bool(packed.was_principal)};
    }
    return {};
}

void Table::store(Key key, int ply, const Memo& memo) {
    Bucket& bucket = bucket_of(key);
    Move move = memo.move;
    int chosen = 0, least_worth = kInfinity;
    for (int way = 0; way < kWays; ++way) {
        const std::uint64_t data = bucket.data[way].load(kRelaxed);
        const Packed old = unpack(data);
        const int age = (generation_ - old.generation) & (kGenerations - 1);
        if (bucket.check[way].load(kRelaxed) == check_of(key, data)) {
            if (memo.bound != ExactBound && age == 0 &&
                memo.depth + kReplaceSlack + kPrincipalSlack * memo.was_principal < old.depth)
                return;
            if (!move) move = Move::from_bits(old.move);
            chosen = way;
            break;
        }
        const int worth = data ? old.depth - kAgePenalty * age : -kInfinity;
        if (worth < least_worth) {
            least_worth = worth;
            chosen = way;
        }
    }

    const Packed packed{move.bits(),
                        std::int16_t(shift_mate(memo.score, ply)),
                        std::int16_t(memo.evaluation),
                        std::uint8_t(memo.depth),
                        memo.bound,
                        memo.was_principal,
                        std::uint8_t(generation_)};
    std::uint64_t data;
    std::memcpy(&data, &packed, sizeof(data));
    bucket.data[chosen].store(data, kRelaxed);
    bucket.check[chosen].store(check_of(key, data), kRelaxed);
}

int Table::permille_full() const {
    constexpr int kSample = 1000;
    int used = 0;
    for (int index = 0; index < kSample; ++index)
        for (const auto& slot : buckets_[index].data) {
            const std::uint64_t data = slot.load(kRelaxed);
            used += data && unpack(data).generation == generation_;
        }
    return used / kWays;
}

}  // namespace tabiya
