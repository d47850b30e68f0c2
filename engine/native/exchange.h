// Static exchange: what a move wins or loses if both sides go on capturing on its square, each
// with its cheapest man and only for as long as that pays.
#pragma once

#include "engine/native/position.h"

namespace tabiya {

// In centipawns, by `PieceType`. Knight and bishop are equal so that their trade counts as even.
inline constexpr int kExchangeValue[kPieceTypes + 1] = {100, 325, 325, 500, 975, 0, 0};

// The outcome of a legal move for the side that makes it. A quiet move gains 0 or less.
int exchange_gain(const Position& position, Move move);

// `exchange_gain(position, move) >= threshold`, usually decided without playing it all out.
bool exchange_at_least(const Position& position, Move move, int threshold);

}  // namespace tabiya
