#include "casebase/native/notation.h"

#include <algorithm>

#include "casebase/native/typography.h"
#include "engine/native/movegen.h"

namespace tabiya::casebase {
namespace {

using std::string_view;

constexpr Bitboard kAnywhere = ~Bitboard{0};

char upper(char c) { return c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c; }

PieceType piece_named(char letter, PieceLetters letters) {
    for (int i = 0; i < 5; ++i) {
        if (letters[std::size_t(i)] == letter) return PieceType(Knight + i);
    }
    return letter == 'P' ? Pawn : NoPieceType;
}

// The men of this type that might be able to go to a square.
Bitboard sources(const Position& position, PieceType type, Square to) {
    const Color us = position.side_to_move();
    const Bitboard reach = type == Pawn ? pawn_attacks(~us, to) | file_mask(file_of(to))
                                        : attacks(type, to, position.occupied());
    return reach & position.pieces(us, type);
}

ReadMove castle(const Position& position, bool kingside) {
    const Color us = position.side_to_move();
    const Move move(relative_square(us, E1), relative_square(us, kingside ? G1 : C1),
                    Move::Castling);
    return {position.allows(move) ? Reading::Legal : Reading::Illegal, move};
}

ReadMove only_legal(const Position& position, Bitboard from, Square to, PieceType promotion) {
    ReadMove found{Reading::Illegal};
    for (Square square : Squares(from)) {
        const bool promotes = position.type_on(square) == Pawn && (bit(to) & (kRank1 | kRank8));
        if (promotion != NoPieceType && !promotes) continue;
        const bool unnamed = promotes && promotion == NoPieceType;
        const Move move = position.move_from(square, to, unnamed ? Queen : promotion);
        if (!position.allows(move)) continue;
        if (found.reading != Reading::Illegal) return {Reading::Ambiguous};
        found = {unnamed ? Reading::PromotionUnnamed : Reading::Legal, move};
    }
    return found;
}

// `word` has lost its piece letter; `type` is `NoPieceType` if it had none.
ReadMove read_squares(const Position& position, PieceType type, string_view word,
                      PieceLetters letters) {
    PieceType promotion = NoPieceType;
    if (word.size() > 2 && !is_rank(word.back())) {
        promotion = piece_named(upper(word.back()), letters);
        if (promotion < Knight || promotion > Queen) return {Reading::Unreadable};
        word.remove_suffix(1);
        if (word.back() == '=' || word.back() == '/') word.remove_suffix(1);
    }
    if (word.size() < 2 || !is_file(word[word.size() - 2]) || !is_rank(word.back())) {
        return {Reading::Unreadable};
    }
    const Square to = make_square(word[word.size() - 2] - 'a', word.back() - '1');
    word.remove_suffix(2);
    if (!word.empty() && (word.back() == 'x' || word.back() == ':' || word.back() == '-')) {
        word.remove_suffix(1);
    }

    Bitboard from = kAnywhere;
    const bool has_file = !word.empty() && is_file(word[0]);
    if (has_file) from &= file_mask(word[0] - 'a');
    word.remove_prefix(has_file);
    const bool has_rank = !word.empty() && is_rank(word[0]);
    if (has_rank) from &= rank_mask(word[0] - '1');
    if (word.size() > has_rank) return {Reading::Unreadable};

    const Color us = position.side_to_move();
    if (has_file && has_rank && (type == NoPieceType || type == King)) {
        // Coordinates name no piece, and may give castling as the king taking its rook.
        const bool king_moves = from & position.pieces(us, King);
        if (king_moves && contains(position.pieces(us, Rook), to) && relative_rank(us, to) == 0 &&
            (file_of(to) == 0 || file_of(to) == 7)) {
            return castle(position, file_of(to) == 7);
        }
        if (king_moves || type == NoPieceType) {
            return only_legal(position, from & position.pieces(us), to, promotion);
        }
    }
    if (type == NoPieceType) type = Pawn;
    if (type == Pawn && !has_file) {
        if (has_rank) return {Reading::Unreadable};
        from = file_mask(file_of(to));
    }
    return only_legal(position, from & sources(position, type, to), to, promotion);
}

// "O-O", "0-0-0", "oo": the number of noughts, or 0 if the word is anything else.
int noughts(string_view word) {
    if (word.find_first_not_of("Oo0-") != string_view::npos) return 0;
    return int(word.size()) - int(std::count(word.begin(), word.end(), '-'));
}

}  // namespace

ReadMove read_move(const Position& position, string_view word, PieceLetters letters) {
    if (word.size() < 2) return {Reading::Unreadable};
    if (upper(word[0]) == 'O' || word[0] == '0') {
        const int count = noughts(word);
        return count == 2 || count == 3 ? castle(position, count == 2)
                                        : ReadMove{Reading::Unreadable};
    }
    // The standard reading comes first: a capital is a piece, and "b" is a pawn's file.
    const PieceType capital = piece_named(word[0], letters);
    const ReadMove standard =
        read_squares(position, capital, word.substr(capital != NoPieceType), letters);
    if (standard.reading != Reading::Unreadable && standard.reading != Reading::Illegal) {
        return standard;
    }

    ReadMove typed{Reading::Unreadable};
    const PieceType small = piece_named(upper(word[0]), letters);
    if (std::none_of(word.begin(), word.end(), [](char c) { return c != upper(c); })) {
        std::string lowered(word);  // "E2E4", "NF3"
        std::transform(lowered.begin(), lowered.end(), lowered.begin(), to_lower);
        if (lowered != word) typed = read_move(position, lowered, letters);
    } else if (capital == NoPieceType && small != NoPieceType && letters == kEnglish) {
        typed = read_squares(position, small, word.substr(1), letters);  // "nf3"
    }
    return typed.reading == Reading::Unreadable ? standard : typed;
}

std::string write_move(const Position& position, Move move) {
    const Square from = move.from(), to = move.to();
    const PieceType type = position.type_on(from);
    std::string text;
    if (move.is_castling()) {
        text = to > from ? "O-O" : "O-O-O";
    } else {
        Bitboard rivals = 0;
        if (type != Pawn) {
            text += kEnglish[type - Knight];
            for (Square square : Squares(sources(position, type, to) & ~bit(from))) {
                if (position.is_legal(Move(square, to))) rivals |= bit(square);
            }
        }
        const bool same_file = rivals & file_mask(file_of(from));
        const bool same_rank = rivals & rank_mask(rank_of(from));
        const bool pawn_takes = type == Pawn && position.is_capture(move);
        if (pawn_takes || (rivals && (!same_file || same_rank))) text += square_name(from)[0];
        if (same_file) text += square_name(from)[1];
        if (position.is_capture(move)) text += 'x';
        text += square_name(to);
        if (move.is_promotion()) text += {'=', kEnglish[move.promotion() - Knight]};
    }
    const Position next = position.after(move);
    if (next.in_check()) text += count_legal_moves(next) ? '+' : '#';
    return text;
}

}  // namespace tabiya::casebase
