// What can be judged only when the attacks of both sides are known: the attack on the king,
// threats, the way ahead of passed pawns, and space.
#pragma once

#include "engine/native/eval/control.h"
#include "engine/native/eval/pawns.h"

namespace tabiya {

// Pressure p on a king is worth p * p / 512 centipawns in the middlegame and p / 4 in the ending.
constexpr int kPressureSquareDivisor = 512;
constexpr int kPressureEndgameDivisor = 4;
constexpr int kMaxPressure = 1024;

template <Color us, typename Book>
class InterplayCount {
  public:
    InterplayCount(const Position& position, const Control& ours, const Control& theirs, Book& book)
        : position_(position), ours_(ours), theirs_(theirs), book_(book) {}

    void count(Bitboard passers) {
        count_king_attack();
        count_threats();
        count_queen_harassment();
        for (Square square : Squares(passers & position_.pieces(us) & ranks(us, kAdvancedRank, 6)))
            count_passer_path(square, passers);
        count_space();
    }

  private:
    void press(const Pair& weight, int count = 1) { book_.add_pressure(us, weight, count); }

    void count_king_attack() {
        const Square king = position_.king(~us);
        const Bitboard weak =
            ours_.any & ~theirs_.twice & (~theirs_.any | theirs_.by[King] | theirs_.by[Queen]);
        const Bitboard wing = wing_of(king) & ranks(~us, 0, 4);
        const Bitboard flights = theirs_.by[King] & ~position_.pieces(~us) & ~ours_.any;

        press(kWeights.pressure_base);
        press_with_checks(king, ~theirs_.any | (weak & ours_.twice));
        press(kWeights.pressure_weak_square, popcount(weak & king_zone(king)));
        press(kWeights.pressure_pin, popcount(position_.shields(~us)));
        press(kWeights.pressure_without_queen, !position_.pieces(us, Queen));
        press(kWeights.pressure_defending_queen, position_.pieces(~us, Queen) != 0);
        press(kWeights.pressure_defending_knight, (theirs_.by[Knight] & theirs_.by[King]) != 0);
        press(kWeights.pressure_wing[0], popcount(wing & ours_.any));
        press(kWeights.pressure_wing[1], popcount(wing & ours_.twice));
        press(kWeights.pressure_wing[2], popcount(wing & theirs_.any));
        press(kWeights.pressure_flights[std::min(popcount(flights), 3)]);

        const int middlegame = std::clamp(book_.pressure[us].middlegame(), 0, kMaxPressure);
        const int endgame = std::clamp(book_.pressure[us].endgame(), 0, kMaxPressure);
        book_.add_computed(
            us, Feature::king_attack, king,
            {middlegame * middlegame / kPressureSquareDivisor, endgame / kPressureEndgameDivisor});

        const int rights = popcount(position_.castling_rights() & (kingside(us) | queenside(us)));
        if (rights)
            book_.add(us, Feature::castling_rights, position_.king(us),
                      kWeights.castling_rights[rights - 1]);
    }

    void press_with_checks(Square king, Bitboard safe) {
        const Bitboard in_the_way = position_.occupied() ^ position_.pieces(~us, Queen);
        const Bitboard diagonal = bishop_attacks(king, in_the_way);
        const Bitboard straight = rook_attacks(king, in_the_way);
        const Bitboard checking[] = {knight_attacks(king), diagonal, straight, diagonal | straight};
        Bitboard unsafe = 0;
        for (PieceType type : {Knight, Bishop, Rook, Queen}) {
            const Bitboard checks =
                checking[type - Knight] & ours_.by[type] & ~position_.pieces(us);
            press(kWeights.pressure_safe_check[type - Knight], popcount(checks & safe));
            if (type != Queen) unsafe |= checks & ~safe;
        }
        press(kWeights.pressure_unsafe_check, popcount(unsafe));
    }

    // Threats are entered on the square of the victim.
    void count_threats() {
        const Bitboard victims = position_.pieces(~us) & ~position_.pieces(King);
        const Bitboard officers = position_.officers(~us);
        const Bitboard held = theirs_.by[Pawn] | theirs_.twice | (theirs_.any & ~ours_.twice);

        for (PieceType attacker : {Pawn, Knight, Bishop, Rook, Queen})
            for (Square square : Squares(victims & ours_.by[attacker]))
                book_.add(
                    us, Feature::threat, square,
                    kWeights.threat[contains(held, square)][attacker][position_.type_on(square)]);
        book_.add_each(us, Feature::threat, victims & ours_.by[King] & ~held, kWeights.king_threat);

        const Bitboard loose = victims & ours_.any & ~theirs_.any;
        book_.add_each(us, Feature::loose_piece, loose & ~officers, kWeights.loose_piece[0]);
        book_.add_each(us, Feature::loose_piece, loose & officers, kWeights.loose_piece[1]);

        const Bitboard empty = ~position_.occupied();
        Bitboard pushes = advance(us, position_.pieces(us, Pawn)) & empty;
        pushes |= advance(us, pushes & relative_rank_mask(us, 2)) & empty;
        pushes &= ~theirs_.by[Pawn] & (ours_.any | ~theirs_.any);
        book_.add_each(us, Feature::pawn_push_threat, pawn_cover(us, pushes) & officers,
                       kWeights.pawn_push_threat);

        book_.add(us, Feature::restriction, NoSquare, kWeights.restriction,
                  popcount(theirs_.any & ours_.any & ~held));
    }

    void count_queen_harassment() {
        const Bitboard safe = ~position_.pieces(us, Pawn) & ~theirs_.by[Pawn] & ~theirs_.twice;
        for (Square queen : Squares(position_.pieces(~us, Queen)))
            for (PieceType type : {Knight, Bishop, Rook}) {
                // The queen looks back along a slider's line, so a slider needs support.
                const Bitboard posts = attacks(type, queen, position_.occupied()) & ours_.by[type] &
                                       safe & (type == Knight ? safe : ours_.twice);
                book_.add(us, Feature::queen_harassment, queen,
                          kWeights.queen_harassment[type - Knight], popcount(posts));
            }
    }

    void count_passer_path(Square square, Bitboard passers) {
        const auto add = [&](const Pair& weight, bool applies) {
            book_.add(us, Feature::passed_pawn, square, weight, applies);
        };
        const int rank = relative_rank(us, square) - kAdvancedRank;
        const Square stop = square + forward(us);
        const Bitboard path = path_ahead(us, square);
        const Bitboard behind = path_ahead(~us, square) & position_.pieces(Rook) &
                                rook_attacks(square, position_.occupied());
        const bool pursued = behind & position_.pieces(~us);
        const Bitboard denied = position_.occupied() | theirs_.any | (pursued ? path : 0);

        add(kWeights.passer_blockaded[rank], contains(position_.pieces(~us), stop));
        add(kWeights.passer_safe_step[rank], !contains(denied, stop));
        add(kWeights.passer_clear_run[rank], !(denied & path));
        add(kWeights.passer_escorted[rank], contains(ours_.any, stop));
        add(kWeights.passer_connected[rank], passers & position_.pieces(us) & king_attacks(square));
        add(kWeights.passer_unstoppable, !position_.officers(~us) && outruns_king(square));
        if (behind)
            book_.add(pursued ? ~us : us, Feature::rook_behind_passer, lsb(behind),
                      kWeights.rook_behind_passer[pursued]);
    }

    // The rule of the square.
    bool outruns_king(Square pawn) const {
        const Square queening = relative_square(us, make_square(file_of(pawn), 7));
        const int head_start = position_.side_to_move() != us;
        return !(path_ahead(us, pawn) & position_.occupied()) &&
               distance(pawn, queening) < distance(position_.king(~us), queening) - head_start;
    }

    // Room to manoeuvre: central squares on our side, doubly if our pawns have gone past them.
    void count_space() {
        const Bitboard pawns = position_.pieces(us, Pawn);
        const Bitboard room = kCentreFiles & ranks(us, 1, 3) & ~pawns & ~theirs_.by[Pawn];
        const Bitboard sheltered = room & front_span(~us, pawns) & ~theirs_.any;
        book_.add(us, Feature::space, NoSquare,
                  kWeights.space[std::min(popcount(position_.officers(us)), 7)],
                  popcount(room) + popcount(sheltered));
        book_.add_each(us, Feature::centre_control, kCentre & ours_.any & ~theirs_.any,
                       kWeights.centre_control);
    }

    const Position& position_;
    const Control& ours_;
    const Control& theirs_;
    Book& book_;
};

}  // namespace tabiya
