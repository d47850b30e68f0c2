// The squares that each piece attacks.
//
// Sliders use "kindergarten" bitboards: one multiplication gathers the six inner squares of a line
// into an index. The tables of attacks are 8 KB where magic bitboards need 800, so they stay in
// the first-level cache, and the compiler builds them: nothing is initialised at start-up.
#pragma once

#include "engine/native/bitboard.h"

namespace tabiya {

struct AttackTables {
    Bitboard pawn[2][64];
    Bitboard knight[64];
    Bitboard king[64];
    Bitboard diagonal[64];      // Parallel to a1-h8, without the square itself.
    Bitboard antidiagonal[64];  // Parallel to h1-a8, likewise.
    Bitboard across[8][64];     // By file and occupancy: attacks on a rank, copied to all ranks.
    Bitboard along[8][64];      // By rank and occupancy: attacks on the a-file.
    Bitboard bishop_rays[64];   // On an empty board.
    Bitboard rook_rays[64];
    Bitboard between[64][64];
    Bitboard line[64][64];
};

extern const AttackTables kAttacks;

// The occupancy of files b to g, for a set that has at most one square on each file.
constexpr unsigned gather_files(Bitboard set) { return unsigned(set * file_mask(1) >> 58); }

// The occupancy of a2 to a7, in some fixed order. The factor is the diagonal c2-h7.
constexpr unsigned gather_ranks(Bitboard set) {
    return unsigned((set & kFileA) * Bitboard{0x0080402010080400} >> 58);
}

inline Bitboard pawn_attacks(Color color, Square square) { return kAttacks.pawn[color][square]; }
inline Bitboard knight_attacks(Square square) { return kAttacks.knight[square]; }
inline Bitboard king_attacks(Square square) { return kAttacks.king[square]; }

// The squares that any of these pawns attacks.
constexpr Bitboard pawn_cover(Color color, Bitboard pawns) { return beside(advance(color, pawns)); }

inline Bitboard bishop_attacks(Square square, Bitboard occupied) {
    const Bitboard* across = kAttacks.across[file_of(square)];
    const Bitboard up = kAttacks.diagonal[square], down = kAttacks.antidiagonal[square];
    return (across[gather_files(occupied & up)] & up) |
           (across[gather_files(occupied & down)] & down);
}

inline Bitboard rook_attacks(Square square, Bitboard occupied) {
    const int file = file_of(square), first = square & 56;
    return (kAttacks.across[file][occupied >> first >> 1 & 63] & kRank1) << first |
           kAttacks.along[rank_of(square)][gather_ranks(occupied >> file)] << file;
}

inline Bitboard queen_attacks(Square square, Bitboard occupied) {
    return bishop_attacks(square, occupied) | rook_attacks(square, occupied);
}

// For any piece but a pawn.
inline Bitboard attacks(PieceType type, Square square, Bitboard occupied) {
    switch (type) {
        case Knight:
            return knight_attacks(square);
        case Bishop:
            return bishop_attacks(square, occupied);
        case Rook:
            return rook_attacks(square, occupied);
        case Queen:
            return queen_attacks(square, occupied);
        default:
            return king_attacks(square);
    }
}

inline Bitboard bishop_rays(Square square) { return kAttacks.bishop_rays[square]; }
inline Bitboard rook_rays(Square square) { return kAttacks.rook_rays[square]; }

// The squares strictly between two squares, and the whole line through them from edge to edge.
// Both are empty unless the squares share a rank, file or diagonal.
inline Bitboard between(Square a, Square b) { return kAttacks.between[a][b]; }
inline Bitboard line_through(Square a, Square b) { return kAttacks.line[a][b]; }

}  // namespace tabiya
