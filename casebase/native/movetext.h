// Writes the moves and notes of a stored game in PGN's export format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "casebase/native/main_line.h"

namespace tabiya::casebase {

// Each note in the form that every reader takes: glyphs as NAGs, comments in plain braces, and
// variations in standard notation. What has no such form becomes a comment, so nothing is lost.
std::vector<Note> standard_notes(std::string_view start_fen, std::string_view moves,
                                 std::vector<Note> notes);

// In lines of under 80 bytes, unless a word is longer. `notes` are in the order of their plies.
std::string write_movetext(std::string_view start_fen, std::string_view moves,
                           std::vector<Note> notes, std::string_view result);

}  // namespace tabiya::casebase
