// All that depends on the pawns and kings alone, and can therefore be cached.
#pragma once

#include "engine/native/eval/geometry.h"
#include "engine/native/eval/ledger.h"
#include "engine/native/eval/weights.h"

namespace tabiya {

// The first rank on which a passed pawn's surroundings are weighed: the fourth.
constexpr int kAdvancedRank = 3;

template <Color us, typename Book>
void count_placement(const Position& position, PieceType type, Square square, Book& book) {
    const Square seen = square ^ placement_flip(position, us);
    book.add(us, Feature::placement, square,
             kWeights.placement[type][rank_of(seen)][file_of(seen)]);
    if (type != King) book.add(us, Feature::material, square, kWeights.material[type]);
}

// Two pawns abreast on half-open files, with no other pawn on their files or the next ones.
template <Color us>
Bitboard hanging_pawns(Bitboard ours, Bitboard theirs) {
    const Bitboard exposed = ours & ~file_fill(theirs) & kCentreFiles & ranks(us, 2, 4);
    Bitboard hanging = 0;
    for (Square left : Squares(exposed & west(exposed))) {
        const Bitboard duo = bit(left) | bit(left + 1);
        if ((file_fill(beside(duo)) & ours) == duo) hanging |= duo;
    }
    return hanging;
}

template <Color us, typename Book>
void count_passer(const Position& position, Square square, Book& book) {
    const int rank = relative_rank(us, square);
    const auto add = [&](const Pair& weight) {
        book.add(us, Feature::passed_pawn, square, weight);
    };
    add(kWeights.passed_pawn[rank]);
    add(kWeights.passer_file[edge_distance(file_of(square))]);
    if (rank < kAdvancedRank) return;
    const Square stop = square + forward(us);
    add(kWeights.passer_own_king[rank - kAdvancedRank][distance(position.king(us), stop)]);
    add(kWeights.passer_enemy_king[rank - kAdvancedRank][distance(position.king(~us), stop)]);
}

// Returns the passed pawns.
template <Color us, typename Book>
Bitboard count_pawns(const Position& position, Book& book) {
    const Bitboard ours = position.pieces(us, Pawn), theirs = position.pieces(~us, Pawn);
    Bitboard passers = 0;

    for (Square square : Squares(ours)) {
        const auto add = [&](Feature feature, const Pair& weight) {
            book.add(us, feature, square, weight);
        };
        const int rank = relative_rank(us, square), edge = edge_distance(file_of(square));
        const Square stop = square + forward(us);
        const Bitboard path = path_ahead(us, square);
        const Bitboard neighbours = ours & beside(file_mask(file_of(square)));
        const Bitboard defenders = ours & pawn_attacks(~us, square);
        const Bitboard abreast = ours & beside(bit(square));
        const Bitboard sentries = theirs & beside(path);
        const Bitboard levers = theirs & pawn_attacks(us, square);
        const Bitboard stop_guards = theirs & pawn_attacks(us, stop);
        const bool open = !(theirs & path), doubled = ours & path, blocked = contains(theirs, stop);

        count_placement<us>(position, Pawn, square, book);

        if (!neighbours)
            add(Feature::isolated_pawn, kWeights.isolated_pawn[open][edge]);
        else if (!(neighbours & ~beside(path)) && stop_guards)
            add(Feature::backward_pawn, kWeights.backward_pawn[open][rank]);
        if (doubled) add(Feature::doubled_pawn, kWeights.doubled_pawn[!neighbours][edge]);
        if (defenders) add(Feature::pawn_chain, kWeights.pawn_chain[open][rank]);
        if (abreast) add(Feature::pawn_duo, kWeights.pawn_duo[open][rank]);
        if (blocked && rank >= 4) add(Feature::cramping_pawn, kWeights.cramping_pawn[rank - 4]);

        if (!open || doubled) continue;
        if (!sentries) {
            passers |= bit(square);
            count_passer<us>(position, square, book);
        } else if (sentries == (levers | stop_guards) && popcount(defenders) >= popcount(levers) &&
                   popcount(abreast) >= popcount(stop_guards)) {
            // It has a helper for every pawn that it must get past.
            add(Feature::candidate_passer, kWeights.candidate_passer[defenders != 0][rank]);
        }
    }
    book.add_each(us, Feature::hanging_pawns, hanging_pawns<us>(ours, theirs),
                  kWeights.hanging_pawns);
    return passers;
}

// The nearest pawn of each side on the three files in front of the king.
template <Color us, typename Book>
void count_shelter(const Position& position, Book& book) {
    const Square king = position.king(us);
    const Bitboard in_front = ranks(us, relative_rank(us, king), 7);
    const auto nearest_rank = [&](Color color, int file) {
        const Bitboard pawns = position.pieces(color, Pawn) & in_front & file_mask(file);
        return pawns ? relative_rank(us, rearmost(us, pawns)) : 0;
    };

    const int middle = std::clamp(file_of(king), 1, 6);
    for (int file = middle - 1; file <= middle + 1; ++file) {
        const int shelter = nearest_rank(us, file), storm = nearest_rank(~us, file);
        const int edge = edge_distance(file);
        const bool blocked = shelter && storm == shelter + 1;
        book.add(us, Feature::king_shelter, king,
                 kWeights.king_shelter[file == file_of(king)][edge][shelter]);
        book.add(us, Feature::pawn_storm, king, kWeights.pawn_storm[blocked][edge][storm]);
        book.add_pressure(~us, kWeights.pressure_shelter[edge][shelter]);
        if (!blocked) book.add_pressure(~us, kWeights.pressure_storm[edge][storm]);
    }
}

template <Color us, typename Book>
void count_king(const Position& position, Book& book) {
    const Square king = position.king(us);
    count_placement<us>(position, King, king, book);
    count_shelter<us>(position, book);

    if (!position.pieces(Pawn)) return;
    int steps = 1;
    for (Bitboard reach = king_attacks(king); !(reach & position.pieces(Pawn)); ++steps) {
        reach |= beside(reach);
        reach |= reach << 8 | reach >> 8;
    }
    book.add(us, Feature::active_king, king, kWeights.active_king[steps]);
}

// Returns the passed pawns of both sides.
template <typename Book>
Bitboard count_pawns_and_kings(const Position& position, Book& book) {
    count_king<White>(position, book);
    count_king<Black>(position, book);
    const Bitboard passers = count_pawns<White>(position, book);
    return passers | count_pawns<Black>(position, book);
}

}  // namespace tabiya
