// Retrograde analysis, sixty-four positions at a time: for each square of the white pawn and the
// white king, a bitboard holds the squares of the black king on which White wins. A pawn never
// goes back, so its squares are solved from the seventh rank down.
#include "engine/native/eval/kpk.h"

namespace tabiya {
namespace {

// The squares from which a king can step onto the set.
constexpr Bitboard next_to(Bitboard set) {
    const Bitboard row = set | beside(set);
    return beside(set) | row << 8 | row >> 8;
}

class KpkBitmap {
  public:
    KpkBitmap() {
        for (Square pawn = A8 - 1; pawn > H1; --pawn)
            if (file_of(pawn) < 4) solve(pawn);
    }

    // White has the pawn, on files a to d.
    bool wins(Color to_move, Square pawn, Square king, Square enemy_king) const {
        return contains(won_[to_move][slot(pawn)][king], enemy_king);
    }

  private:
    static int slot(Square pawn) { return 4 * (rank_of(pawn) - 1) + file_of(pawn); }

    // Black, to move, loses where he has a move and every move leads into `lost`, or is mated.
    // `guarded` is all that White attacks; taking an unguarded man is never in `lost`.
    static Bitboard cornered(Bitboard lost, Bitboard guarded, Bitboard checks) {
        return (next_to(~guarded) | checks) & ~next_to(~guarded & ~lost);
    }

    // A queen or a rook wins unless it is taken at once or stalemates.
    static Bitboard won_by_promoting(Square square, Square king) {
        Bitboard won = 0;
        for (PieceType type : {Queen, Rook}) {
            const Bitboard checks = attacks(type, square, bit(king));
            won |= cornered(~bit(square), checks | king_attacks(king), checks);
        }
        return won & ~bit(square);
    }

    Bitboard won_by_pushing(Square pawn, Square king) const {
        const Square step = pawn + 8, leap = pawn + 16;
        if (step == king) return 0;
        if (rank_of(step) == 7) return won_by_promoting(step, king);
        Bitboard won = won_[Black][slot(step)][king];
        if (rank_of(pawn) == 1 && leap != king) won |= won_[Black][slot(leap)][king] & ~bit(step);
        return won;
    }

    void solve(Square pawn) {
        Bitboard* const white_to_move = won_[White][slot(pawn)];
        Bitboard* const black_to_move = won_[Black][slot(pawn)];
        const Bitboard checks = pawn_attacks(White, pawn);

        for (bool growing = true; growing;) {
            growing = false;
            for (Square king : Squares(~bit(pawn))) {
                const Bitboard legal = ~(king_attacks(king) | bit(king) | bit(pawn));
                Bitboard won = won_by_pushing(pawn, king);
                for (Square to : Squares(king_attacks(king))) won |= black_to_move[to];
                won &= legal & ~checks;

                growing |= won != white_to_move[king];
                white_to_move[king] = won;
                black_to_move[king] = legal & cornered(won, checks | king_attacks(king), checks);
            }
        }
    }

    Bitboard won_[2][24][64] = {};
};

}  // namespace

bool kpk_wins(const Position& position) {
    static const KpkBitmap bitmap;
    const Square pawn = lsb(position.pieces(Pawn));
    const Color strong = color_of(position.piece_on(pawn));
    const int flip = relative_square(strong, file_of(pawn) < 4 ? A1 : H1);
    return bitmap.wins(position.side_to_move() == strong ? White : Black, pawn ^ flip,
                       position.king(strong) ^ flip, position.king(~strong) ^ flip);
}

}  // namespace tabiya
