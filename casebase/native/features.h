// What the index records of a position, after section 3 of Lazzeri's paper on ICONCHESS.
//
// Each side is measured from its own end of the board, and the side to move comes first. So a
// position and its colour-reversed twin have the same record, and reverse similarity costs nothing.
#pragma once

#include <array>
#include <cstdint>

#include "engine/native/position.h"

namespace tabiya::casebase {

// `SideFeatures` in index/features.py names the same fields in the same order.
struct SideFeatures {
    // Material. The king's bishop is the one on the colour of f1.
    std::uint8_t value, fast_pieces, knights, kings_bishops, queens_bishops, rooks, queens;
    // King protection.
    std::uint8_t king_file, king_rank, cover, attackers, defenders;
    // Influence: queenside, centre and kingside of the own half, then of the opponent's half.
    std::uint8_t sectors[6];
    std::uint8_t round_own_king, round_other_king;
};

constexpr int kFeatures = 2 * sizeof(SideFeatures);
using Features = std::array<std::uint8_t, kFeatures>;

// Both sides' pawns, a byte a file, in which bit n is a pawn that has made n steps. `centre` has
// the mover's files c, d, e and f and then the opponent's; `wings` has a, b, g and h likewise.
struct Pawns {
    std::uint64_t centre, wings;
};

enum class Phase { Opening, Middlegame, Endgame };

Features features_of(const Position& position);
Pawns pawns_of(const Position& position);
Phase phase_of(const Position& position);

// Whether plans can be made in it: an opening once it has taken shape, every middlegame, and an
// ending while it has pawns to play with.
bool has_character(const Position& position, Phase phase);

}  // namespace tabiya::casebase
