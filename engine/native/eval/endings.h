// Endings in which knowledge does better than counting points.
#pragma once

#include <optional>

#include "engine/native/position.h"

namespace tabiya {

// The value for White, if the ending is one that we know: a dead draw, king and pawn against
// king, the wrong rook's pawn, or a bare king to be mated.
std::optional<int> known_ending(const Position& position);

// Without pawns, a lead of a minor piece or less seldom wins.
bool lacks_winning_material(const Position& position, Color color);

}  // namespace tabiya
