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
constexpr size_t kMaxGameBytes = 4'000'000;  // as in pgn/read.py
constexpr size_t kMaxTagBytes = 8192;
constexpr size_t kMaxTags = 256;
constexpr size_t kMaxNesting = 100;
constexpr size_t kMaxCommentBytes = 256 * 1024;
constexpr size_t kTypicalTags = 10, kBytesPerToken = 4;
constexpr string_view kCollections = "%collections [", kCollectionsTag = "TabiyaCollections";
constexpr string_view kHtmlBreaks[] = {"<br>", "<br/>", "<br />"};
constexpr string_view kQuotes[] = {"\"", "“", "”", "„"};

// ASCII characters that continue a word, whatever follows them.
constexpr std::array<bool, 256> kInWord = [] {
    std::array<bool, 256> table{};
    for (size_t c = '!'; c <= '~'; ++c) table[c] = true;
    for (char c : string_view("{}()[;$*<#+")) table[size_t(c)] = false;
    return table;
}();

// The length of the one among `choices` that `text` starts with, or 0.
template <size_t N>
size_t length_of(const string_view (&choices)[N], string_view text) {
    for (string_view choice : choices) {
        if (starts_with(text, choice)) return choice.size();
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

size_t line_ends(string_view text) { return size_t(std::count(text.begin(), text.end(), '\n')); }

bool is_in_word(char c) { return kInWord[static_cast<unsigned char>(c)]; }
bool is_in_tag_name(char c) { return c == '+' || c == '#' || (is_in_word(c) && c != '"'); }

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
    while (at < text.size() && is_in_tag_name(text[at])) ++at;
    Tag tag{text.substr(name, at - name), {}, 0};
    at = skip_spaces(text, at);
    const size_t opening = length_of(kQuotes, text.substr(at));
    if (tag.name.empty() || opening == 0) return std::nullopt;

    // Up to the first sign that may close the value or escape another, it stands as it is.
    at += opening;
    const size_t plain = at;
    while (at < text.size() && is_ascii(text[at]) && text[at] != '"' && text[at] != '\\') ++at;
    tag.value = text.substr(plain, at - plain);

    for (; at < text.size(); ++at) {
        const string_view rest = text.substr(at);
        if (rest[0] == '\\') {
            // In [Site "C:\"] the backslash escapes nothing.
            if (starts_with(rest, "\\\\") || (starts_with(rest, "\\\"") && rest != "\\\"]")) ++at;
        } else if (rest[0] == '"' || !is_ascii(rest[0])) {
            const size_t closing = length_of(kQuotes, rest);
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

bool starts_first_move(string_view text) {
    return starts_with(text, "1.") && !starts_with(text, "1..") && starts_moves(text);
}

// One tag-like line may be quoted in a comment. With another, or a first move, it is the next game.
bool starts_header(string_view text) {
    const auto first = read_tag(text);
    if (!first) return false;
    const string_view rest = text.substr(skip_spaces(text, first->length));
    return starts_with(rest, "[") ? read_tag(rest).has_value() : starts_first_move(rest);
}

class Lexer {
  public:
    explicit Lexer(string_view text) : text_(text) {}

    Lexed run(bool last, size_t most) {
        tokens_.reserve(text_.size() / kBytesPerToken);
        Lexed lexed = find_games(last, most);
        lexed.tokens = std::move(tokens_);
        const Token* next = lexed.tokens.data();
        for (RawGame& game : lexed.games) {
            game.tokens.first = next;
            next += game.tokens.count;
        }
        return lexed;
    }

    std::vector<Token> run_on_variation() {
        RawGame game;
        in_variation_ = true;
        skip_blanks();
        read_movetext(game);
        return game.problem.empty() && done() ? std::move(tokens_) : std::vector<Token>();
    }

  private:
    Lexed find_games(bool last, size_t most) {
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
            const bool unfinished = !last && skip_spaces(text_, at_) == text_.size() &&
                                    (game.result.empty() || line_ends(rest()) < 2);
            lexed.lines += line_ends(text_.substr(lexed.bytes, start - lexed.bytes));
            lexed.bytes = start;
            if (unfinished || start == text_.size() || lexed.games.size() == most) return lexed;
            if (is_game) {
                game.line = lexed.lines;
                lexed.games.push_back(std::move(game));
            } else {
                lexed.saw_prose = true;
            }
        }
    }

    bool done() const { return at_ >= text_.size(); }
    string_view rest() const { return text_.substr(at_); }
    void skip_line() { at_ = std::min(text_.find('\n', at_), text_.size()); }

    bool at_collections() const { return text_[at_] == '%' && starts_with(rest(), kCollections); }

    // Spaces, a web page's line breaks, and other programs' lines, which PGN escapes with "%".
    void skip_blanks() {
        while (true) {
            at_ = skip_spaces(text_, at_);
            if (done()) return;
            if (text_[at_] == '<' && length_of(kHtmlBreaks, rest())) {
                at_ += length_of(kHtmlBreaks, rest());
            } else if (text_[at_] == '%' && (at_ == 0 || text_[at_ - 1] == '\n') &&
                       !at_collections()) {
                skip_line();
            } else {
                return;
            }
        }
    }

    bool starts_game() const {
        if (at_collections()) return true;
        const string_view line = rest().substr(0, kMaxTagBytes);
        if (line[0] == '[')
            return line.substr(0, line.find('\n')).find('"') != kNone || read_tag(line);
        const size_t brace = line[0] == '{' ? line.find('}') : kNone;
        return starts_moves(brace == kNone ? line : line.substr(skip_spaces(line, brace + 1)));
    }

    void read_game(RawGame& game) {
        const size_t start = at_, earlier = tokens_.size();
        if (read_tags(game)) read_movetext(game);
        if (at_ - start > kMaxGameBytes) game.problem = "the game is over 4 MB long";
        game.tokens.count = tokens_.size() - earlier;
    }

    // False if the game ends with its tags, because one of the roster comes a second time.
    bool read_tags(RawGame& game) {
        game.tags.reserve(kTypicalTags);
        for (; !done() && (text_[at_] == '[' || at_collections()); skip_blanks()) {
            if (at_collections()) {
                const size_t list = at_ + kCollections.size() - 1;
                skip_line();
                game.collections = since(list);
                continue;
            }
            auto tag = read_tag(rest());
            if (!tag) {
                note_problem(game, "a tag is not in the form [Name \"value\"], or too long");
                skip_line();
                continue;
            }
            const auto earlier = std::find_if(game.tags.begin(), game.tags.end(),
                                              [&](const auto& t) { return t.first == tag->name; });
            if (tag->name == kCollectionsTag) {
                game.collections = std::move(tag->value);
            } else if (earlier == game.tags.end() && game.tags.size() == kMaxTags) {
                note_problem(game, "it has more than 256 tags");
            } else if (earlier == game.tags.end()) {
                game.tags.emplace_back(tag->name, std::move(tag->value));
            } else if (tag->name == "Event" || tag->name == "White") {
                return false;
            } else if (earlier->second != tag->value) {
                earlier->second += "; " + tag->value;
                if (earlier->second.size() > kMaxTagBytes / 2) {
                    note_problem(game, "a tag is repeated too often");
                }
            }
            at_ += tag->length;
        }
        return true;
    }

    void read_movetext(RawGame& game) {
        const bool from_first_move = starts_first_move(rest());
        size_t depth = 0, variation = 0;
        for (size_t gap = at_; !done(); gap = at_, skip_blanks()) {
            const size_t start = at_;
            const char c = text_[at_];
            if ((c == '[' && read_tag(rest())) || at_collections()) break;
            // In a list of games with neither tags nor results, each starts a paragraph.
            const bool new_paragraph = start - gap > 1 && line_ends(since(gap)) > 1;
            if (new_paragraph && from_first_move && depth == 0 && starts_first_move(rest())) break;
            if (c == '[') {
                note_problem(game, "a [ stands among the moves, outside any comment");
                skip_line();
            } else if (c == '(') {
                if (depth++ == 0) variation = at_;
                if (depth > kMaxNesting) note_problem(game, "its variations nest over 100 deep");
                ++at_;
            } else if (c == ')' && depth > 0) {
                ++at_;
                if (--depth == 0) tokens_.push_back({since(variation), true});
            } else if (c == '{' || c == ';') {
                skip_comment(game);
                if (depth == 0) tokens_.push_back({since(start), true});
            } else {
                skip_word();
                if (depth > 0) continue;
                if (!in_variation_) game.result = as_result(since(start));
                if (!game.result.empty()) return read_closing_comments(game);
                tokens_.push_back({since(start), false});
            }
        }
        if (depth > 0) note_problem(game, "a variation is never closed with )");
        game.ends_the_text = done();
    }

    // "1-0 {White wins on time}": up to the next blank line, comments belong to that game.
    void read_closing_comments(RawGame& game) {
        while (true) {
            const size_t start = skip_spaces(text_, at_);
            const size_t lines = line_ends(text_.substr(at_, start - at_));
            if (start == text_.size() || lines > 1) return;
            if (text_[start] != '{' && (text_[start] != ';' || lines > 0)) return;
            at_ = start;
            skip_comment(game);
            tokens_.push_back({since(start), true});
        }
    }

    void skip_word() {
        for (++at_; !done(); ++at_) {
            const char c = text_[at_];
            if (is_in_word(c)) continue;
            if (c == '#' || c == '+') {
                // "Qxf7#1-0"
                if (at_ + 1 == text_.size() || !is_digit(text_[at_ + 1])) continue;
                ++at_;
                return;
            }
            if (is_ascii(c) || space_length(rest())) return;
        }
    }

    void skip_comment(RawGame& game) {
        const size_t start = at_;
        if (text_[at_] == ';') {
            skip_line();
        } else if (!skip_braces()) {
            note_problem(game, "a comment is never closed with }");
        }
        if (at_ - start > kMaxCommentBytes) note_problem(game, "a comment is over 256 KB long");
    }

    // PGN comments do not nest, but people nest them. An inner "{" holds the comment open only if
    // a spare "}" follows.
    bool skip_braces() {
        const size_t start = at_;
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
            return true;
        }
        return false;
    }

    // Advances to the next brace. False if the next game or the end of the text comes first.
    bool seek_brace() {
        for (; !done(); ++at_) {
            const char c = text_[at_];
            if (c == '{' || c == '}') return true;
            if (c == '[' && at_line_start() && starts_header(rest())) return false;
        }
        return false;
    }

    bool at_line_start() const {
        const size_t before = text_.find_last_not_of(" \t", at_ - 1);
        return before == kNone || text_[before] == '\n';
    }

    string_view since(size_t start) const { return text_.substr(start, at_ - start); }

    static void note_problem(RawGame& game, const char* problem) {
        if (game.problem.empty()) game.problem = problem;
    }

    string_view text_;
    size_t at_ = 0;
    bool in_variation_ = false;
    std::vector<Token> tokens_;
};

}  // namespace

Lexed lex_pgn(string_view text, bool last, size_t most) { return Lexer(text).run(last, most); }

std::vector<Token> lex_variation(string_view inside) { return Lexer(inside).run_on_variation(); }

string_view as_result(string_view word) {
    if (word == "*") return "*";
    if (word[0] != '1' && word[0] != '0' && is_ascii(word[0])) return {};
    if (word.size() < 3 || word.back() == '.' ||
        (word[0] == '1' && (word[1] == '.' || is_digit(word[1]))))
        return {};
    const std::string folded = fold_to_ascii(word);
    if (folded == "1-0" || folded == "1:0") return "1-0";
    if (folded == "0-1" || folded == "0:1") return "0-1";
    if (folded == "1/2-1/2" || folded == "1/2" || folded == "1/2:1/2" || folded == "0.5-0.5") {
        return "1/2-1/2";
    }
    return {};
}

}  // namespace tabiya::casebase
