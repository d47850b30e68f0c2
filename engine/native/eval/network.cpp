#include "engine/native/eval/network.h"

#include <cstring>

namespace tabiya::network {
namespace {

using std::int16_t;

Parameters<int16_t> weights;
alignas(64) constexpr int16_t kNoMan[kHidden] = {};

void mend(int16_t* __restrict hidden, const int16_t* const* come, const int16_t* const* gone) {
    for (int i = 0; i < kHidden; ++i)
        hidden[i] = int16_t(hidden[i] + come[0][i] + come[1][i] - gone[0][i] - gone[1][i]);
}

// Adds one hidden layer, clipped and squared, to both outputs.
void add_to_outputs(const int16_t* hidden, const int16_t* offsets, const int16_t* factors,
                    std::int64_t* outputs) {
    int offset = 0, factor = 0;
    for (int i = 0; i < kHidden; ++i) {
        const int16_t active = std::min<int16_t>(std::max<int16_t>(hidden[i], 0), kHiddenOne);
        offset += int16_t(active * offsets[i]) * active;
        factor += int16_t(active * factors[i]) * active;
    }
    outputs[Offset] += offset;
    outputs[Factor] += factor;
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
    const int stage = stage_of(popcount(position.occupied()));
    const auto& of_stage = weights.outputs[stage];
    std::int64_t outputs[2];
    for (Output output : {Offset, Factor})
        outputs[output] = weights.output_bias[stage][output] * kHiddenOne * kHiddenOne;
    add_to_outputs(hidden_[us], of_stage[Offset][0], of_stage[Factor][0], outputs);
    add_to_outputs(hidden_[~us], of_stage[Offset][1], of_stage[Factor][1], outputs);
    const int lead = std::clamp(point_count, -kScaledLead, kScaledLead);
    return int((outputs[Offset] * kOffsetUnit + outputs[Factor] * lead / kFactorDivisor) /
               (kHiddenOne * kHiddenOne * kOutputOne));
}

// Brings one side's layer up to date. If its king has changed wings, every man has a new row.
void Accumulator::follow(const Position& position, Color side, Bitboard changed) {
    const int view = view_of(side, position.king(side));
    const bool afresh = view != views_[side];
    Bitboard came = position.occupied(), went = 0;
    if (afresh) {
        std::memcpy(hidden_[side], weights.hidden_bias, sizeof hidden_[side]);
    } else {
        came &= changed;
        went = last_.occupied() & changed;
    }
    const auto take_row = [&](const Position& source, Bitboard& squares) -> const int16_t* {
        if (!squares) return kNoMan;
        const Square square = lsb(squares);
        squares &= squares - 1;
        return weights.rows[row_of(side, view, source.piece_on(square), square)];
    };
    // Two men come and two go between one move and its alternative, which is the commonest step.
    while (came | went) {
        const int16_t* const come[] = {take_row(position, came), take_row(position, came)};
        const int16_t* const gone[] = {take_row(last_, went), take_row(last_, went)};
        mend(hidden_[side], come, gone);
    }
    views_[side] = view;
}

}  // namespace tabiya::network
