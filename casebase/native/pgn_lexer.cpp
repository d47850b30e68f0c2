#include "casebase/native/pgn_lexer.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "casebase/native/typography.h"

namespace tabiya::casebase {
namespace {

using std::size_t;
using std::string_view;

constexpr size_t kNone = string_view::npos;
constexpr size_t kMaxTagBytes = 8192;
constexpr size_t kMaxTags = 256;
constexpr size_t kMaxNesting = 100;
constexpr size_t kMaxCommentBytes = 256 * 1024;
constexpr size_t kTypicalTokens = 128;
constexpr string_view kQuotes[] = {"\"", "“", "”", "„"};

// ASCII characters that continue a word.
constexpr std::array<bool, 256> kInWord = [] {
    std::array<bool, 256> table{};
    for (size_t c = '!'; c <= '~'; ++c) table[c] = true;
    for (char c : string_view("{}()[;$")) table[size_t(c)] = false;
    return table;
}();

size_t quote_length(string_view text) {
    for (string_view quote : kQuotes) {
        if (starts_with(text, quote)) return quote.size();
    }
    return 0;
}

size_t skip_spaces(string_view text, size_t at) {
    while (at < text.size()) {
        const size_t length = space_length(text.substr(at));
        if (length == 0) break;
        at += length;
    }
    return at;
}

struct Tag {
    string_view name;
    std::string value;
    size_t length;
};

// The tag pair that `text` starts with. A quote closes the value only if "]" follows, since few
// programs escape the quotes inside one.
std::optional<Tag> read_tag(string_view text) {
    text = text.substr(0, kMaxTagBytes);
    text = text.substr(0, text.find('\n'));
    const size_t name = skip_spaces(text, 1);
    size_t at = name;
    while (at < text.size() && kInWord[static_cast<unsigned char>(text[at])] && text[at] != '"') {
        ++at;
    }
    Tag tag{text.substr(name, at - name), {}, 0};
    at = skip_spaces(text, at);
    const size_t opening = quote_length(text.substr(at));
    if (tag.name.empty() || opening == 0) return std::nullopt;

    for (at += opening; at < text.size(); ++at) {
        const string_view rest = text.substr(at);
        if (rest[0] == '\\') {
            // In [Site "C:\"] the backslash escapes nothing.
            if (starts_with(rest, "\\\\") || (starts_with(rest, "\\\"") && rest != "\\\"]")) ++at;
        } else if (rest[0] == '"' || !is_ascii(rest[0])) {
            const size_t closing = quote_length(rest);
            const size_t bracket = skip_spaces(text, at + closing);
            if (closing && starts_with(text.substr(bracket), "]")) {
                tag.length = bracket + 1;
                return tag;
            }
        }
        tag.value += text[at];
    }
    return std::nullopt;
}

// One tag-like line may be quoted in a comment; two in a row are the next game.
bool starts_header(string_view text) {
    const auto first = read_tag(text);
    if (!first) return false;
    const string_view rest = text.substr(skip_spaces(text, first->length));
    return starts_with(rest, "[") && read_tag(rest);
}

string_view as_result(string_view word) {
    if (word == "*") return "*";
    if (word[0] != '1' && word[0] != '0' && is_ascii(word[0])) return {};
    if (word.back() == '.' || word.size() < 3) return {};
    const std::string folded = fold_to_ascii(word);
    if (folded == "1-0" || folded == "1:0") return "1-0";
    if (folded == "0-1" || folded == "0:1") return "0-1";
    if (folded == "1/2-1/2" || folded == "1/2" || folded == "1/2:1/2" || folded == "0.5-0.5") {
        return "1/2-1/2";
    }
    return {};
}

// Whether text with no tags before it reads as moves ("1. e4", "e2e4") and not as prose.
bool starts_moves(string_view text) {
    constexpr size_t kGlance = 24, kLongestMove = 7;
    const std::string start = fold_to_ascii(text.substr(0, kGlance));
    const size_t at =
        skip_spaces(start, std::min(start.find_first_not_of("0123456789. "), kGlance));
    if (at >= start.size()) return false;
    const string_view word = string_view(start).substr(at, start.find_first_of(" \n", at) - at);
    if (starts_with(word, "O-O")) return true;
    for (size_t i = 0; i + 1 < word.size() && word.size() <= kLongestMove; ++i) {
        const int file = std::tolower(static_cast<unsigned char>(word[i]));
        if (file >= 'a' && file <= 'h' && word[i + 1] >= '1' && word[i + 1] <= '8') return true;
    }
    return false;
}

class Lexer {
  public:
    explicit Lexer(string_view text) : text_(text) {}

    Lexed run(bool last) {
        Lexed lexed;
        while (true) {
            skip_blanks();
            const size_t start = at_;
            const bool is_game = !done() && starts_game();
            RawGame game;
            if (is_game) {
                read_game(game);
            } else {
                skip_line();
            }
            // Whatever touches the end of the piece may go on in the next.
            const bool unfinished = !last && skip_spaces(text_, at_) == text_.size();
            lexed.lines +=
                size_t(std::count(text_.begin() + lexed.bytes, text_.begin() + start, '\n'));
            lexed.bytes = start;
            if (unfinished || start == text_.size()) return lexed;
            if (is_game) {
                game.line = lexed.lines;
                lexed.games.push_back(std::move(game));
            } else {
                lexed.saw_prose = true;
            }
        }
    }

  private:
    bool done() const { return at_ >= text_.size(); }
    string_view rest() const { return text_.substr(at_); }
    void skip_line() { at_ = std::min(text_.find('\n', at_), text_.size()); }

    // Spaces, and the lines that PGN escapes with "%".
    void skip_blanks() {
        while (true) {
            at_ = skip_spaces(text_, at_);
            if (done() || text_[at_] != '%' || (at_ > 0 && text_[at_ - 1] != '\n')) return;
            skip_line();
        }
    }

    bool starts_game() const {
        const string_view line = rest().substr(0, kMaxTagBytes);
        if (line[0] == '[')
            return line.substr(0, line.find('\n')).find('"') != kNone || read_tag(line);
        const size_t brace = line[0] == '{' ? line.find('}') : kNone;
        return starts_moves(brace == kNone ? line : line.substr(skip_spaces(line, brace + 1)));
    }

    void read_game(RawGame& game) {
        if (read_tags(game)) read_movetext(game);
    }

    // False if the game ends with its tags, because one of the roster comes a second time.
    bool read_tags(RawGame& game) {
        for (; !done() && text_[at_] == '['; skip_blanks()) {
            auto tag = read_tag(rest());
            if (!tag || game.tags.size() == kMaxTags) {
                note_problem(game, tag ? "it has more than 256 tags"
                                       : "a tag is not in the form [Name \"value\"], or too long");
                skip_line();
                continue;
            }
            const auto earlier = std::find_if(game.tags.begin(), game.tags.end(),
                                              [&](const auto& t) { return t.first == tag->name; });
            if (earlier == game.tags.end()) {
                game.tags.emplace_back(tag->name, std::move(tag->value));
            } else if (tag->name == "Event" || tag->name == "White") {
                return false;
            } else if (earlier->second != tag->value) {
                earlier->second += "; " + tag->value;
            }
            at_ += tag->length;
        }
        return true;
    }

    void read_movetext(RawGame& game) {
        game.tokens.reserve(kTypicalTokens);
        size_t depth = 0, variation = 0;
        for (; !done() && game.result.empty(); skip_blanks()) {
            const size_t start = at_;
            const char c = text_[at_];
            if (c == '[' && read_tag(rest())) break;
            if (c == '[') {
                note_problem(game, "a [ stands among the moves, outside any comment");
                skip_line();
            } else if (c == '(') {
                if (depth++ == 0) variation = at_;
                if (depth > kMaxNesting) note_problem(game, "its variations nest over 100 deep");
                ++at_;
            } else if (c == ')' && depth > 0) {
                ++at_;
                if (--depth == 0) game.tokens.push_back({since(variation), true});
            } else if (c == '{' || c == ';') {
                skip_comment(game);
                if (depth == 0) game.tokens.push_back({since(start), true});
            } else {
                skip_word();
                if (depth > 0) continue;
                game.result = as_result(since(start));
                if (game.result.empty()) {
                    game.tokens.push_back({since(start), false});
                } else {
                    read_closing_comment(game);
                }
            }
        }
        if (depth > 0) note_problem(game, "a variation is never closed with )");
        game.ends_the_text = done() && game.result.empty();
    }

    // "1-0 {White wins on time}": a comment on the line of the result belongs to that game.
    void read_closing_comment(RawGame& game) {
        const size_t start = text_.find_first_not_of(" \t", at_);
        if (start == kNone || text_[start] != '{') return;
        at_ = start;
        skip_comment(game);
        game.tokens.push_back({since(start), true});
    }

    void skip_word() {
        for (++at_; !done(); ++at_) {
            const char c = text_[at_];
            if (kInWord[static_cast<unsigned char>(c)]) continue;
            if (is_ascii(c) || space_length(rest())) break;
        }
    }

    void skip_comment(RawGame& game) {
        if (text_[at_] == ';') return skip_line();
        const size_t start = at_;
        // PGN comments do not nest, but people nest them. An inner "{" holds the comment open only
        // if a spare "}" follows.
        size_t inner = 0;
        while (seek_brace()) {
            if (text_[at_++] == '{') {
                inner += at_ - 1 > start;
                continue;
            }
            const size_t closed = at_;
            const bool goes_on = inner > 0 && seek_brace() && text_[at_] == '}';
            if (goes_on) {
                --inner;
                continue;
            }
            at_ = closed;
            if (at_ - start > kMaxCommentBytes) note_problem(game, "a comment is over 256 KB long");
            return;
        }
        note_problem(game, "a comment is never closed with }");
    }

    // Advances to the next brace. False if the next game or the end of the text comes first.
    bool seek_brace() {
        for (; !done(); ++at_) {
            const char c = text_[at_];
            if (c == '{' || c == '}') return true;
            if (c == '[' && text_[at_ - 1] == '\n' && starts_header(rest())) return false;
        }
        return false;
    }

    string_view since(size_t start) const { return text_.substr(start, at_ - start); }

    static void note_problem(RawGame& game, const char* problem) {
        if (game.problem.empty()) game.problem = problem;
    }

    string_view text_;
    size_t at_ = 0;
};

}  // namespace

Lexed lex_pgn(string_view text, bool last) { return Lexer(text).run(last); }

}  // namespace tabiya::casebase
