#include "engine/native/eval/evaluate.h"

#include <cstdlib>

#include "engine/native/eval/endings.h"
#include "engine/native/eval/interplay.h"
#include "engine/native/eval/pieces.h"
#include "engine/native/zobrist.h"

namespace tabiya {
namespace {

// The scale for a side whose lead cannot be turned into mate.
constexpr int kDrawnScale = 8;

struct Verdict {
    Pair lead;  // White's.
    int phase;
    int scale;
};

int phase_of(const Position& position) {
    return std::min(kFullPhase, popcount(position.pieces(Knight) | position.pieces(Bishop)) +
                                    2 * popcount(position.pieces(Rook)) +
                                    4 * popcount(position.pieces(Queen)));
}

// In units of 1 / (kFullPhase * kFullScale) centipawns.
int taper(Pair value, int phase, int scale) {
    return value.middlegame() * phase * kFullScale + value.endgame() * (kFullPhase - phase) * scale;
}

int for_side_to_move(const Position& position, int for_white) {
    return std::clamp(position.side_to_move() == White ? for_white : -for_white, -kMaxEvaluation,
                      kMaxEvaluation);
}

int total_of(const Position& position, const Verdict& verdict) {
    const int tapered = taper(verdict.lead, verdict.phase, verdict.scale);
    return for_side_to_move(position, tapered / (kFullPhase * kFullScale));
}

// How much of its endgame lead a side can hope to turn into a win.
template <typename Book>
int winning_scale(const Position& position, Color strong, Bitboard passers, Book& book) {
    if (lacks_winning_material(position, strong)) return kDrawnScale;

    const auto add = [&](const Pair& weight, int count = 1) {
        book.add_prospects(strong, weight, count);
    };
    const Bitboard ours = position.officers(strong), theirs = position.officers(~strong);
    const Bitboard pawns = position.pieces(Pawn), bishops = position.pieces(Bishop);
    const int own_pawns = position.count(strong, Pawn);

    if (own_pawns < int(std::size(kWeights.prospects_pawns)))
        add(kWeights.prospects_pawns[own_pawns]);
    add(kWeights.prospects_one_wing, !(pawns & kQueenside) || !(pawns & kKingside));
    add(kWeights.prospects_passer, popcount(passers & position.pieces(strong)));
    add(kWeights.prospects_pawn_ending, !(ours | theirs));
    add(kWeights.prospects_rook_ending,
        (ours | theirs) == position.pieces(Rook) && popcount(ours) == 1 && popcount(theirs) == 1);
    if (popcount(bishops) == 2 && popcount(bishops & ours) == 1 &&
        popcount(bishops & kDarkSquares) == 1)
        add(kWeights.prospects_opposite_bishops[(ours | theirs) != bishops]);
    return std::max(kDrawnScale, kFullScale + book.prospects[strong].endgame());
}

// Completes a book that already holds the pawns and kings.
template <typename Book>
Verdict count_the_rest(const Position& position, Bitboard passers, Book& book) {
    Control white(position, White), black(position, Black);
    PieceCount<White, Book>(position, white, book).count();
    PieceCount<Black, Book>(position, black, book).count();
    InterplayCount<White, Book>(position, white, black, book).count(passers);
    InterplayCount<Black, Book>(position, black, white, book).count(passers);
    book.add(position.side_to_move(), Feature::tempo, NoSquare, kWeights.tempo);

    const Pair lead = book.points[White] - book.points[Black];
    const Color strong = lead.endgame() > 0 ? White : Black;
    return {lead, phase_of(position), winning_scale(position, strong, passers, book)};
}

}  // namespace

const Evaluator::Skeleton& Evaluator::skeleton_of(const Position& position) {
    const Key key = position.pawn_key() ^
                    kZobrist.piece[make_piece(White, King)][position.king(White)] ^
                    kZobrist.piece[make_piece(Black, King)][position.king(Black)];
    Skeleton& skeleton = skeletons_[key % skeletons_.size()];
    if (skeleton.key != key) {
        Ledger<false> book;
        const Bitboard passers = count_pawns_and_kings(position, book);
        skeleton = {key,
                    passers,
                    {book.points[White], book.points[Black]},
                    {book.pressure[White], book.pressure[Black]}};
    }
    return skeleton;
}

// Flattened, so that the ledger's sums live in registers.
[[gnu::flatten]] int Evaluator::evaluate(const Position& position) {
    if (const std::optional<int> value = known_ending(position))
        return for_side_to_move(position, *value);

    const Skeleton& skeleton = skeleton_of(position);
    Ledger<false> book;
    for (Color color : {White, Black}) {
        book.points[color] = skeleton.points[color];
        book.pressure[color] = skeleton.pressure[color];
    }
    const Verdict verdict = count_the_rest(position, skeleton.passers, book);
    const int total = total_of(position, verdict);
    if (verdict.scale == kDrawnScale) return total;
    return std::clamp(total + accumulator_.correction(position, total), -kMaxEvaluation,
                      kMaxEvaluation);
}

double PointCount::worth(Pair value) const {
    return double(taper(value, phase, scale)) / (kFullPhase * kFullScale);
}

[[gnu::cold]] PointCount point_count(const Position& position) {
    PointCount count;
    Ledger<true> book(&count.entries);
    if (const std::optional<int> value = known_ending(position)) {
        book.add_computed(*value < 0 ? Black : White, Feature::known_ending, NoSquare,
                          {std::abs(*value), std::abs(*value)});
        count.total = for_side_to_move(position, *value);
        return count;
    }
    const Bitboard passers = count_pawns_and_kings(position, book);
    const Verdict verdict = count_the_rest(position, passers, book);
    count.phase = verdict.phase;
    count.scale = verdict.scale;
    count.total = total_of(position, verdict);
    return count;
}

}  // namespace tabiya
