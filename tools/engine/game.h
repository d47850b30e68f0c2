// A real game, read from a line of "half_points san san ...".
#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "engine/native/movegen.h"

namespace tabiya {

// The first moves of real games repeat too often to be worth a label each time.
constexpr std::size_t kFirstLabelledPly = 14;

inline bool is_written(const Position& position, Move move, std::string_view san) {
    san = san.substr(0, san.find_first_of("+#"));
    if (move.is_castling()) return san == (move.to() > move.from() ? "O-O" : "O-O-O");
    if (move.is_promotion()) {
        if (san.back() != "PNBRQ"[move.promotion()]) return false;
        san = san.substr(0, san.find_last_of("18") + 1);
    }
    if (san.size() < 2 || san.substr(san.size() - 2) != square_name(move.to())) return false;
    const PieceType type = position.type_on(move.from());
    if (type != Pawn && san[0] != "PNBRQK"[type]) return false;
    const std::string origin = square_name(move.from()) + "x";
    return san.find_first_not_of(origin, type != Pawn) >= san.size() - 2;
}

struct Game {
    int white_half_points = 1;
    std::vector<Position> positions{Position()};
    std::vector<Move> moves;  // Each is made in the position of the same index.

    explicit Game(const std::string& line) {
        std::istringstream words(line);
        words >> white_half_points;
        for (std::string san; words >> san;) {
            const Position position = positions.back();
            const MoveList legal = legal_moves(position);
            const Move* move = std::find_if(legal.begin(), legal.end(), [&](Move each) {
                return is_written(position, each, san);
            });
            if (move == legal.end()) break;
            moves.push_back(*move);
            positions.push_back(position.after(*move));
        }
    }
};

}  // namespace tabiya
