// Which squares each side attacks, and with what.
#pragma once

#include "engine/native/position.h"

namespace tabiya {

// One side's attacks. It starts with the pawns and king; counting the pieces fills in the rest.
struct Control {
    Control(const Position& position, Color color) {
        const Bitboard ahead = advance(color, position.pieces(color, Pawn));
        add(Pawn, east(ahead));
        add(Pawn, west(ahead));
        add(King, king_attacks(position.king(color)));
    }

    void add(PieceType type, Bitboard attacked) {
        by[type] |= attacked;
        twice |= any & attacked;
        any |= attacked;
    }

    Bitboard by[kPieceTypes] = {};
    Bitboard any = 0;
    Bitboard twice = 0;
};

}  // namespace tabiya
