#include "casebase/native/main_line.h"

#include <algorithm>
#include <bitset>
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

// Few copies of a game are cut before the first of these plies, and they have finished transposing
// by the second. Both are part of the stored format.
constexpr int kEarlyPly = 8, kMiddlePly = 30;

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

// Whether the letter here is followed by a move's square, or follows a promotion's.
bool names_a_piece(string_view variation, size_t at) {
    const char before = variation[at - 1];
    if (before == '=' || before == '1' || before == '8') return true;
    const size_t end = variation.find_first_not_of("abcdefgh12345678x:-", at + 1);
    return !is_letter(before) && end > at + 2 && is_digit(variation[end - 1]);
}

// A variation with the piece letters that the main line will be exported with.
std::string in_english(string_view variation, PieceLetters letters) {
    std::string text;
    text.reserve(variation.size());
    for (size_t at = 0; at < variation.size();) {
        const string_view rest = variation.substr(at);
        size_t length = 1;
        if (rest[0] == '{' || rest[0] == ';') {
            length = std::min(rest.find(rest[0] == '{' ? '}' : '\n'), rest.size());
            text += rest.substr(0, length);
        } else if (const char piece = figurine_letter(rest)) {
            length = kFigurineBytes;
            if (piece != 'P') text += piece;
        } else {
            const size_t named = letters.find(rest[0]);
            const bool in_move = named != string_view::npos && names_a_piece(variation, at);
            text += in_move ? kEnglish[named] : rest[0];
        }
        at += length;
    }
    return text;
}

class Player {
  public:
    Player(string_view start_fen, PieceLetters letters)
        : position_(start_position(start_fen)), letters_(letters), set_up_(!start_fen.empty()) {}

    Player(const Position& start, bool set_up, Variation& variation)
        : position_(start), letters_(kEnglish), set_up_(set_up), variation_(&variation) {}

    MainLine play(Tokens tokens) {
        line_.moves.reserve(2 * tokens.count);
        for (const Token& token : tokens) {
            written_ = token.text;
            if (!after_number_) move_start_ = token.text.data();
            after_number_ = false;
            if (token.is_note) {
                add_note(token.text[0] == '(' ? in_english(token.text, letters_) : token.text);
            } else if (std::all_of(token.text.begin(), token.text.end(), is_ascii)) {
                read_word(token.text);
            } else {
                read_word(fold_to_ascii(token.text));
            }
            if (!line_.problem.empty()) break;
        }
        if (variation_ && !line_.problem.empty()) variation_->unread = move_start_;
        line_.final_key = std::int64_t(position_.key());
        if (plies() < kEarlyPly) line_.early_key = line_.final_key;
        if (plies() < kMiddlePly) line_.middle_key = line_.final_key;
        return std::move(line_);
    }

  private:
    int plies() const { return int(line_.moves.size() / 2); }
    void add_note(string_view text) { line_.notes.emplace_back(plies(), text); }

    void read_word(string_view word) {
        word = without_number(word);
        after_number_ = word.empty();
        if (word.empty() || !line_.problem.empty()) return;
        // Most words are a move with no sign after it.
        if (is_letter(word[0]) && is_rank(word.back())) return make(word);
        if (word == "e.p." || word == "ep") return;
        if (is_null_move(word) && variation_) return pass();
        if (is_null_move(word)) {
            passed_ = true;  // Harmless as a dash before the result; fatal if a move follows.
            return;
        }
        if (is_glyph(word)) return add_glyph(word);

        size_t end = word.size();
        while (is_sign(word[end - 1])) --end;
        size_t mark = word.find_first_not_of("+#,", end);
        string_view move = word.substr(0, end);
        for (string_view suffix : {"e.p.", "ep"}) {
            if (end > suffix.size() && move.substr(end - suffix.size()) == suffix) {
                move.remove_suffix(suffix.size());
                break;
            }
        }
        make(move);
        if (mark == string_view::npos || !line_.problem.empty()) return;
        // In "Nf3+-" and "Nf3+/=" the "+" is no check, but part of the assessment.
        const bool is_assessment =
            word[mark] == '-' || word[mark] == '/' ||
            (word[mark] == '=' && is_ascii(written_.back()) && !position_.in_check());
        if (word[mark - 1] == '+' && is_assessment) --mark;
        add_glyph(word.substr(mark));
    }

    void pass() {
        if (position_.in_check()) return refuse("is a null move in check");
        position_.pass();
        note_move(Move());
    }

    void note_move(Move move) {
        append_stored(line_.moves, move);
        if (variation_) variation_->moves.push_back(move);
    }

    // The end of the word. Signs that were not ASCII are kept as they were written.
    void add_glyph(string_view folded) {
        if (is_null_move(folded)) return;
        for (size_t at = written_.size(); at-- > 0 && written_.size() - at <= kLongestQuote;) {
            const string_view tail = written_.substr(at);
            const bool is_whole = (tail[0] & 0xc0) != 0x80;
            if (tail == folded || (is_whole && fold_to_ascii(tail) == folded)) {
                return add_note(tail);
            }
        }
        add_note(folded);
    }

    // Numbers are checked, since a move pair that was left out often leaves the rest legal.
    string_view without_number(string_view word) {
        size_t digits = 0;
        int number = 0;
        for (; digits < word.size() && digits < 6 && is_digit(word[digits]); ++digits) {
            number = 10 * number + (word[digits] - '0');
        }
        if (digits > 0 && (digits < word.size() ? word[digits] != '.' : number == 0)) return word;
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
                note_move(read.move);
                position_.play(read.move);
                if (plies() == kEarlyPly) line_.early_key = std::int64_t(position_.key());
                if (plies() == kMiddlePly) line_.middle_key = std::int64_t(position_.key());
        }
    }

    void refuse(const char* why) {
        string_view word = written_;
        const size_t dot = word.find_first_not_of("0123456789");
        if (dot != string_view::npos && word[dot] == '.') {
            word.remove_prefix(std::min(word.find_first_not_of('.', dot), word.size()));
        }
        line_.problem = std::to_string(position_.fullmove_number() + offset_.value_or(0)) +
                        (position_.side_to_move() == White ? ". " : "... ") +
                        std::string(shortened(word, kLongestQuote)) + " " + why;
    }

    Position position_;
    PieceLetters letters_;
    bool set_up_;
    Variation* variation_ = nullptr;  // none for a main line
    bool passed_ = false, after_number_ = false;
    const char* move_start_ = nullptr;  // of the last word, or of the number before it
    std::optional<int> offset_;
    string_view written_;
    MainLine line_;
};

}  // namespace

MainLine play_main_line(string_view start_fen, Tokens tokens) {
    MainLine best = Player(start_fen, kEnglish).play(tokens);
    for (PieceLetters letters : kOtherLanguages) {
        if (best.problem.empty()) break;
        // The language that gets furthest has the right complaint.
        MainLine other = Player(start_fen, letters).play(tokens);
        if (other.moves.size() > best.moves.size()) best = std::move(other);
    }
    return best;
}

Variation play_variation(const Position& start, bool set_up, Tokens tokens) {
    Variation variation;
    variation.notes = Player(start, set_up, variation).play(tokens).notes;
    return variation;
}

std::vector<std::int64_t> position_keys(string_view start_fen, string_view moves) {
    Replay replay(start_fen, moves);
    std::vector<std::int64_t> keys{std::int64_t(replay.position().key())};
    keys.reserve(size_t(replay.plies()) + 1);
    while (!replay.over()) {
        replay.step();
        keys.push_back(std::int64_t(replay.position().key()));
    }
    return keys;
}

double moves_in_common(string_view one, string_view other) {
    if (one.size() > other.size()) std::swap(one, other);
    const auto squares = [](string_view moves, size_t ply) {
        return size_t(std::uint8_t(moves[2 * ply]) | (moves[2 * ply + 1] & 15) << 8);
    };
    std::bitset<64 * 64> played;
    for (size_t ply = 0; ply < other.size() / 2; ++ply) played.set(squares(other, ply));
    size_t common = 0;
    for (size_t ply = 0; ply < one.size() / 2; ++ply) common += played[squares(one, ply)];
    return common ? double(common) / double(one.size() / 2) : 0;
}

Overlap overlap(string_view start_fen, string_view one, string_view other) {
    if (one.size() > other.size()) std::swap(one, other);
    if (one.size() < 2) return {0, false};
    if (starts_with(other, one)) return {1, true};
    const auto shorter = position_keys(start_fen, one), longer = position_keys(start_fen, other);
    // A bit for each key spares most of the searching.
    std::bitset<4096> present;
    for (std::int64_t key : longer) present.set(size_t(key) % present.size());
    const auto occurs = [&](std::int64_t key) {
        return present[size_t(key) % present.size()] &&
               std::find(longer.begin() + 1, longer.end(), key) != longer.end();
    };
    const auto shared = std::count_if(shorter.begin() + 1, shorter.end(), occurs);
    return {double(shared) / double(shorter.size() - 1), occurs(shorter.back())};
}

}  // namespace tabiya::casebase
