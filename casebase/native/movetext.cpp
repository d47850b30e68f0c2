#include "casebase/native/movetext.h"

#include <algorithm>

#include "casebase/native/notation.h"
#include "casebase/native/replay.h"
#include "casebase/native/typography.h"

namespace tabiya::casebase {
namespace {

using std::size_t;
using std::string;
using std::string_view;

// "/-" and "/=" are what is left of a sign whose "+" was stored as a check.
constexpr std::pair<string_view, int> kNags[] = {
    {"!", 1},    {"?", 2},    {"!!", 3},   {"‼", 3},   {"??", 4},   {"⁇", 4},    {"!?", 5},
    {"⁉", 5},    {"?!", 6},   {"⁈", 6},    {"□", 7},   {"=", 10},   {"∞", 13},   {"~", 13},
    {"⩲", 14},   {"+=", 14},  {"+/=", 14}, {"/=", 14}, {"⩱", 15},   {"=+", 15},  {"=/+", 15},
    {"±", 16},   {"+/-", 16}, {"/-", 16},  {"∓", 17},  {"-/+", 17}, {"+-", 18},  {"-+", 19},
    {"+--", 20}, {"--+", 21}, {"⨀", 22},   {"↑", 36},  {"→", 40},   {"=/∞", 44}, {"=/~", 44},
    {"~/=", 44}, {"⇆", 132},  {"RR", 145}, {"N", 146}, {"TN", 146},
};
constexpr int kLastNag = 255;

bool is_bracketed(string_view note) { return note.find_first_of("({;") == 0; }

string as_comment(string_view text) {
    string comment(text);
    std::replace(comment.begin(), comment.end(), '{', '(');
    std::replace(comment.begin(), comment.end(), '}', ')');
    return '{' + comment + '}';
}

void append_word(string& text, string_view word) {
    if (!text.empty()) text += ' ';
    text += word;
}

// One word may hold several signs, as in "!?+-".
string as_nags(string_view glyph) {
    if (glyph[0] == '$') {
        const bool is_nag = glyph.size() > 1 && glyph.size() <= 4 &&
                            std::all_of(glyph.begin() + 1, glyph.end(), is_digit) &&
                            std::stoi(string(glyph.substr(1))) <= kLastNag;
        return is_nag ? string(glyph) : as_comment(glyph);
    }
    string signs(glyph), nags;
    for (string_view dash : {"‐", "‑", "–", "—", "−"}) {
        for (size_t at; (at = signs.find(dash)) != string::npos;) {
            signs.replace(at, dash.size(), "-");
        }
    }
    for (string_view rest = signs; !rest.empty();) {
        std::pair<string_view, int> longest;
        for (const auto& each : kNags) {
            if (starts_with(rest, each.first) && each.first.size() > longest.first.size()) {
                longest = each;
            }
        }
        if (longest.first.empty()) return as_comment(glyph);
        append_word(nags, '$' + std::to_string(longest.second));
        rest.remove_prefix(longest.first.size());
    }
    return nags;
}

// A main line or a variation. A null move is `Move()`.
struct Sequence {
    Position start;
    std::vector<Move> moves;
    std::vector<Note> notes;
    bool set_up;  // whether the game may count its moves from any number
};

void advance(Position& position, Move move) {
    move == Move() ? position.pass() : position.play(move);
}

string standard_variation(string_view text, const Position& before, bool set_up);

void standardise_notes(Sequence& line) {
    Position before = line.start;  // the last move that has been made
    size_t made = 1;
    for (auto& [ply, note] : line.notes) {
        const size_t due = std::min(size_t(std::max(ply, 0)), line.moves.size());
        for (; made < due; ++made) advance(before, line.moves[made - 1]);
        if (note.empty() || note[0] == ';' || note[0] == '{') {
            const string_view inside = string_view(note).substr(!note.empty());
            note = as_comment(inside.substr(0, inside.size() - starts_with(note, "{")));
        } else if (due == 0) {
            note = as_comment(note);
        } else {
            note = note[0] == '(' ? standard_variation(note, before, line.set_up) : as_nags(note);
        }
    }
}

// On one line, but for the line ends in its comments.
string text_of(Sequence line) {
    standardise_notes(line);
    // A NAG must follow its move at once.
    std::stable_sort(line.notes.begin(), line.notes.end(), [](const Note& a, const Note& b) {
        return std::pair(a.first, a.second[0] != '$') < std::pair(b.first, b.second[0] != '$');
    });
    string text;
    auto note = line.notes.begin();
    Position position = line.start;
    for (int ply = 0;; ++ply) {
        bool interrupted = ply == 0;
        for (; note != line.notes.end() && note->first <= ply; ++note) {
            append_word(text, note->second);
            interrupted = true;
        }
        if (size_t(ply) == line.moves.size()) return text;
        const bool white = position.side_to_move() == White;
        if (white || interrupted) {
            append_word(text, std::to_string(position.fullmove_number()) + (white ? "." : "..."));
        }
        const Move move = line.moves[size_t(ply)];
        append_word(text, move == Move() ? "--" : write_move(position, move));
        advance(position, move);
    }
}

// From its first word that is not a legal move, a variation goes on as a comment.
string standard_variation(string_view text, const Position& before, bool set_up) {
    const string_view inside = text.substr(1, text.size() - 2);
    const std::vector<Token> tokens = lex_variation(inside);
    Variation read = play_variation(before, set_up, {tokens.data(), tokens.size()});
    if (read.moves.empty()) return as_comment(starts_with(inside, "{") ? inside : text);
    for (auto& [ply, note] : read.notes) {
        if (ply == 0 && !is_bracketed(note)) ply = 1;
    }
    if (read.unread) {
        const string_view rest = inside.substr(size_t(read.unread - inside.data()));
        read.notes.emplace_back(int(read.moves.size()), as_comment(rest));
    }
    std::stable_sort(read.notes.begin(), read.notes.end(),
                     [](const Note& a, const Note& b) { return a.first < b.first; });
    return '(' + text_of({before, std::move(read.moves), std::move(read.notes), set_up}) + ')';
}

Sequence main_sequence(string_view start_fen, string_view moves, std::vector<Note> notes) {
    Sequence line{start_position(start_fen), {}, std::move(notes), !start_fen.empty()};
    for (Replay replay(start_fen, moves); !replay.over(); replay.step()) {
        line.moves.push_back(replay.next());
    }
    return line;
}

// A move stays with its number, and a command such as "[%clk 0:05:00]" in one piece. No line may
// begin with "%", which would escape it, or look like a tag.
bool may_break(string_view word, string_view rest) {
    const size_t number = word.find_first_not_of('(');
    const bool is_number = number < word.size() && is_digit(word[number]) && word.back() == '.';
    const bool in_command = word.find("[%") != string_view::npos && word.back() != ']' &&
                            word.back() != '}' && word.back() != ')';
    const bool like_a_tag = starts_with(rest, "[") && !starts_with(rest, "[%");
    return !(is_number || in_command || like_a_tag || starts_with(rest, "%"));
}

string wrapped(string text) {
    constexpr size_t kWidth = 79;
    const string_view view = text;
    size_t line = 0, word = 0, gap = 0;
    for (size_t at = 0; at <= text.size(); ++at) {
        if (at < text.size() && text[at] != ' ' && text[at] != '\n') continue;
        if (at - line > kWidth && gap > line) {
            text[gap] = '\n';
            line = gap + 1;
        }
        if (at == text.size()) break;
        if (text[at] == '\n') {
            line = at + 1;
        } else if (may_break(view.substr(word, at - word), view.substr(at + 1))) {
            gap = at;
        }
        word = at + 1;
    }
    return text;
}

}  // namespace

std::vector<Note> standard_notes(string_view start_fen, string_view moves,
                                 std::vector<Note> notes) {
    Sequence line = main_sequence(start_fen, moves, std::move(notes));
    standardise_notes(line);
    return std::move(line.notes);
}

string write_movetext(string_view start_fen, string_view moves, std::vector<Note> notes,
                      string_view result) {
    string text = text_of(main_sequence(start_fen, moves, std::move(notes)));
    append_word(text, result);
    return wrapped(std::move(text));
}

}  // namespace tabiya::casebase
