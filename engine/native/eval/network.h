// A small network that corrects the point count, from the men and their squares alone.
//
// Each side looks at the board from its own end, mirrored so that its king is on the right. The
// rows of the men that it sees add up to its hidden layer, so a move changes only a few rows. Both
// layers are clipped and squared, and give two numbers: an offset to the point count, and a factor
// for it. The second lets the network say that a lead is hard to use, or that it is decisive.
//
// All of it is in whole numbers, and in plain loops that a compiler turns into AVX2 or NEON. So
// every build gives the same scores.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "engine/native/position.h"

namespace tabiya::network {

constexpr int kHidden = 384;
constexpr int kStages = 4;  // Each has outputs of its own; see `stage_of`.

enum Output { Offset, Factor };

// In centipawns: what one unit of each output is worth, and the greatest lead that is scaled.
constexpr int kOffsetUnit = 200;
constexpr int kScaledLead = 400;
constexpr int kFactorDivisor = 2;

// What stands for 1 in the hidden layer, and in an output's weight. No weight reaches 1, so the
// product of the two fits in sixteen bits. A layer's sum fits in 32 while an output's weights
// average under two thirds, which a test checks.
constexpr int kHiddenOne = 255;
constexpr int kOutputOne = 128;

// The trainer has these as reals. The file has them in this order, in sixteen bits, little-endian.
template <typename Number>
struct alignas(64) Parameters {
    Number rows[kPieces * 64][kHidden];
    Number hidden_bias[kHidden];
    Number outputs[kStages][2][2][kHidden];  // By `Output`, and then the side to move first.
    Number output_bias[kStages][2];
};

constexpr int stage_of(int men) { return std::clamp((men - 5) / 7, 0, kStages - 1); }

// What turns a square into the one that a side sees, by exclusive or.
constexpr int view_of(Color side, Square king) {
    return relative_square(side, file_of(king) < 4 ? H1 : A1);
}

constexpr int row_of(Color side, int view, Piece piece, Square square) {
    return 64 * (piece ^ int(side)) + (square ^ view);
}

// Until this is called, the network corrects nothing. False if the file has the wrong size.
// No search may be running, and no `Accumulator` may have been used.
bool load(std::string_view file);

// The hidden layers of the last position that it was asked about. The next is seldom far off.
class Accumulator {
  public:
    // In centipawns, for the side to move.
    int correction(const Position& position, int point_count);

  private:
    void follow(const Position& position, Color side, Bitboard changed);

    alignas(64) std::int16_t hidden_[2][kHidden] = {};
    int views_[2] = {-1, -1};
    Position last_;
};

}  // namespace tabiya::network
