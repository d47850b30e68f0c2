#include "casebase/native/main_line.h"

#include <algorithm>
#include <optional>

#include "casebase/native/notation.h"
#include "casebase/native/replay.h"
#include "casebase/native/typography.h"

namespace tabiya::casebase {
namespace {

using std::size_t;
using std::string_view;

constexpr int kMaxPlies = 2000;
constexpr size_t kLongestQuote = 24;

// Copies of a game have finished transposing by this ply. It is part of the stored format.
constexpr int kMiddlePly = 30;

// German, Dutch, French, and Spanish with Italian: tried when a game is not legal in English.
constexpr PieceLetters kOtherLanguages[] = {"SLTDK", "PLTDK", "CFTDR", "CATDR"};

bool is_sign(char c) {
    return c == '+' || c == '#' || c == '!' || c == '?' || c == '=' || c == '-' || c == '/' ||
           c == '~' || c == ',';
}

bool is_null_move(string_view word) {
    return word == "--" || word == "Z0" || word == "0000" || word == "@@@@";
}

bool is_glyph(string_view word) {
    if (word[0] == '$')
        return word.size() > 1 && std::all_of(word.begin() + 1, word.end(), is_digit);
    return std::all_of(word.begin(), word.end(), is_sign) || word == "N" || word == "TN" ||
           word == "RR";
}

class Player {
  public:
    Player(string_view start_fen, PieceLetters letters)
        : position_(start_position(start_fen)), letters_(letters), set_up_(!start_fen.empty()) {}

    MainLine play(const std::vector<Token>& tokens) {
        line_.moves.reserve(2 * tokens.size());
        for (const Token& token : tokens) {
            written_ = token.text;
            if (token.is_note) {
                add_note(token.text);
            } else if (std::all_of(token.text.begin(), token.text.end(), is_ascii)) {
                read_word(token.text);
            } else {
                read_word(fold_to_ascii(token.text));
            }
            if (!line_.problem.empty()) break;
        }
        line_.final_key = std::int64_t(position_.key());
        if (plies() < kMiddlePly) line_.middle_key = line_.final_key;
        return std::move(line_);
    }

  private:
    int plies() const { return int(line_.moves.size() / 2); }
    void add_note(string_view text) { line_.notes.emplace_back(plies(), text); }

    void read_word(string_view word) {
        word = without_number(word);
        if (word.empty() || word == "e.p." || word == "ep" || !line_.problem.empty()) return;
        if (is_null_move(word)) {
            passed_ = true;  // Harmless as a dash before the result; fatal if a move follows.
            return;
        }
        if (is_glyph(word)) return add_note(word[0] == '$' ? word : written_);

        size_t end = word.size();
        while (is_sign(word[end - 1])) --end;
        const size_t mark = word.find_first_not_of("+#,", end);
        string_view move = word.substr(0, end);
        for (string_view suffix : {"e.p.", "ep"}) {
            if (end > suffix.size() && move.substr(end - suffix.size()) == suffix) {
                move.remove_suffix(suffix.size());
                break;
            }
        }
        make(move);
        if (mark != string_view::npos) {
            // Signs that were not ASCII are kept as they were written.
            const size_t sign = written_.find_last_of("12345678O") + 1;
            const bool folded = !is_ascii(written_.back());
            add_note(folded ? written_.substr(sign) : word.substr(mark));
        }
    }

    // Numbers are checked, since a move pair that was left out often leaves the rest legal.
    string_view without_number(string_view word) {
        size_t digits = 0;
        int number = 0;
        for (; digits < word.size() && digits < 6 && is_digit(word[digits]); ++digits) {
            number = 10 * number + (word[digits] - '0');
        }
        if (digits > 0 && (number == 0 || (digits < word.size() && word[digits] != '.')))
            return word;
        if (digits > 0 && !passed_) {
            // A game from a set-up position may count from any number.
            const int due = position_.fullmove_number();
            if (!offset_) offset_ = set_up_ ? number - due : 0;
            if (number != due + *offset_) {
                line_.problem = "move number " + std::to_string(number) + " stands where " +
                                std::to_string(due + *offset_) + " is due";
            }
        }
        return word.substr(std::min(word.find_first_not_of('.', digits), word.size()));
    }

    void make(string_view word) {
        if (passed_) return refuse("follows a null move, so the later positions never arose");
        if (plies() == kMaxPlies) return refuse("is past the limit of 1000 moves");
        const ReadMove read = read_move(position_, word, letters_);
        switch (read.reading) {
            case Reading::Unreadable:
                return refuse("cannot be read as a move");
            case Reading::Illegal:
                return refuse("is illegal");
            case Reading::Ambiguous:
                return refuse("is ambiguous: more than one piece can go there");
            case Reading::PromotionUnnamed:
                return refuse("does not name the piece to promote to");
            case Reading::Legal:
                append_stored(line_.moves, read.move);
                position_.play(read.move);
                if (plies() == kMiddlePly) line_.middle_key = std::int64_t(position_.key());
        }
    }

    void refuse(const char* why) {
        string_view word = written_;
        const size_t dot = word.find_first_not_of("0123456789");
        if (dot != string_view::npos && word[dot] == '.') {
            word.remove_prefix(std::min(word.find_first_not_of('.', dot), word.size()));
        }
        size_t length = std::min(word.size(), kLongestQuote);
        while (length < word.size() && (word[length] & 0xc0) == 0x80) --length;  // whole characters
        line_.problem = std::to_string(position_.fullmove_number() + offset_.value_or(0)) +
                        (position_.side_to_move() == White ? ". " : "... ") +
                        std::string(word.substr(0, length)) + " " + why;
    }

    Position position_;
    PieceLetters letters_;
    bool set_up_;
    bool passed_ = false;
    std::optional<int> offset_;
    string_view written_;
    MainLine line_;
};

std::vector<Key> keys_of(string_view start_fen, string_view moves) {
    std::vector<Key> keys;
    for (Replay replay(start_fen, moves); !replay.over();) {
        replay.step();
        keys.push_back(replay.position().key());
    }
    return keys;
}

}  // namespace

MainLine play_main_line(string_view start_fen, const std::vector<Token>& tokens) {
    MainLine best = Player(start_fen, kEnglish).play(tokens);
    for (PieceLetters letters : kOtherLanguages) {
        if (best.problem.empty()) break;
        // The language that gets furthest has the right complaint.
        MainLine other = Player(start_fen, letters).play(tokens);
        if (other.moves.size() > best.moves.size()) best = std::move(other);
    }
    return best;
}

Overlap overlap(string_view start_fen, string_view one, string_view other) {
    if (one == other) return {1, true};
    if (one.size() > other.size()) std::swap(one, other);
    const std::vector<Key> shorter = keys_of(start_fen, one);
    std::vector<Key> longer = keys_of(start_fen, other);
    if (shorter.empty()) return {0, false};
    std::sort(longer.begin(), longer.end());
    const auto occurs = [&](Key key) {
        return std::binary_search(longer.begin(), longer.end(), key);
    };
    const auto shared = std::count_if(shorter.begin(), shorter.end(), occurs);
    return {double(shared) / double(shorter.size()), occurs(shorter.back())};
}

}  // namespace tabiya::casebase
