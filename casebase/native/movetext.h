// Writes the moves of a stored game as PGN.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "casebase/native/main_line.h"

namespace tabiya::casebase {

// In lines of under 80 bytes, where the notes allow. `notes` are in the order of their plies.
std::string write_movetext(std::string_view start_fen, std::string_view moves,
                           const std::vector<Note>& notes, std::string_view result);

}  // namespace tabiya::casebase
