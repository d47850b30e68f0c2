#include "casebase/native/movetext.h"

#include "casebase/native/notation.h"
#include "casebase/native/replay.h"

namespace tabiya::casebase {
namespace {

using std::string_view;

class Paragraph {
  public:
    void add(string_view word) {
        constexpr std::size_t kWidth = 79;
        if (!text_.empty()) {
            const bool fits = text_.size() - line_start_ + 1 + word.size() <= kWidth;
            text_ += fits ? ' ' : '\n';
            if (!fits) line_start_ = text_.size();
        }
        text_ += word;
    }

    std::string finish() { return std::move(text_); }

  private:
    std::string text_;
    std::size_t line_start_ = 0;
};

// "!", "?!" and their like are written against the move.
bool is_suffix(string_view note) {
    return note.size() <= 2 && note.find_first_not_of("!?") == string_view::npos;
}

}  // namespace

std::string write_movetext(string_view start_fen, string_view moves, const std::vector<Note>& notes,
                           string_view result) {
    Paragraph paragraph;
    auto note = notes.begin();
    const auto due = [&](int ply) { return note != notes.end() && note->first <= ply; };
    for (; due(0); ++note) paragraph.add(note->second);

    bool interrupted = true;
    for (Replay replay(start_fen, moves); !replay.over(); replay.step()) {
        const Position& position = replay.position();
        const bool white = position.side_to_move() == White;
        std::string word;
        if (white || interrupted) {
            word = std::to_string(position.fullmove_number()) + (white ? ". " : "... ");
        }
        word += write_move(position, replay.next());
        const int ply = replay.ply() + 1;
        if (due(ply) && is_suffix(note->second)) word += note++->second;
        paragraph.add(word);
        for (interrupted = due(ply); due(ply); ++note) paragraph.add(note->second);
    }
    paragraph.add(result);
    return paragraph.finish();
}

}  // namespace tabiya::casebase
