// A labelled position, as the generator writes it and the trainer and the tuner read it.
#pragma once

#include <cstdint>

#include "engine/native/position.h"

namespace tabiya {

struct Sample {
    Bitboard occupied;
    std::uint8_t men[16];      // Four bits a man, in the order of their squares.
    std::int16_t score;        // The search's, for the side to move.
    std::int16_t point_count;  // For the side to move.
    std::uint8_t half_points;  // What the side to move scored in the game.
    std::uint8_t side_to_move;
    std::uint8_t castling_rights;
    std::uint8_t plies_to_next;  // To the next sample of the game, or 0 after its last.

    static Sample of(const Position& position) {
        Sample sample{};
        sample.occupied = position.occupied();
        sample.side_to_move = position.side_to_move();
        sample.castling_rights = position.castling_rights();
        int index = 0;
        for (Bitboard left = sample.occupied; left; left &= left - 1, ++index)
            sample.men[index / 2] |= position.piece_on(lsb(left)) << index % 2 * 4;
        return sample;
    }

    template <typename Visitor>
    void for_each_man(Visitor visit) const {
        int index = 0;
        for (Bitboard left = occupied; left; left &= left - 1, ++index)
            visit(Piece(men[index / 2] >> index % 2 * 4 & 15), lsb(left));
    }
};

static_assert(sizeof(Sample) == 32);

}  // namespace tabiya
