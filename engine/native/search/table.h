// The transposition table, shared by all threads without locks.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "engine/native/prefetch.h"
#include "engine/native/search/score.h"
#include "engine/native/types.h"

namespace tabiya {

enum Bound : std::uint8_t { NoBound, UpperBound, LowerBound, ExactBound };

// What an earlier search learned about a position.
struct Memo {
    Move move{};
    int score = kNoScore;
    int evaluation = kNoScore;
    int depth = 0;
    Bound bound = NoBound;
    bool was_principal = false;

    // Whether the true score is known to be on the same side of `threshold` as `score` is.
    bool settles(int threshold) const {
        return bound & (score >= threshold ? LowerBound : UpperBound);
    }
};

class Table {
  public:
    // Throws `std::bad_alloc` if the memory is not to be had.
    explicit Table(std::size_t megabytes);

    void clear();
    // Entries of earlier searches stay valid, but are the first to be replaced.
    void start_search() { generation_ = (generation_ + 1) % kGenerations; }

    void prefetch(Key key) const { tabiya::prefetch(&bucket_of(key)); }

    // Mate scores are stored from the position itself, and returned from the root: hence `ply`.
    // A position that is not known gives an empty memo. The move may belong to another position.
    Memo probe(Key key, int ply) const;
    void store(Key key, int ply, const Memo& memo);

    // The share written by the present search, in thousandths.
    int permille_full() const;

  private:
    static constexpr int kWays = 3;
    static constexpr int kGenerations = 32;

    struct Packed {
        std::uint16_t move;
        std::int16_t score;
        std::int16_t evaluation;
        std::uint8_t depth;
        std::uint8_t bound : 2, was_principal : 1, generation : 5;
    };

    // A check is sixteen bits of the key mixed with the data, so that if two threads write a slot
    // at once and leave half each, it reads as a miss.
    struct alignas(32) Bucket {
        std::atomic<std::uint64_t> data[kWays];
        std::atomic<std::uint16_t> check[kWays];
    };

    struct Free {
        void operator()(Bucket* buckets) const;
    };

    static Packed unpack(std::uint64_t data);
    Bucket& bucket_of(Key key) const { return buckets_[(key >> 32) * size_ >> 32]; }

    std::size_t size_;
    std::unique_ptr<Bucket[], Free> buckets_;
    int generation_ = 0;
};

}  // namespace tabiya
