// Generation of legal moves, all at once or in the stages that the search wants.
#pragma once

#include <algorithm>
#include <cassert>

#include "engine/native/position.h"

namespace tabiya {

// The most known is 218. This is the sure bound: a king, nine queens and two of each other piece.
constexpr int kMaxMoves = 8 + 9 * 27 + 2 * (14 + 13 + 8);

class MoveList {
  public:
    void push_back(Move move) {
        assert(size_ < kMaxMoves);
        moves_[size_++] = move;
    }

    int size() const { return size_; }
    bool empty() const { return size_ == 0; }
    bool contains(Move move) const { return std::find(begin(), end(), move) != end(); }
    Move operator[](int index) const { return moves_[index]; }
    Move& operator[](int index) { return moves_[index]; }
    const Move* begin() const { return moves_; }
    const Move* end() const { return moves_ + size_; }

  private:
    Move moves_[kMaxMoves];
    int size_ = 0;
};

// Noisy moves change the material: captures, and promotions to a queen. The rest are quiet.
inline bool is_noisy(const Position& position, Move move) {
    return position.is_capture(move) || move.promotion() == Queen;
}

// For each type of piece, the squares from which it would attack the king of the side not to move.
struct CheckSquares {
    explicit CheckSquares(const Position& position) {
        const Color them = ~position.side_to_move();
        const Square king = position.king(them);
        of[Pawn] = pawn_attacks(them, king);
        of[Knight] = knight_attacks(king);
        of[Bishop] = bishop_attacks(king, position.occupied());
        of[Rook] = rook_attacks(king, position.occupied());
        of[Queen] = of[Bishop] | of[Rook];
    }

    Bitboard of[kPieceTypes] = {};
};

// Each appends legal moves only.
void add_noisy_moves(const Position& position, MoveList& moves);
void add_quiet_moves(const Position& position, MoveList& moves);
// Quiet moves that check, directly or by discovery; castling and promotions are left out.
void add_quiet_checks(const Position& position, MoveList& moves);

MoveList legal_moves(const Position& position);
int count_legal_moves(const Position& position);

// The number of move sequences of exactly this length.
std::uint64_t perft(const Position& position, int depth);

}  // namespace tabiya
