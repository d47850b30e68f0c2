#include "engine/native/eval/endings.h"

#include <cstdlib>

#include "engine/native/eval/geometry.h"
#include "engine/native/eval/kpk.h"
#include "engine/native/exchange.h"

namespace tabiya {
namespace {

// A sure win outranks what the point count gives for the same men, so the search heads for it;
// a won pawn ending stays below the mates, so that the pawn promotes.
constexpr int kWonPawnEnding = 600;
constexpr int kPawnStep = 40;
constexpr int kMatingMaterial = 2000;

// For each step of progress in a mate: the bare king driven, and ours brought up.
constexpr int kEdgeStep = 20;
constexpr int kCornerStep = 60;
constexpr int kApproachStep = 12;

int officer_material(const Position& position, Color color) {
    int total = 0;
    for (PieceType type : {Knight, Bishop, Rook, Queen})
        total += kExchangeValue[type] * position.count(color, type);
    return total;
}

int rook_steps(Square a, Square b) {
    return std::abs(file_of(a) - file_of(b)) + std::abs(rank_of(a) - rank_of(b));
}

bool can_force_mate(const Position& position, Color strong) {
    const Bitboard bishops = position.pieces(strong, Bishop);
    return position.straight_sliders() || (bishops && position.pieces(Knight)) ||
           ((bishops & kDarkSquares) && (bishops & ~kDarkSquares)) ||
           position.count(strong, Knight) > 2;
}

// Bishop and knight mate only in a corner of the bishop's colour. The measure is the distance from
// the long diagonal of the other colour, which is greatest in those two corners.
int corner_progress(Square bishop, Square king) {
    if (!contains(kDarkSquares, bishop)) king ^= H1;
    return std::abs(7 - file_of(king) - rank_of(king));
}

int mating_value(const Position& position, Color strong) {
    const Square bare_king = position.king(~strong);
    int value = kMatingMaterial + officer_material(position, strong) +
                kExchangeValue[Pawn] * position.count(strong, Pawn) -
                kApproachStep * rook_steps(position.king(strong), bare_king) -
                kEdgeStep * (edge_distance(file_of(bare_king)) + edge_distance(rank_of(bare_king)));
    if (!position.straight_sliders() && position.count(strong, Bishop) == 1)
        value += kCornerStep * corner_progress(lsb(position.pieces(Bishop)), bare_king);
    return value;
}

// Rook's pawns, no piece that can drive the king from the corner, and the king is there.
bool is_wrong_rook_pawn(const Position& position, Color strong) {
    const Bitboard pawns = position.pieces(Pawn);
    if (!pawns || ((pawns & ~kFileA) && (pawns & ~kFileH))) return false;
    const Square corner = relative_square(strong, make_square(file_of(lsb(pawns)), 7));
    const Bitboard wrong_bishops = position.pieces(Bishop) & ~same_colour_as(corner);
    return position.officers(strong) == wrong_bishops &&
           distance(position.king(~strong), corner) <= 1;
}

std::optional<int> against_bare_king(const Position& position, Color strong) {
    if (is_kpk(position)) {
        const int rank = relative_rank(strong, lsb(position.pieces(Pawn)));
        return kpk_wins(position) ? kWonPawnEnding + kPawnStep * rank : 0;
    }
    if (can_force_mate(position, strong)) return mating_value(position, strong);
    if (!position.pieces(Pawn) || is_wrong_rook_pawn(position, strong)) return 0;
    return std::nullopt;
}

}  // namespace

std::optional<int> known_ending(const Position& position) {
    for (Color strong : {White, Black})
        if (!several(position.pieces(~strong))) {
            const std::optional<int> value = against_bare_king(position, strong);
            return value && strong == Black ? -*value : value;
        }
    if (position.has_insufficient_material()) return 0;
    return std::nullopt;
}

bool lacks_winning_material(const Position& position, Color color) {
    if (position.pieces(color, Pawn)) return false;
    const bool two_knights = position.officers(color) == position.pieces(color, Knight) &&
                             position.count(color, Knight) == 2;
    const Bitboard bishops = position.pieces(color, Bishop);
    const bool one_shade = bishops && position.officers(color) == bishops &&
                           !(bishops & ~same_colour_as(lsb(bishops)));
    return two_knights || one_shade ||
           officer_material(position, color) - officer_material(position, ~color) <=
               kExchangeValue[Bishop];
}

}  // namespace tabiya
