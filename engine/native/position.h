// A legal position of standard chess.
//
// A position is a small value with no history: to take a move back, keep a copy. Keys, checkers
// and pins are brought up to date by each move.
#pragma once

#include <string>
#include <string_view>

#include "engine/native/attacks.h"

namespace tabiya {

inline constexpr std::string_view kStartFen =
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

class Position {
  public:
    Position() : Position(kStartFen) {}

    // The FEN must be one that python-chess printed for a valid board. The counters may be absent.
    explicit Position(std::string_view fen);

    // As python-chess prints it.
    std::string fen() const;

    Bitboard occupied() const { return by_color_[White] | by_color_[Black]; }
    Bitboard pieces(Color color) const { return by_color_[color]; }
    Bitboard pieces(PieceType type) const { return by_type_[type]; }
    Bitboard pieces(Color color, PieceType type) const { return by_color_[color] & by_type_[type]; }
    Bitboard diagonal_sliders() const { return by_type_[Bishop] | by_type_[Queen]; }
    Bitboard straight_sliders() const { return by_type_[Rook] | by_type_[Queen]; }
    // Knights, bishops, rooks and queens.
    Bitboard officers(Color color) const {
        return by_color_[color] & ~(by_type_[Pawn] | by_type_[King]);
    }
    int count(Color color, PieceType type) const { return popcount(pieces(color, type)); }
    Piece piece_on(Square square) const { return board_[square]; }
    PieceType type_on(Square square) const { return type_of(board_[square]); }
    Square king(Color color) const { return lsb(pieces(color, King)); }

    Color side_to_move() const { return side_; }
    int castling_rights() const { return castling_; }  // A set of `CastlingRight`.
    // `NoSquare` unless a capture en passant is legal.
    Square en_passant() const { return en_passant_; }
    int halfmove_clock() const { return halfmove_clock_; }
    int fullmove_number() const { return game_ply_ / 2 + 1; }

    // Equal for positions that are the same under the repetition rule.
    Key key() const { return key_; }
    // Of the pawns alone, and of one side's other men.
    Key pawn_key() const { return pawn_key_; }
    Key piece_key(Color color) const { return piece_key_[color]; }

    Bitboard checkers() const { return checkers_; }
    bool in_check() const { return checkers_; }
    // The men of `color` that are pinned to their king.
    Bitboard pinned(Color color) const {
        return color == side_ ? pinned_ : shields(color) & pieces(color);
    }
    // The men of either colour that stand alone between `color`'s king and an enemy slider.
    Bitboard shields(Color color) const;

    // The men of both colours that attack a square, if just `occupancy` stood in the way.
    Bitboard attackers_to(Square square, Bitboard occupancy) const;
    Bitboard attackers_to(Square square) const { return attackers_to(square, occupied()); }
    bool is_attacked(Square square, Color by, Bitboard occupancy) const;
    // Every square that a man of `color` attacks.
    Bitboard attacked_by(Color color) const;

    // The move between two squares, marked as castling or en passant if it is. It may be illegal.
    Move move_from(Square from, Square to, PieceType promotion = NoPieceType) const;

    // Whether the man can move so, were its king's safety no concern. Takes any `Move` at all.
    bool is_pseudo_legal(Move move) const;
    // Whether a pseudo-legal move leaves the king safe (and does not castle through check).
    bool is_legal(Move move) const;
    bool allows(Move move) const { return is_pseudo_legal(move) && is_legal(move); }

    bool is_capture(Move move) const {
        return board_[move.to()] != NoPiece || move.is_en_passant();
    }
    PieceType captured_by(Move move) const {
        return move.is_en_passant() ? Pawn : type_on(move.to());
    }

    // Whether the man that moves attacks the enemy king from its new square.
    bool gives_direct_check(Move move) const;

    // Neither side can mate by any series of moves, judging by the material alone.
    bool has_insufficient_material() const;

    // Makes a legal move.
    void play(Move move);
    // Gives the move to the other side. Not allowed in check.
    void pass();

    Position after(Move move) const {
        Position next = *this;
        next.play(move);
        return next;
    }

  private:
    void toggle(Piece piece, Square square);
    void put(Piece piece, Square square);
    void remove(Square square);
    void hand_over();
    void find_checks_and_pins();
    void offer_en_passant(Square target);
    bool en_passant_is_safe(Square from, Square target) const;

    Bitboard by_type_[kPieceTypes] = {};
    Bitboard by_color_[2] = {};
    Piece board_[64];
    Key key_ = 0;
    Key pawn_key_ = 0;
    Key piece_key_[2] = {};
    Bitboard checkers_ = 0;
    Bitboard pinned_ = 0;
    int halfmove_clock_ = 0;
    int game_ply_ = 0;
    Color side_ = White;
    std::uint8_t castling_ = 0;
    std::uint8_t en_passant_ = NoSquare;
};

inline Bitboard Position::attackers_to(Square square, Bitboard occupancy) const {
    return (pawn_attacks(Black, square) & pieces(White, Pawn)) |
           (pawn_attacks(White, square) & pieces(Black, Pawn)) |
           (knight_attacks(square) & pieces(Knight)) | (king_attacks(square) & pieces(King)) |
           (bishop_attacks(square, occupancy) & diagonal_sliders()) |
           (rook_attacks(square, occupancy) & straight_sliders());
}

inline bool Position::is_attacked(Square square, Color by, Bitboard occupancy) const {
    const Bitboard steppers = (pawn_attacks(~by, square) & pieces(Pawn)) |
                              (knight_attacks(square) & pieces(Knight)) |
                              (king_attacks(square) & pieces(King));
    const Bitboard diagonal = diagonal_sliders() & pieces(by) & bishop_rays(square);
    const Bitboard straight = straight_sliders() & pieces(by) & rook_rays(square);
    return (steppers & pieces(by)) ||
           (diagonal && (diagonal & bishop_attacks(square, occupancy))) ||
           (straight && (straight & rook_attacks(square, occupancy)));
}

}  // namespace tabiya
