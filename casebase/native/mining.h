// Reads cases off stored games: what each side did next, and what made each action possible.
//
// Everything is seen from the side to move, whose men start at the bottom. It is side 0.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "casebase/native/features.h"

namespace tabiya::casebase {

// The next three are NumPy records in index/snapshots.py and index/cases.py. Pieces are numbered as
// in python-chess, from 1.

struct Snapshot {
    Bitboard men[2][kPieceTypes];
    Bitboard areas[2];
    Features features;
    std::uint8_t pawns[2][8];  // by file, as in `Pawns`
};

struct Action {
    std::int32_t case_number;
    std::int32_t previous;  // the same man's last action, or -1
    std::int8_t side, piece, origin, source, target, captured, recapture, delay;
};

struct Requirement {
    std::int32_t action;
    std::int32_t precondition;  // square + 64 * piece + 512 * side + 1024 * need
};

struct Mined {
    std::vector<std::string> fens;
    std::vector<Snapshot> snapshots;
    std::vector<Action> actions;
    std::vector<Requirement> requirements;
};

Snapshot snapshot_of(const Position& position);

// Adds the case at `ply`, with the actions of the next `plies`.
void mine_case(std::string_view start_fen, std::string_view moves, int ply, int plies, Mined& into);

}  // namespace tabiya::casebase
