#include "engine/native/exchange.h"

#include <algorithm>

namespace tabiya {
namespace {

constexpr int kMaxCaptures = 32;

// The captures that can follow a move on its square, cheapest man first, sides in turn.
class Recaptures {
  public:
    Recaptures(const Position& position, Move move)
        : position_(position),
          target_(move.to()),
          side_(position.side_to_move()),
          occupied_((position.occupied() ^ bit(move.from())) & ~bit(target_)) {
        if (move.is_en_passant()) occupied_ ^= bit(target_ - forward(side_));
        attackers_ = position.attackers_to(target_, occupied_);
    }

    // Makes the next capture and names the man that made it, or `NoPieceType` if there is none.
    PieceType next() {
        side_ = ~side_;
        attackers_ &= occupied_;
        const Bitboard ours = attackers_ & position_.pieces(side_);
        if (!ours) return NoPieceType;
        for (PieceType type : {Pawn, Knight, Bishop, Rook, Queen})
            for (Square from : Squares(ours & position_.pieces(type)))
                if (!is_pinned(from)) {
                    vacate(from);
                    return type;
                }
        const bool defended = attackers_ & position_.pieces(~side_);
        if (defended || !(ours & position_.pieces(King))) return NoPieceType;
        occupied_ ^= position_.pieces(side_, King);
        return King;
    }

  private:
    // The sliders still on the board that reach `square` by the kind of line that `from` is on.
    Bitboard sliders_behind(Square square, Square from, Bitboard occupied) const {
        return contains(bishop_rays(square), from)
                   ? bishop_attacks(square, occupied) & position_.diagonal_sliders() & occupied
                   : rook_attacks(square, occupied) & position_.straight_sliders() & occupied;
    }

    bool is_pinned(Square from) const {
        const Square king = position_.king(side_);
        const Bitboard line = line_through(king, from);
        if (!line || contains(line, target_)) return false;
        return sliders_behind(king, from, occupied_ ^ bit(from)) & line & position_.pieces(~side_);
    }

    void vacate(Square from) {
        occupied_ ^= bit(from);
        attackers_ |= sliders_behind(target_, from, occupied_);
    }

    const Position& position_;
    Square target_;
    Color side_;
    Bitboard occupied_;
    Bitboard attackers_;
};

int first_gain(const Position& position, Move move) {
    const int promoted =
        move.is_promotion() ? kExchangeValue[move.promotion()] - kExchangeValue[Pawn] : 0;
    return kExchangeValue[position.captured_by(move)] + promoted;
}

int first_stake(const Position& position, Move move) {
    return kExchangeValue[move.is_promotion() ? move.promotion() : position.type_on(move.from())];
}

}  // namespace

int exchange_gain(const Position& position, Move move) {
    int taken[kMaxCaptures] = {first_gain(position, move)};
    int captures = 1, stake = first_stake(position, move);
    if (stake == 0) return taken[0];  // A king moved, so nothing can take back.

    Recaptures recaptures(position, move);
    for (PieceType type; (type = recaptures.next()) != NoPieceType; stake = kExchangeValue[type])
        taken[captures++] = stake;

    // Backwards: each side makes its capture only if it gains by it.
    int reply = 0;
    while (--captures) reply = std::max(0, taken[captures] - reply);
    return taken[0] - reply;
}

bool exchange_at_least(const Position& position, Move move, int threshold) {
    // `surplus` is how far the side that captured last is above what it needs.
    int surplus = first_gain(position, move) - threshold;
    if (surplus < 0) return false;
    int stake = first_stake(position, move);
    if (surplus >= stake) return true;

    Recaptures recaptures(position, move);
    bool mover_leads = true;
    while (surplus < stake) {
        const PieceType type = recaptures.next();
        if (type == NoPieceType) break;
        surplus = stake - surplus - 1;
        stake = kExchangeValue[type];
        mover_leads = !mover_leads;
    }
    return mover_leads;
}

}  // namespace tabiya
