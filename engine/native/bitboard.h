// Sets of squares, and the few things that one does with them.
#pragma once

#include <bit>

#include "engine/native/types.h"

namespace tabiya {

constexpr Bitboard kFileA = 0x0101010101010101;
constexpr Bitboard kFileH = kFileA << 7;
constexpr Bitboard kRank1 = 0xff;
constexpr Bitboard kRank8 = kRank1 << 56;
constexpr Bitboard kDarkSquares = 0xaa55aa55aa55aa55;

constexpr Bitboard bit(Square square) { return Bitboard{1} << square; }
constexpr Bitboard file_mask(int file) { return kFileA << file; }
constexpr Bitboard rank_mask(int rank) { return kRank1 << (8 * rank); }
constexpr Bitboard relative_rank_mask(Color color, int rank) {
    return rank_mask(rank ^ (7 * color));
}

constexpr bool contains(Bitboard set, Square square) { return set >> square & 1; }
constexpr bool several(Bitboard set) { return set & (set - 1); }
constexpr int popcount(Bitboard set) { return std::popcount(set); }

// A promise to the compiler, which spares it the test for an empty set.
constexpr Bitboard not_empty(Bitboard set) {
#ifdef __GNUC__
    if (!set) __builtin_unreachable();
#endif
    return set;
}

// The lowest and highest square of a set, which must not be empty.
constexpr Square lsb(Bitboard set) { return std::countr_zero(not_empty(set)); }
constexpr Square msb(Bitboard set) { return 63 ^ std::countl_zero(not_empty(set)); }

// The square of a set that is nearest to `color`'s own back rank.
constexpr Square rearmost(Color color, Bitboard set) {
    return color == White ? lsb(set) : msb(set);
}

// Compilers know this as a byte swap, which is one instruction.
constexpr Bitboard flip_ranks(Bitboard set) {
    set = (set & 0x00ff00ff00ff00ff) << 8 | (set >> 8 & 0x00ff00ff00ff00ff);
    set = (set & 0x0000ffff0000ffff) << 16 | (set >> 16 & 0x0000ffff0000ffff);
    return set << 32 | set >> 32;
}

constexpr Bitboard east(Bitboard set) { return (set & ~kFileH) << 1; }
constexpr Bitboard west(Bitboard set) { return (set & ~kFileA) >> 1; }
constexpr Bitboard beside(Bitboard set) { return east(set) | west(set); }
constexpr Bitboard advance(Color color, Bitboard set) {
    return color == White ? set << 8 : set >> 8;
}

// Every square in front of a square of the set, on its file, as `color` moves.
constexpr Bitboard front_span(Color color, Bitboard set) {
    set = advance(color, set);
    for (int step = 8; step < 64; step *= 2) set |= color == White ? set << step : set >> step;
    return set;
}

// The whole files on which the set has a square.
constexpr Bitboard file_fill(Bitboard set) {
    return set | front_span(White, set) | front_span(Black, set);
}

// Walks a set from its lowest square up: `for (Square square : Squares(set))`.
class Squares {
  public:
    constexpr explicit Squares(Bitboard set) : rest_(set) {}

    constexpr Squares begin() const { return *this; }
    constexpr Squares end() const { return Squares(0); }
    constexpr Square operator*() const { return lsb(rest_); }
    constexpr void operator++() { rest_ &= rest_ - 1; }
    constexpr bool operator!=(Squares other) const { return rest_ != other.rest_; }

  private:
    Bitboard rest_;
};

}  // namespace tabiya
