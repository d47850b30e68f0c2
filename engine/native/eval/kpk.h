// King and pawn against king: Newborn's bitmap, one bit for each position.
#pragma once

#include "engine/native/position.h"

namespace tabiya {

inline bool is_kpk(const Position& position) {
    return position.pieces(Pawn) && popcount(position.occupied()) == 3;
}

// Whether the side with the pawn wins. The bitmap is computed at the first call.
bool kpk_wins(const Position& position);

}  // namespace tabiya
