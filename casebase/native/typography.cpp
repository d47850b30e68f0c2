#include "casebase/native/typography.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tabiya::casebase {
namespace {

constexpr std::string_view kSpaces[] = {
    "\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200A", "\u200B", "\u200E",
    "\u200F", "\u2028", "\u2029", "\u202F", "\u2060", "\u3000", "\uFEFF",
};

constexpr std::pair<std::string_view, std::string_view> kFolds[] = {
    {"♔", "K"}, {"♕", "Q"},     {"♖", "R"},     {"♗", "B"},   {"♘", "N"}, {"♙", "P"}, {"♚", "K"},
    {"♛", "Q"}, {"♜", "R"},     {"♝", "B"},     {"♞", "N"},   {"♟", "P"}, {"‐", "-"}, {"‑", "-"},
    {"–", "-"}, {"—", "-"},     {"−", "-"},     {"…", "..."}, {"×", "x"}, {"†", "+"}, {"½", "1/2"},
    {"‡", "#"}, {"±", "="},     {"∓", "="},     {"⩲", "="},   {"⩱", "="}, {"∞", "="}, {"□", "="},
    {"→", "="}, {"↑", "="},     {"⇆", "="},     {"⨀", "="},   {"‼", "!"}, {"⁇", "?"}, {"⁉", "!"},
    {"⁈", "?"}, {"\uFE0E", ""}, {"\uFE0F", ""},
};

}  // namespace

std::size_t wide_space_length(std::string_view text) {
    for (std::string_view space : kSpaces) {
        if (starts_with(text, space)) return space.size();
    }
    return 0;
}

std::string_view shortened(std::string_view text, std::size_t bytes) {
    while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xc0) == 0x80) --bytes;
    return text.substr(0, bytes);
}

std::string fold_to_ascii(std::string_view word) {
    std::string folded;
    while (!word.empty()) {
        const auto fold =
            is_ascii(word[0])
                ? std::end(kFolds)
                : std::find_if(std::begin(kFolds), std::end(kFolds),
                               [&](const auto& f) { return starts_with(word, f.first); });
        const bool known = fold != std::end(kFolds);
        folded += known ? fold->second : word.substr(0, 1);
        word.remove_prefix(known ? fold->first.size() : 1);
    }
    return folded;
}

}  // namespace tabiya::casebase
