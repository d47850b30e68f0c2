// Cuts PGN into games, and each game into tags, main-line words and notes. It knows no chess.
//
// Games are found by their tags and results, never by blank lines, and every character inside a
// game ends up in a tag, a word or a note: nothing is passed over.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tabiya::casebase {

struct Token {
    std::string_view text;
    bool is_note;  // a comment or a whole variation, with its brackets
};

// A stretch of `Lexed::tokens`.
struct Tokens {
    const Token* first = nullptr;
    std::size_t count = 0;

    const Token* begin() const { return first; }
    const Token* end() const { return first + count; }
};

struct RawGame {
    std::size_t line = 0;  // where it starts, counted from 0
    std::vector<std::pair<std::string_view, std::string>> tags;
    std::string collections;  // its TabiyaCollections tag or "%collections" line; see collection.py
    Tokens tokens;
    std::string_view result;     // the marker that ended it, in standard form; may be empty
    bool ends_the_text = false;  // the text ran out before a result or another game came
    std::string problem;         // why it cannot be read; empty if it can
};

struct Lexed {
    std::vector<RawGame> games;  // these point into the text
    std::vector<Token> tokens;
    std::size_t bytes = 0;  // how much of the text is dealt with
    std::size_t lines = 0;
    bool saw_prose = false;  // there was text that belongs to no game
};

// `text` is UTF-8 with "\n" line ends. Unless it is the `last` piece of its file, the game that
// reaches its end may be incomplete, and is left for the next call. So are any beyond the `most`.
Lexed lex_pgn(std::string_view text, bool last, std::size_t most);

// The words and notes between a variation's brackets. None if its own brackets do not pair up.
std::vector<Token> lex_variation(std::string_view inside);

// "1-0", "0-1", "1/2-1/2" or "*" for any spelling of one; else empty. The word must not be empty.
std::string_view as_result(std::string_view word);

}  // namespace tabiya::casebase
