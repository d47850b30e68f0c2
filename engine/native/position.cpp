#include "engine/native/position.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <cstdlib>

#include "engine/native/zobrist.h"

namespace tabiya {
namespace {

constexpr std::string_view kPieceLetters = "PpNnBbRrQqKk";
constexpr std::string_view kCastlingLetters = "KQkq";

// A FEN may hold any number; ours must leave room to count on.
constexpr int kMaxCounter = 100'000'000;

// The castling rights that are lost when a move starts or ends on a square.
constexpr std::array<std::uint8_t, 64> kRightsLost = [] {
    std::array<std::uint8_t, 64> lost{};
    lost[A1] = WhiteQueenside;
    lost[H1] = WhiteKingside;
    lost[E1] = WhiteKingside | WhiteQueenside;
    lost[A8] = BlackQueenside;
    lost[H8] = BlackKingside;
    lost[E8] = BlackKingside | BlackQueenside;
    return lost;
}();

constexpr Square castling_rook(Move move) {
    return make_square(move.to() > move.from() ? 7 : 0, rank_of(move.from()));
}

std::string_view next_field(std::string_view& text) {
    const std::string_view field = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return field;
}

int read_counter(std::string_view field) {
    int value = field.empty() ? 0 : kMaxCounter;
    std::from_chars(field.data(), field.data() + field.size(), value);
    return std::clamp(value, 0, kMaxCounter);
}

}  // namespace

Position::Position(std::string_view fen) {
    std::fill(std::begin(board_), std::end(board_), NoPiece);
    Square square = A8;
    for (char letter : next_field(fen)) {
        if (letter == '/')
            square -= 16;
        else if (letter >= '1' && letter <= '8')
            square += letter - '0';
        else
            put(Piece(kPieceLetters.find(letter)), square++);
    }
    assert(count(White, King) == 1 && count(Black, King) == 1);

    side_ = next_field(fen) == "w" ? White : Black;
    if (side_ == Black) key_ ^= kZobrist.black_to_move;

    for (char letter : next_field(fen))
        if (const auto right = kCastlingLetters.find(letter); right != std::string_view::npos)
            castling_ |= std::uint8_t(1 << right);
    key_ ^= kZobrist.castling[castling_];

    if (const std::string_view target = next_field(fen); target.size() == 2)
        offer_en_passant(make_square(target[0] - 'a', target[1] - '1'));

    halfmove_clock_ = read_counter(next_field(fen));
    game_ply_ = 2 * std::max(read_counter(next_field(fen)) - 1, 0) + side_;
    find_checks_and_pins();
}

std::string Position::fen() const {
    std::string text;
    for (int rank = 7; rank >= 0; --rank) {
        for (int file = 0; file < 8; ++file) {
            const Piece piece = board_[make_square(file, rank)];
            if (piece != NoPiece)
                text += kPieceLetters[piece];
            else if (file > 0 && text.back() <= '8')
                ++text.back();
            else
                text += '1';
        }
        text += rank ? '/' : ' ';
    }
    text += side_ == White ? "w " : "b ";
    for (int right : Squares(castling_)) text += kCastlingLetters[right];
    text += castling_ ? " " : "- ";
    text += en_passant_ == NoSquare ? "-" : square_name(en_passant_);
    return text + ' ' + std::to_string(halfmove_clock_) + ' ' + std::to_string(fullmove_number());
}

Bitboard Position::shields(Color color) const {
    const Square target = king(color);
    const Bitboard snipers =
        (bishop_rays(target) & diagonal_sliders()) | (rook_rays(target) & straight_sliders());
    Bitboard found = 0;
    for (Square sniper : Squares(snipers & pieces(~color))) {
        const Bitboard in_the_way = between(target, sniper) & occupied();
        if (!several(in_the_way)) found |= in_the_way;
    }
    return found;
}

Bitboard Position::attacked_by(Color color) const {
    const Bitboard ours = pieces(color);
    Bitboard attacked = pawn_cover(color, pieces(color, Pawn)) | king_attacks(king(color));
    for (Square from : Squares(ours & pieces(Knight))) attacked |= knight_attacks(from);
    for (Square from : Squares(ours & diagonal_sliders()))
        attacked |= bishop_attacks(from, occupied());
    for (Square from : Squares(ours & straight_sliders()))
        attacked |= rook_attacks(from, occupied());
    return attacked;
}

Move Position::move_from(Square from, Square to, PieceType promotion) const {
    if (promotion >= Knight && promotion <= Queen) return Move::promoting(from, to, promotion);
    if (type_on(from) == King && std::abs(to - from) == 2) return Move(from, to, Move::Castling);
    if (type_on(from) == Pawn && to == en_passant_) return Move(from, to, Move::EnPassant);
    return Move(from, to);
}

bool Position::is_pseudo_legal(Move move) const {
    const Square from = move.from(), to = move.to();
    if (!contains(pieces(side_), from) || contains(pieces(side_), to)) return false;
    const PieceType type = type_on(from);

    if (move.is_castling()) {
        const int right = to > from ? kingside(side_) : queenside(side_);
        return type == King && (castling_ & right) && std::abs(to - from) == 2 &&
               !(between(from, castling_rook(move)) & occupied());
    }
    if (type != Pawn) return move.is_normal() && contains(attacks(type, from, occupied()), to);

    if (move.is_en_passant()) return to == en_passant_ && contains(pawn_attacks(side_, from), to);
    if (relative_rank(side_, to) == 7 ? !move.is_promotion() : !move.is_normal()) return false;
    const Bitboard step = advance(side_, bit(from)) & ~occupied();
    const Bitboard leap = advance(side_, step & relative_rank_mask(side_, 2)) & ~occupied();
    return contains(step | leap | (pawn_attacks(side_, from) & pieces(~side_)), to);
}

bool Position::is_legal(Move move) const {
    const Square from = move.from(), to = move.to(), own_king = king(side_);
    if (move.is_en_passant()) return en_passant_is_safe(from, to);
    if (from == own_king) {
        if (move.is_castling() && (checkers_ || is_attacked((from + to) / 2, ~side_, occupied())))
            return false;
        return !is_attacked(to, ~side_, occupied() ^ bit(from));
    }
    if (checkers_ &&
        (several(checkers_) || !contains(checkers_ | between(own_king, lsb(checkers_)), to)))
        return false;
    return !contains(pinned_, from) || contains(line_through(own_king, from), to);
}

bool Position::gives_direct_check(Move move) const {
    const PieceType type = move.is_promotion() ? move.promotion() : type_on(move.from());
    const Bitboard reach = type == Pawn ? pawn_attacks(side_, move.to())
                                        : attacks(type, move.to(), occupied() ^ bit(move.from()));
    return reach & pieces(~side_, King);
}

bool Position::has_insufficient_material() const {
    if (pieces(Pawn) | straight_sliders()) return false;
    const Bitboard bishops = pieces(Bishop);
    if (pieces(Knight)) return !several(pieces(Knight) | bishops);
    return !(bishops & kDarkSquares) || !(bishops & ~kDarkSquares);
}

void Position::play(Move move) {
    assert(allows(move));
    const Color us = side_;
    const Square from = move.from(), to = move.to();
    const Piece mover = board_[from];

    ++halfmove_clock_;
    if (board_[to] != NoPiece) {
        remove(to);
        halfmove_clock_ = 0;
    }
    remove(from);
    put(move.is_promotion() ? make_piece(us, move.promotion()) : mover, to);

    if (move.is_castling()) {
        remove(castling_rook(move));
        put(make_piece(us, Rook), (from + to) / 2);
    } else if (move.is_en_passant()) {
        remove(to - forward(us));
    }

    if (const int lost = castling_ & (kRightsLost[from] | kRightsLost[to])) {
        key_ ^= kZobrist.castling[castling_] ^ kZobrist.castling[castling_ ^ lost];
        castling_ ^= std::uint8_t(lost);
    }

    hand_over();
    if (type_of(mover) == Pawn) {
        halfmove_clock_ = 0;
        if ((from ^ to) == 16) offer_en_passant((from + to) / 2);
    }
}

void Position::pass() {
    assert(!in_check());
    ++halfmove_clock_;
    hand_over();
}

inline void Position::toggle(Piece piece, Square square) {
    const Key key = kZobrist.piece[piece][square];
    by_type_[type_of(piece)] ^= bit(square);
    by_color_[color_of(piece)] ^= bit(square);
    key_ ^= key;
    (type_of(piece) == Pawn ? pawn_key_ : piece_key_[color_of(piece)]) ^= key;
}

inline void Position::put(Piece piece, Square square) {
    toggle(piece, square);
    board_[square] = piece;
}

inline void Position::remove(Square square) {
    toggle(board_[square], square);
    board_[square] = NoPiece;
}

inline void Position::hand_over() {
    if (en_passant_ != NoSquare) key_ ^= kZobrist.en_passant[file_of(en_passant_)];
    en_passant_ = NoSquare;
    side_ = ~side_;
    key_ ^= kZobrist.black_to_move;
    ++game_ply_;
    find_checks_and_pins();
}

// A slider aimed at the king gives check if nothing is in the way, and pins a man that is alone.
inline void Position::find_checks_and_pins() {
    const Square target = king(side_);
    const Bitboard enemies = pieces(~side_);
    const Bitboard snipers =
        (bishop_rays(target) & diagonal_sliders()) | (rook_rays(target) & straight_sliders());
    checkers_ = enemies & ((pawn_attacks(side_, target) & pieces(Pawn)) |
                           (knight_attacks(target) & pieces(Knight)));
    pinned_ = 0;
    for (Square sniper : Squares(snipers & enemies)) {
        const Bitboard in_the_way = between(target, sniper) & occupied();
        if (!in_the_way)
            checkers_ |= bit(sniper);
        else if (!several(in_the_way))
            pinned_ |= in_the_way & ~enemies;
    }
}

// Records the square only if the capture is legal, so that equal positions have equal keys.
void Position::offer_en_passant(Square target) {
    for (Square from : Squares(pawn_attacks(~side_, target) & pieces(side_, Pawn))) {
        if (!en_passant_is_safe(from, target)) continue;
        en_passant_ = std::uint8_t(target);
        key_ ^= kZobrist.en_passant[file_of(target)];
        return;
    }
}

// Two pawns leave a rank at once, which no pin foresees: look at the board as it would be.
bool Position::en_passant_is_safe(Square from, Square target) const {
    const Bitboard then = occupied() ^ bit(from) ^ bit(target) ^ bit(target - forward(side_));
    return !(attackers_to(king(side_), then) & pieces(~side_) & then);
}

}  // namespace tabiya
