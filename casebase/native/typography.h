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

// The length in bytes of the space that `text` starts with, visible or not; 0 if there is none.
std::size_t space_length(std::string_view text);

// A word of movetext in ASCII: figurines become letters, dashes hyphens and assessment signs "=".
// Any other character stays as it is, so that the word is refused and not misread.
std::string fold_to_ascii(std::string_view word);

}  // namespace tabiya::casebase
