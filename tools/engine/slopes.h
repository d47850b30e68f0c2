// The network of engine/native/eval/network.h in reals: what it says of a lesson, and the slope of
// its error by each weight.
#pragma once

#include <array>
#include <cmath>

#include "tools/engine/choice.h"

namespace tabiya::network {

// A lead of this many centipawns makes a win e times as likely as a loss.
constexpr float kScoreScale = 170;
// And a move that is better by this many is e times as likely to be the master's.
constexpr float kChoiceScale = 36;
// What a choice's surprise counts for, against the squared error in a position's share of the
// point.
constexpr float kChoiceWeight = 0.009f;
// No weight reaches 1, and a liking may be worth this many times `kChoiceScale`.
constexpr float kLikingUnit = 3;

struct Reals : Parameters<float> {
    float likings[Option::kSorts];  // By `Option::sort`. The engine has no use for them.
};

// A position, and what its side to move went on to score.
struct Lesson {
    Sample sample;
    float share_of_point;
};

inline float expected(float centipawns) { return 1 / (1 + std::exp(-centipawns / kScoreScale)); }

// Hidden units, as many as the widest processors take at once.
using Lanes = float __attribute__((vector_size(64)));
constexpr int kLanes = sizeof(Lanes) / sizeof(float);
using Layer = std::array<Lanes, kHidden / kLanes>;
using Layers = std::array<Layer, 2>;  // By colour.

inline Layer& layer(float* row) { return *reinterpret_cast<Layer*>(row); }
inline const Layer& layer(const float* row) { return *reinterpret_cast<const Layer*>(row); }

// Unrolled, so that the sums stay in registers from one row to the next.
inline void add(Layer& sums, const Layer& row, float times = 1) {
#pragma GCC unroll 32
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += row[i] * times;
}

// From the men to the hidden layers.
class Sight {
  public:
    explicit Sight(const Sample& sample) {
        sample.for_each_man([&](Piece piece, Square square) {
            if (type_of(piece) == King) views_[color_of(piece)] = view_of(color_of(piece), square);
            men_[count_++] = {piece, square};
        });
    }

    Layers layers(const Reals& weights) const {
        Layers layers;
        for (Color side : {White, Black}) {
            Layer sums = layer(weights.hidden_bias);
            for (int man = 0; man < count_; ++man) add(sums, layer(weights.rows[row(side, man)]));
            layers[side] = sums;
        }
        return layers;
    }

    void blame(const Layers& hidden, Reals& slopes) const {
        for (Color side : {White, Black}) {
            const Layer part = hidden[side];
            add(layer(slopes.hidden_bias), part);
            for (int man = 0; man < count_; ++man) add(layer(slopes.rows[row(side, man)]), part);
        }
    }

    // Visits each row that an option adds or takes away, with 1 or -1.
    void for_each_change(const Option& option, Color side, auto visit) const {
        for (const Change change : option.changes)
            if (change.piece != NoPiece)
                visit(row_of(side, views_[side], Piece(change.piece), change.square),
                      change.has_come ? 1.f : -1.f);
    }

  private:
    int row(Color side, int man) const {
        return row_of(side, views_[side], men_[man].first, men_[man].second);
    }

    std::pair<Piece, Square> men_[32];
    int count_ = 0, views_[2] = {};
};

// From the hidden layers to a score.
struct Judgement {
    Layers active;  // The layers; `score` clips them.
    Color side_to_move;
    int stage, point_count;

    // In centipawns, for the side to move.
    float score(const Reals& weights) {
        Lanes sums{};
        for (Color side : {White, Black})
            for (std::size_t i = 0; i < active[side].size(); ++i) {
                Lanes& unit = active[side][i];
                unit = unit < 0 ? 0 : unit;
                unit = unit > 1 ? 1 : unit;
                sums += unit * unit * worth(weights, side, i);
            }
        float score = point_count;
        for (int lane = 0; lane < kLanes; ++lane) score += sums[lane];
        for (Output output : {Offset, Factor})
            score += weights.output_bias[stage][output] * unit_of(output);
        return score;
    }

    // Adds the slopes of the outputs' weights, and returns those of one side's layer.
    Layer blame(float slope, Color side, const Reals& weights, Reals& slopes) const {
        Layer hidden;
        for (std::size_t i = 0; i < hidden.size(); ++i) {
            const Lanes unit = active[side][i], part = unit * slope;
            for (Output output : {Offset, Factor})
                layer(slopes.outputs[stage][output][side != side_to_move])[i] +=
                    part * unit * unit_of(output);
            hidden[i] = unit < 1 ? 2 * part * worth(weights, side, i) : 0;
        }
        if (side == side_to_move)
            for (Output output : {Offset, Factor})
                slopes.output_bias[stage][output] += slope * unit_of(output);
        return hidden;
    }

  private:
    float unit_of(Output output) const {
        const int lead = std::clamp(point_count, -kScaledLead, kScaledLead);
        return output == Offset ? kOffsetUnit : float(lead) / kFactorDivisor;
    }

    Lanes worth(const Reals& weights, Color side, std::size_t i) const {
        const auto& outputs = weights.outputs[stage];
        return layer(outputs[Offset][side != side_to_move])[i] * unit_of(Offset) +
               layer(outputs[Factor][side != side_to_move])[i] * unit_of(Factor);
    }
};

// The squared error in the share of the point. Its slopes are added to any that are given.
[[gnu::flatten]] inline float error_in(const Lesson& lesson, const Reals& weights, Reals* slopes) {
    const Sample& sample = lesson.sample;
    const Sight sight(sample);
    Judgement judgement{sight.layers(weights), Color(sample.side_to_move),
                        stage_of(popcount(sample.occupied)), sample.point_count};
    const float share = expected(judgement.score(weights)), error = share - lesson.share_of_point;
    if (slopes) {
        const float slope = error * share * (1 - share) / kScoreScale;
        sight.blame({judgement.blame(slope, White, weights, *slopes),
                     judgement.blame(slope, Black, weights, *slopes)},
                    *slopes);
    }
    return error * error;
}

// The surprise at the master's move: minus the logarithm of its chance. Slopes are added likewise.
[[gnu::flatten]] inline float error_in(const Choice& choice, const Reals& weights, Reals* slopes) {
    const Sight sight(choice.start);
    const Layers start = sight.layers(weights);
    Judgement judgements[Choice::kOptions];
    float odds[Choice::kOptions], per_centipawn[Choice::kOptions], all_odds = 0;
    int count = 0;
    for (; count < Choice::kOptions && choice.options[count].exists(); ++count) {
        const Option& option = choice.options[count];
        Judgement& judgement = judgements[count];
        int men = popcount(choice.start.occupied);
        for (Color side : {White, Black}) {
            Layer sums = start[side];
            sight.for_each_change(option, side, [&](int row, float times) {
                add(sums, layer(weights.rows[row]), times);
                if (side == White) men += int(times);
            });
            judgement.active[side] = sums;
        }
        judgement.side_to_move = Color(option.side_to_move);
        judgement.stage = stage_of(men);
        judgement.point_count = option.point_count;
        per_centipawn[count] =
            (option.side_to_move == choice.start.side_to_move ? 1 : -1) / kChoiceScale;
        all_odds += odds[count] = std::exp(judgement.score(weights) * per_centipawn[count] +
                                           weights.likings[option.sort] * kLikingUnit);
    }
    if (slopes) {
        Layers hidden{};
        for (int index = 0; index < count; ++index) {
            const Option& option = choice.options[index];
            const float slope = (odds[index] / all_odds - (index == 0)) * kChoiceWeight;
            slopes->likings[option.sort] += slope * kLikingUnit;
            for (Color side : {White, Black}) {
                const Layer part =
                    judgements[index].blame(slope * per_centipawn[index], side, weights, *slopes);
                add(hidden[side], part);
                sight.for_each_change(option, side, [&](int row, float times) {
                    add(layer(slopes->rows[row]), part, times);
                });
            }
        }
        sight.blame(hidden, *slopes);
    }
    return -std::log(odds[0] / all_odds);
}

}  // namespace tabiya::network
