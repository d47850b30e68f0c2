// Undoes what word processors, phones and web pages do to chess notation.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tabiya::casebase {

inline bool starts_with(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

inline bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline char to_lower(char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; }
inline bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

std::size_t wide_space_length(std::string_view text);

// The length in bytes of the space that `text` starts with, visible or not; 0 if there is none.
inline std::size_t space_length(std::string_view text) {
    return is_ascii(text[0]) ? text[0] <= ' ' : wide_space_length(text);
}

// At most so many bytes of UTF-8, in whole characters.
std::string_view shortened(std::string_view text, std::size_t bytes);

constexpr std::size_t kFigurineBytes = 3;

// The letter for the figurine that `text` starts with; 0 if there is none.
inline char figurine_letter(std::string_view text) {
    const std::string_view sign = text.substr(0, kFigurineBytes);
    const bool is_figurine = sign.size() == kFigurineBytes && sign >= "♔" && sign <= "♟";
    return is_figurine ? "KQRBNP"[std::size_t(sign[2] - "♔"[2]) % 6] : '\0';
}

// A word of movetext in ASCII: figurines become letters, dashes hyphens and assessment signs "=".
// Any other character stays as it is, so that the word is refused and not misread.
std::string fold_to_ascii(std::string_view word);

}  // namespace tabiya::casebase
