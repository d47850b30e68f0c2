#include "casebase/native/features.h"

#include <algorithm>
#include <cstring>

namespace tabiya::casebase {
namespace {

using std::uint8_t;

// Shannon's values, by `PieceType`.
constexpr int kValue[] = {1, 3, 3, 5, 9};

// What a piece adds to the attack on a king, or to its defence. A queen attacks better than she
// defends.
constexpr int kAttackStrength[] = {0, 2, 2, 3, 4};
constexpr int kDefenceStrength[] = {0, 2, 2, 2, 2};

// The cover given by the nearest pawn on each of the king's three files, by its ranks ahead of
// the king. Three unmoved pawns before a castled king make 100.
constexpr int kCoverInMiddle[8] = {24, 40, 30, 12, 4};
constexpr int kCoverBeside[8] = {22, 30, 23, 11, 4};

constexpr Bitboard kOwnHalf = 0x00000000ffffffff;
constexpr Bitboard kQueenside = file_mask(0) | file_mask(1) | file_mask(2);
constexpr Bitboard kCentre = file_mask(3) | file_mask(4);
constexpr Bitboard kKingside = ~(kQueenside | kCentre);
constexpr Bitboard kSectors[6] = {
    kQueenside & kOwnHalf,  kCentre & kOwnHalf,  kKingside & kOwnHalf,
    kQueenside & ~kOwnHalf, kCentre & ~kOwnHalf, kKingside & ~kOwnHalf,
};

// The ending begins at this many fast pieces, or at one fewer while both queens remain.
constexpr int kEndgamePieces = 6;
// The opening lasts until this many men have left home or the board, or until this move.
constexpr int kDevelopedMen = 17;
constexpr int kLastOpeningMove = 11;
// It has taken shape when this many have. An ending with fewer pawns than this is one of technique.
constexpr int kShapingMen = 10;
constexpr int kPlanningPawns = 4;

// Those that have left home or the board.
int developed_men(const Position& position) {
    static const Position start;
    Bitboard at_home = 0;
    for (PieceType type : {Pawn, Knight, Bishop, Rook, Queen, King}) {
        for (Color color : {White, Black}) {
            at_home |= position.pieces(color, type) & start.pieces(color, type);
        }
    }
    return popcount(start.occupied() & ~at_home);
}

Bitboard from_own_end(Color color, Bitboard set) { return color == White ? set : flip_ranks(set); }

// A count from 0 to 15 for every square, kept as four sets: one for each binary digit.
class Tally {
  public:
    void add(Bitboard carry) {
        for (Bitboard& digit : digits_) {
            digit ^= carry;
            carry &= ~digit;
        }
    }

    uint8_t within(Bitboard area) const {
        int sum = 0;
        for (int i = 0; i < 4; ++i) sum += popcount(digits_[i] & area) << i;
        return uint8_t(sum);
    }

  private:
    Bitboard digits_[4] = {};
};

int pawn_cover_of(Bitboard pawns, Square king) {
    // A king on c1 shelters behind the same three pawns as one on b1.
    const int middle = file_of(king) <= 2 ? 1 : std::min(file_of(king), 6);
    const Bitboard ahead = pawns >> (8 * rank_of(king));
    int cover = 0;
    for (int file = middle - 1; file <= middle + 1; ++file) {
        const Bitboard shield = ahead & file_mask(file);
        if (shield) cover += (file == middle ? kCoverInMiddle : kCoverBeside)[rank_of(lsb(shield))];
    }
    return cover;
}

void measure_material(const Position& position, Color color, SideFeatures& side) {
    int value = 0;
    for (PieceType type : {Pawn, Knight, Bishop, Rook, Queen}) {
        value += kValue[type] * position.count(color, type);
    }
    const Bitboard bishops = from_own_end(color, position.pieces(color, Bishop));
    side.value = uint8_t(value);
    side.fast_pieces = uint8_t(popcount(position.officers(color)));
    side.knights = uint8_t(position.count(color, Knight));
    side.kings_bishops = uint8_t(popcount(bishops & ~kDarkSquares));
    side.queens_bishops = uint8_t(popcount(bishops & kDarkSquares));
    side.rooks = uint8_t(position.count(color, Rook));
    side.queens = uint8_t(position.count(color, Queen));
}

// Counts one side's moves by sector, and the force with which it bears on each king.
void measure_pieces(const Position& position, Color color, SideFeatures& side,
                    SideFeatures& other) {
    const Bitboard occupied = position.occupied(), open = ~position.pieces(color);
    const Bitboard own_king = king_attacks(position.king(color));
    const Bitboard other_king = king_attacks(position.king(~color));
    Tally moves;
    int defence = 0, attack = 0;
    const auto add = [&](PieceType type) {
        for (Square square : Squares(position.pieces(color, type))) {
            const Bitboard reach = attacks(type, square, occupied);
            moves.add(reach & open);
            defence += kDefenceStrength[type] * bool((reach | bit(square)) & own_king);
            attack += kAttackStrength[type] * bool((reach | bit(square)) & other_king);
        }
    };
    add(Knight), add(Bishop), add(Rook), add(Queen);

    for (int i = 0; i < 6; ++i) side.sectors[i] = moves.within(from_own_end(color, kSectors[i]));
    side.round_own_king = moves.within(own_king);
    side.round_other_king = moves.within(other_king);
    side.defenders = uint8_t(defence);
    other.attackers = uint8_t(attack);
}

// Mirrors in the a1-h8 diagonal, so that each file becomes a byte.
Bitboard transposed(Bitboard set) {
    const auto exchange = [&](int shift, Bitboard mask) {
        const Bitboard moved = mask & (set ^ set << shift);
        set ^= moved ^ moved >> shift;
    };
    exchange(28, 0x0f0f0f0f00000000);
    exchange(14, 0x3333000033330000);
    exchange(7, 0x5500550055005500);
    return set;
}

}  // namespace

Features features_of(const Position& position) {
    SideFeatures sides[2] = {};
    for (int i = 0; i < 2; ++i) {
        const Color color = i == 0 ? position.side_to_move() : ~position.side_to_move();
        const Square king = relative_square(color, position.king(color));
        measure_material(position, color, sides[i]);
        measure_pieces(position, color, sides[i], sides[1 - i]);
        sides[i].king_file = uint8_t(file_of(king));
        sides[i].king_rank = uint8_t(rank_of(king));
        sides[i].cover =
            uint8_t(pawn_cover_of(from_own_end(color, position.pieces(color, Pawn)), king));
    }
    Features features;
    std::memcpy(features.data(), sides, sizeof sides);
    return features;
}

Pawns pawns_of(const Position& position) {
    Pawns pawns{};
    for (int i = 0; i < 2; ++i) {
        const Color color = i == 0 ? position.side_to_move() : ~position.side_to_move();
        const Bitboard files = transposed(from_own_end(color, position.pieces(color, Pawn)) >> 8);
        pawns.centre |= (files >> 16 & 0xffffffff) << (32 * i);
        pawns.wings |= ((files & 0xffff) | (files >> 48 << 16)) << (32 * i);
    }
    return pawns;
}

Phase phase_of(const Position& position) {
    const int pieces = popcount(position.officers(White) | position.officers(Black));
    const bool queens = position.pieces(White, Queen) && position.pieces(Black, Queen);
    if (pieces <= kEndgamePieces - queens) return Phase::Endgame;
    if (position.fullmove_number() > kLastOpeningMove) return Phase::Middlegame;

    // A FEN often comes with no true move number, so the board must be able to decide alone.
    return developed_men(position) < kDevelopedMen ? Phase::Opening : Phase::Middlegame;
}

bool has_character(const Position& position, Phase phase) {
    if (phase == Phase::Opening) return developed_men(position) >= kShapingMen;
    return phase == Phase::Middlegame || popcount(position.pieces(Pawn)) >= kPlanningPawns;
}

}  // namespace tabiya::casebase
