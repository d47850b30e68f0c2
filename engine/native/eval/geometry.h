// Regions of the board that chess players have names for.
#pragma once

#include <algorithm>

#include "engine/native/position.h"

namespace tabiya {

constexpr Bitboard kCentreFiles = file_mask(2) | file_mask(3) | file_mask(4) | file_mask(5);
constexpr Bitboard kQueenside = file_mask(0) | file_mask(1) | file_mask(2) | file_mask(3);
constexpr Bitboard kKingside = ~kQueenside;
constexpr Bitboard kCentre = (file_mask(3) | file_mask(4)) & (rank_mask(3) | rank_mask(4));

// The ranks from `first` to `last`, counted from `color`'s side.
constexpr Bitboard ranks(Color color, int first, int last) {
    const Bitboard seen_by_white = ~Bitboard{0} << 8 * first & ~Bitboard{0} >> 8 * (7 - last);
    return color == White ? seen_by_white : flip_ranks(seen_by_white);
}

constexpr int edge_distance(int line) { return std::min(line, 7 - line); }

constexpr Bitboard same_colour_as(Square square) {
    return contains(kDarkSquares, square) ? kDarkSquares : ~kDarkSquares;
}

// The squares ahead of one square on its file.
constexpr Bitboard path_ahead(Color color, Square square) {
    return color == White ? kFileA << 8 << square : kFileH >> 8 >> (63 - square);
}

// The king and the squares round it; a king on the edge counts as one step in from it.
inline Bitboard king_zone(Square king) {
    const Square centre =
        make_square(std::clamp(file_of(king), 1, 6), std::clamp(rank_of(king), 1, 6));
    return king_attacks(centre) | bit(centre);
}

// The files round a king: its own half of the board, or the centre.
constexpr Bitboard wing_of(Square king) {
    return file_of(king) < 3 ? kQueenside : file_of(king) > 4 ? kKingside : kCentreFiles;
}

// Where a man stands, as the placement table sees it: own side down, own king on the right.
inline int placement_flip(const Position& position, Color color) {
    return relative_square(color, file_of(position.king(color)) < 4 ? H1 : A1);
}

}  // namespace tabiya
