// Moves as the case base stores them, and stepping through a stored game.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/native/position.h"

namespace tabiya::casebase {

// The stored form is a released format (see `Game.moves`), so it is not the engine's `Move`.
inline void append_stored(std::string& moves, Move move) {
    const int promotion = move.is_promotion() ? move.promotion() + 1 : 0;
    const int code = move.from() | move.to() << 6 | promotion << 12;
    moves += char(code & 0xff);
    moves += char(code >> 8);
}

// An empty FEN stands for the usual start.
inline Position start_position(std::string_view fen) {
    static const Position usual;
    return fen.empty() ? usual : Position(fen);
}

class Replay {
  public:
    Replay(std::string_view start_fen, std::string_view moves)
        : position_(start_position(start_fen)), moves_(moves) {}

    const Position& position() const { return position_; }
    int ply() const { return ply_; }
    int plies() const { return int(moves_.size() / 2); }
    bool over() const { return ply_ >= plies(); }

    // The move that was played here. A damaged row must not lead to an illegal position.
    Move next() const {
        const auto byte = [&](int i) {
            return int(std::uint8_t(moves_[std::size_t(2 * ply_ + i)]));
        };
        const int code = byte(0) | byte(1) << 8, promotion = code >> 12;
        if (promotion == 0 || (promotion > Knight && promotion <= Queen + 1)) {
            const Move move = position_.move_from(
                code & 63, code >> 6 & 63, promotion ? PieceType(promotion - 1) : NoPieceType);
            if (position_.allows(move)) return move;
        }
        throw std::invalid_argument("a stored game has an illegal move");
    }

    // Makes that move, and returns it.
    Move step() {
        const Move move = next();
        position_.play(move);
        ++ply_;
        return move;
    }

  private:
    Position position_;
    std::string_view moves_;
    int ply_ = 0;
};

}  // namespace tabiya::casebase
