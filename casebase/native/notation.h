// Reading and writing single moves.
#pragma once

#include <string>
#include <string_view>

#include "engine/native/position.h"

namespace tabiya::casebase {

// The letters for knight, bishop, rook, queen and king in one language.
using PieceLetters = std::string_view;
constexpr PieceLetters kEnglish = "NBRQK";

inline bool is_file(char c) { return c >= 'a' && c <= 'h'; }
inline bool is_rank(char c) { return c >= '1' && c <= '8'; }

enum class Reading { Legal, Unreadable, Illegal, Ambiguous, PromotionUnnamed };

struct ReadMove {
    Reading reading;
    Move move{};
};

// Reads short or long algebraic notation, or bare coordinates, with no check or assessment signs.
// Every character must mean something: "Le6" is never taken for "e6".
ReadMove read_move(const Position& position, std::string_view word, PieceLetters letters);

// Standard algebraic notation for a legal move.
std::string write_move(const Position& position, Move move);

}  // namespace tabiya::casebase
