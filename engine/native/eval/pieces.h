// Knights, bishops, rooks and queens, one at a time.
#pragma once

#include "engine/native/eval/control.h"
#include "engine/native/eval/pawns.h"

namespace tabiya {

// A rook with no more safe squares than this may be shut in by its king.
constexpr int kTrappedRookMobility = 3;

// The pieces' weights are those for a side with this many pawns; `piece_with_pawns` corrects them.
constexpr int kUsualPawns = 4;

template <Color us, typename Book>
class PieceCount {
  public:
    PieceCount(const Position& position, Control& control, Book& book)
        : position_(position),
          control_(control),
          book_(book),
          own_pawns_(position.pieces(us, Pawn)),
          enemy_pawns_(position.pieces(~us, Pawn)),
          blocked_pawns_(own_pawns_ & advance(~us, position.occupied())),
          pinned_(position.pinned(us)),
          enemy_zone_(king_zone(position.king(~us))) {
        const Bitboard enemy_cover = pawn_cover(~us, enemy_pawns_);
        const Bitboard ever_covered = enemy_cover | front_span(~us, enemy_cover);
        const Bitboard home_pawns = own_pawns_ & relative_rank_mask(us, 1);
        safe_ = ~(enemy_cover | blocked_pawns_ | home_pawns | position.pieces(us, King));
        outposts_ = ranks(us, 3, 5) & pawn_cover(us, own_pawns_) & ~ever_covered;
    }

    void count() {
        count_all<Knight>(kWeights.knight_mobility);
        count_all<Bishop>(kWeights.bishop_mobility);
        count_all<Rook>(kWeights.rook_mobility);
        count_all<Queen>(kWeights.queen_mobility);
        count_imbalance();
    }

  private:
    void add(Feature feature, Square square, const Pair& weight, int count = 1) {
        book_.add(us, feature, square, weight, count);
    }

    // Bishops and rooks look through the queens and rooks that they back up or would drive off.
    template <PieceType type>
    Bitboard reach_from(Square square) const {
        Bitboard in_the_way = position_.occupied();
        if (type == Bishop || type == Rook) in_the_way ^= position_.pieces(Queen);
        if (type == Rook) in_the_way ^= position_.pieces(us, Rook);
        const Bitboard reach = attacks(type, square, in_the_way);
        return contains(pinned_, square) ? reach & line_through(position_.king(us), square) : reach;
    }

    template <PieceType type>
    void count_all(const Pair* mobility_weights) {
        constexpr int officer = type - Knight;
        const int rams = popcount(advance(us, own_pawns_) & enemy_pawns_);

        for (Square square : Squares(position_.pieces(us, type))) {
            const Bitboard reach = reach_from<type>(square);
            const int mobility = popcount(reach & safe_);
            control_.add(type, reach);

            count_placement<us>(position_, type, square, book_);
            add(Feature::mobility, square, mobility_weights[mobility]);
            add(Feature::closed_position, square, kWeights.closed_position[officer], rams);
            add(Feature::imbalance, NoSquare, kWeights.piece_with_pawns[officer],
                popcount(own_pawns_) - kUsualPawns);
            add(Feature::king_proximity, square,
                kWeights.near_own_king[officer][distance(square, position_.king(us))]);
            add(Feature::king_proximity, square,
                kWeights.near_enemy_king[officer][distance(square, position_.king(~us))]);

            const int hits = popcount(reach & enemy_zone_);
            book_.add_pressure(us, kWeights.pressure_attacker[officer], hits > 0);
            book_.add_pressure(us, kWeights.pressure_square[officer], hits);

            if constexpr (type <= Bishop) count_minor(officer, square, reach);
            if constexpr (type == Bishop) count_bishop(square);
            if constexpr (type == Rook) count_rook(square, reach, mobility);
            if constexpr (type == Queen) count_queen(square);
        }
    }

    void count_minor(int minor, Square square, Bitboard reach) {
        if (contains(outposts_, square))
            add(Feature::outpost, square, kWeights.outpost[minor][contains(kCentreFiles, square)]);
        else if (const Bitboard free = reach & outposts_ & ~position_.pieces(us))
            add(Feature::outpost_in_reach, rearmost(~us, free), kWeights.outpost_in_reach[minor]);
        add(Feature::sheltered_minor, square, kWeights.sheltered_minor[minor],
            contains(advance(~us, position_.pieces(Pawn)), square));
    }

    void count_bishop(Square square) {
        const Bitboard in_the_way = own_pawns_ & same_colour_as(square);
        const Bitboard fixed = in_the_way & blocked_pawns_;
        add(Feature::bad_bishop, square, kWeights.bad_bishop, popcount(in_the_way));
        add(Feature::bad_bishop, square, kWeights.bad_bishop_blocked, popcount(fixed));
        add(Feature::bad_bishop, square, kWeights.bad_bishop_centre,
            popcount(fixed & kCentreFiles));
        add(Feature::long_diagonal, square, kWeights.long_diagonal,
            several(bishop_attacks(square, position_.pieces(Pawn)) & kCentre));
    }

    void count_rook(Square square, Bitboard reach, int mobility) {
        const Bitboard file = file_mask(file_of(square));
        if (!(file & own_pawns_)) {
            if (file & enemy_pawns_)
                add(Feature::half_open_file, square, kWeights.half_open_file);
            else
                add(Feature::open_file, square, kWeights.open_file);
        } else if (mobility <= kTrappedRookMobility && is_behind_king(square)) {
            const bool may_castle = position_.castling_rights() & (kingside(us) | queenside(us));
            add(Feature::trapped_rook, square, kWeights.trapped_rook[may_castle]);
        }
        if (relative_rank(us, square) == 6 && relative_rank(us, position_.king(~us)) == 7)
            add(Feature::seventh_rank, square, kWeights.seventh_rank);
        add(Feature::connected_rooks, square, kWeights.connected_rooks,
            (reach & position_.pieces(us, Rook)) != 0);
    }

    // On the back rank, between the king and the nearer corner.
    bool is_behind_king(Square rook) const {
        const Square king = position_.king(us);
        return relative_rank(us, rook) == 0 && relative_rank(us, king) == 0 &&
               (file_of(king) < 4) == (rook < king);
    }

    // One man stands between the queen and an enemy bishop or rook: a pin or a discovery looms.
    void count_queen(Square square) {
        const Bitboard snipers = (bishop_rays(square) & position_.pieces(~us, Bishop)) |
                                 (rook_rays(square) & position_.pieces(~us, Rook));
        for (Square sniper : Squares(snipers))
            if (popcount(between(square, sniper) & position_.occupied()) == 1)
                return add(Feature::exposed_queen, square, kWeights.exposed_queen);
    }

    void count_imbalance() {
        const Bitboard bishops = position_.pieces(us, Bishop);
        const Bitboard knights = position_.pieces(us, Knight);
        add(Feature::bishop_pair, NoSquare, kWeights.bishop_pair,
            (bishops & kDarkSquares) && (bishops & ~kDarkSquares));
        add(Feature::imbalance, NoSquare, kWeights.knight_pair, several(knights));
        add(Feature::imbalance, NoSquare, kWeights.rook_pair, several(position_.pieces(us, Rook)));
        add(Feature::imbalance, NoSquare, kWeights.queen_and_knight,
            knights && position_.pieces(us, Queen));
        const int extra = popcount(position_.officers(us)) - popcount(position_.officers(~us));
        if (extra > 0) add(Feature::imbalance, NoSquare, kWeights.extra_pieces[extra > 1]);
    }

    const Position& position_;
    Control& control_;
    Book& book_;
    const Bitboard own_pawns_, enemy_pawns_, blocked_pawns_, pinned_, enemy_zone_;
    Bitboard safe_;      // The squares that count for mobility.
    Bitboard outposts_;  // Guarded by our pawn, and out of reach of theirs for good.
};

}  // namespace tabiya
