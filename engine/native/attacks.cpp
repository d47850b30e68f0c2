#include "engine/native/attacks.h"

#include <initializer_list>

namespace tabiya {
namespace {

struct Direction {
    int files, ranks;

    constexpr Direction operator-() const { return {-files, -ranks}; }
};

constexpr Direction kAcross{1, 0}, kAlong{0, 1}, kDiagonal{1, 1}, kAntidiagonal{-1, 1};

// The squares from `from` in one direction, as far as the edge or the first occupied square.
constexpr Bitboard ray(Square from, Direction direction, Bitboard occupied) {
    Bitboard reached = 0;
    int file = file_of(from) + direction.files, rank = rank_of(from) + direction.ranks;
    while (file >= 0 && file < 8 && rank >= 0 && rank < 8 && !(reached & occupied)) {
        reached |= bit(make_square(file, rank));
        file += direction.files;
        rank += direction.ranks;
    }
    return reached;
}

constexpr Bitboard slide(Square from, Direction direction, Bitboard occupied = 0) {
    return ray(from, direction, occupied) | ray(from, -direction, occupied);
}

constexpr void add_steps(AttackTables& tables, Square square) {
    const Bitboard here = bit(square), one = beside(here);
    const Bitboard two = east(east(here)) | west(west(here));
    tables.pawn[White][square] = one << 8;
    tables.pawn[Black][square] = one >> 8;
    tables.knight[square] = one << 16 | one >> 16 | two << 8 | two >> 8;
    tables.king[square] = one | (one | here) << 8 | (one | here) >> 8;
}

constexpr void add_lines(AttackTables& tables, Square from) {
    tables.diagonal[from] = slide(from, kDiagonal);
    tables.antidiagonal[from] = slide(from, kAntidiagonal);
    tables.bishop_rays[from] = tables.diagonal[from] | tables.antidiagonal[from];
    tables.rook_rays[from] = slide(from, kAcross) | slide(from, kAlong);
    for (Direction direction : {kAcross, kAlong, kDiagonal, kAntidiagonal}) {
        const Bitboard line = slide(from, direction) | bit(from);
        for (Square to : Squares(line & (bit(from) - 1))) {
            const Bitboard inside = line & (bit(from) - 2 * bit(to));
            tables.line[from][to] = tables.line[to][from] = line;
            tables.between[from][to] = tables.between[to][from] = inside;
        }
    }
}

constexpr void add_slides(AttackTables& tables, Bitboard inner) {
    const Bitboard on_rank = inner << 1;
    Bitboard on_file = 0;
    for (int rank : Squares(on_rank)) on_file |= bit(make_square(0, rank));
    for (int i = 0; i < 8; ++i) {
        tables.across[i][inner] = slide(make_square(i, 0), kAcross, on_rank) * kFileA;
        tables.along[i][gather_ranks(on_file)] = slide(make_square(0, i), kAlong, on_file);
    }
}

constexpr AttackTables build_tables() {
    AttackTables tables{};
    for (Square square = 0; square < 64; ++square) {
        add_steps(tables, square);
        add_lines(tables, square);
    }
    for (Bitboard inner = 0; inner < 64; ++inner) add_slides(tables, inner);
    return tables;
}

}  // namespace

constexpr AttackTables kAttacks = build_tables();

}  // namespace tabiya
