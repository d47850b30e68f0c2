// The words of the game: colours, pieces, squares and moves.
#pragma once

#include <cstdint>
#include <string>

namespace tabiya {

using Bitboard = std::uint64_t;  // Bit n stands for square n.
using Key = std::uint64_t;       // A Zobrist hash.

enum Color : std::uint8_t { White, Black };

constexpr Color operator~(Color color) { return Color(color ^ 1); }

enum PieceType : std::uint8_t { Pawn, Knight, Bishop, Rook, Queen, King, NoPieceType };

constexpr int kPieceTypes = 6;

// Twice the type plus the colour, so that `type_of(NoPiece)` is `NoPieceType`.
enum Piece : std::uint8_t { NoPiece = 2 * NoPieceType };

constexpr int kPieces = 12;

constexpr Piece make_piece(Color color, PieceType type) { return Piece(2 * type + color); }
constexpr PieceType type_of(Piece piece) { return PieceType(piece >> 1); }
constexpr Color color_of(Piece piece) { return Color(piece & 1); }

// Numbered as in python-chess: a1 is 0, h1 is 7 and h8 is 63. Files and ranks count from 0.
using Square = int;

// clang-format off
enum : Square {
    A1, B1, C1, D1, E1, F1, G1, H1,
    A8 = 56, B8, C8, D8, E8, F8, G8, H8,
    NoSquare
};
// clang-format on

constexpr Square make_square(int file, int rank) { return 8 * rank + file; }
constexpr int file_of(Square square) { return square & 7; }
constexpr int rank_of(Square square) { return square >> 3; }

// The square or rank as `color` sees it from its own side of the board.
constexpr Square relative_square(Color color, Square square) { return square ^ (56 * color); }
constexpr int relative_rank(Color color, Square square) { return rank_of(square) ^ (7 * color); }

// What one step of a pawn adds to its square.
constexpr int forward(Color color) { return color == White ? 8 : -8; }

// The number of king moves between two squares.
constexpr int distance(Square a, Square b) {
    const int files = file_of(a) > file_of(b) ? file_of(a) - file_of(b) : file_of(b) - file_of(a);
    const int ranks = rank_of(a) > rank_of(b) ? rank_of(a) - rank_of(b) : rank_of(b) - rank_of(a);
    return files > ranks ? files : ranks;
}

inline std::string square_name(Square square) {
    return {char('a' + file_of(square)), char('1' + rank_of(square))};
}

enum CastlingRight : std::uint8_t {
    WhiteKingside = 1,
    WhiteQueenside = 2,
    BlackKingside = 4,
    BlackQueenside = 8,
};

constexpr int kingside(Color color) { return WhiteKingside << (2 * color); }
constexpr int queenside(Color color) { return WhiteQueenside << (2 * color); }

// A move in sixteen bits. Castling is the king's move of two squares. `Move{}` is no move.
class Move {
  public:
    enum Kind : std::uint8_t { Normal, Castling, EnPassant, Promotion = 4 };

    Move() = default;
    constexpr Move(Square from, Square to, Kind kind = Normal)
        : bits_(std::uint16_t(to | from << 6 | kind << 12)) {}

    static constexpr Move promoting(Square from, Square to, PieceType piece) {
        return Move(from, to, Kind(Promotion + (piece - Knight)));
    }
    static constexpr Move from_bits(std::uint16_t bits) {
        return Move(bits >> 6 & 63, bits & 63, Kind(bits >> 12));
    }

    constexpr Square from() const { return bits_ >> 6 & 63; }
    constexpr Square to() const { return bits_ & 63; }
    constexpr bool is_normal() const { return bits_ >> 12 == Normal; }
    constexpr bool is_castling() const { return bits_ >> 12 == Castling; }
    constexpr bool is_en_passant() const { return bits_ >> 12 == EnPassant; }
    constexpr bool is_promotion() const { return bits_ >> 12 & Promotion; }
    constexpr PieceType promotion() const {
        return is_promotion() ? PieceType(Knight + (bits_ >> 12 & 3)) : NoPieceType;
    }

    constexpr std::uint16_t bits() const { return bits_; }
    constexpr int from_to() const { return bits_ & 4095; }

    constexpr explicit operator bool() const { return bits_ != 0; }
    constexpr bool operator==(Move other) const { return bits_ == other.bits_; }
    constexpr bool operator!=(Move other) const { return bits_ != other.bits_; }

    std::string uci() const {
        std::string text = square_name(from()) + square_name(to());
        if (is_promotion()) text += "pnbrq"[promotion()];
        return text;
    }

  private:
    std::uint16_t bits_;  // Left unset by `Move move;`, so that a move list is free to create.
};

}  // namespace tabiya
