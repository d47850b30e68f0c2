// A master's move beside others that he might have made, as the generator writes it and the trainer
// reads it. A game has one result, but dozens of choices, and each says which position is better.
#pragma once

#include <optional>

#include "engine/native/eval/network.h"
#include "tools/engine/sample.h"

namespace tabiya {

// A man who has come to a square, or has gone from it.
struct Change {
    std::uint16_t piece : 4 = NoPiece, square : 6 = 0, has_come : 6 = false;
};

// Where a move leads once the captures are over.
struct Option {
    // Masters like some moves for what they are, and not for where they lead: few are retreats.
    // So each sort of move has a number, under which the trainer learns that liking apart.
    static constexpr int kQuietSorts = kPieceTypes * 64 * 64;
    static constexpr int kSorts = kQuietSorts + kPieceTypes * (kPieceTypes + 1);

    std::int16_t point_count = 0;  // For the side to move there.
    std::uint16_t side_to_move : 1 = 0, sort : 15 = 0;
    Change changes[6];  // Those that are not needed come last, and have `NoPiece`.

    bool exists() const { return changes[0].piece != NoPiece; }

    // None if too much has changed for the network's layers to be mended with a few rows.
    static std::optional<Option> of(const Position& start, Move move, const Position& end,
                                    int point_count) {
        const auto view = [](const Position& position, Color side) {
            return network::view_of(side, position.king(side));
        };
        for (Color side : {White, Black})
            if (view(start, side) != view(end, side)) return std::nullopt;

        Option option;
        option.point_count = std::int16_t(point_count);
        option.side_to_move = end.side_to_move();
        const int mover = start.type_on(move.from()), turn = view(start, start.side_to_move());
        option.sort = start.is_capture(move)
                          ? kQuietSorts + mover * (kPieceTypes + 1) + start.captured_by(move)
                          : (mover * 64 + (move.from() ^ turn)) * 64 + (move.to() ^ turn);
        Change* next = option.changes;
        for (const Position* position : {&start, &end})
            for (Square square : Squares(position->occupied())) {
                if (start.piece_on(square) == end.piece_on(square)) continue;
                if (next == std::end(option.changes)) return std::nullopt;
                *next++ = {position->piece_on(square), std::uint16_t(square), position == &end};
            }
        return option;
    }
};

struct Choice {
    static constexpr int kOptions = 8;

    Sample start;              // Only its men and its side to move count.
    Option options[kOptions];  // The master's comes first, and those that do not exist last.
};

static_assert(sizeof(Choice) == 160);

}  // namespace tabiya
