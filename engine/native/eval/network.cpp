#include "engine/native/eval/network.h"

#include <cstring>

namespace tabiya::network {
namespace {

using std::int16_t;

Parameters<int16_t> weights;
alignas(64) constexpr int16_t kNoMan[kHidden] = {};

// Of one hidden layer, clipped and squared, with the weights of one output.
int weighted_sum(const int16_t* hidden, const int16_t* output) {
    int sum = 0;
    for (int i = 0; i < kHidden; ++i) {
        const int16_t active = std::min<int16_t>(std::max<int16_t>(hidden[i], 0), kHiddenOne);
        sum += int16_t(active * output[i]) * active;
    }
    return sum / kHiddenOne;
}

}  // namespace

bool load(std::string_view file) {
    if (file.size() != sizeof weights) return false;
    std::memcpy(&weights, file.data(), sizeof weights);
    return true;
}

int Accumulator::correction(const Position& position, int point_count) {
    Bitboard changed = position.pieces(White) ^ last_.pieces(White);
    for (PieceType type : {Pawn, Knight, Bishop, Rook, Queen, King})
        changed |= position.pieces(type) ^ last_.pieces(type);
    follow(position, White, changed);
    follow(position, Black, changed);
    last_ = position;

    const Color us = position.side_to_move();
    const int stage = stage_of(position.occupied());
    const auto value = [&](Output output) -> std::int64_t {
        return weights.output_bias[stage][output] * kHiddenOne +
               weighted_sum(hidden_[us], weights.outputs[stage][output][0]) +
               weighted_sum(hidden_[~us], weights.outputs[stage][output][1]);
    };
    const int lead = std::clamp(point_count, -kScaledLead, kScaledLead);
    return int((value(Offset) * kOffsetUnit + value(Factor) * lead / kFactorDivisor) /
               (kHiddenOne * kOutputOne));
}

// Brings one side's layer up to date. If its king has changed wings, every man has a new row.
void Accumulator::follow(const Position& position, Color side, Bitboard changed) {
    const int view = view_of(side, position.king(side));
    const bool afresh = view != views_[side];
    const auto row = [&](Piece piece, Square square) {
        return piece == NoPiece ? kNoMan : weights.rows[row_of(side, view, piece, square)];
    };
    alignas(64) int16_t sums[kHidden];
    std::memcpy(sums, afresh ? weights.hidden_bias : hidden_[side], sizeof sums);
    for (Square square : Squares(afresh ? position.occupied() : changed)) {
        const int16_t* const come = row(position.piece_on(square), square);
        const int16_t* const gone = afresh ? kNoMan : row(last_.piece_on(square), square);
        for (int i = 0; i < kHidden; ++i) sums[i] = int16_t(sums[i] + come[i] - gone[i]);
    }
    std::memcpy(hidden_[side], sums, sizeof sums);
    views_[side] = view;
}

}  // namespace tabiya::network
