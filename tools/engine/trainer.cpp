// Trains the network of engine/native/eval/network.h. tools/engine/train.py builds and runs this.
//
//   trainer EPOCHS SEED CHECKPOINT NETWORK SAMPLES...
//
// The checkpoint is written after each epoch, and a run goes on from one that is there.
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <vector>

#include "engine/native/eval/network.h"
#include "tools/engine/sample.h"

namespace tabiya::network {
namespace {

// A lead of this many centipawns makes a win e times as likely as a loss.
constexpr float kScoreScale = 170;

// A position is taught the scores that followed it in its game, and at last the result. Each ply
// further on counts this much less. The search is short, so the game has to do the looking ahead.
constexpr float kForesight = 0.8f;

// The first so many samples of each file are kept out, to show whether the rest are learned by
// heart.
constexpr std::size_t kKeptOutShare = 100;

// Adam, with weight decay. The rate rises for the first batches, and then falls evenly.
constexpr std::size_t kBatch = 4096;
constexpr float kRate = 0.004f, kDecay = 0.3f;
constexpr float kMomentum = 0.9f, kSmoothing = 0.999f, kEpsilon = 1e-3f;
constexpr float kWarmBatches = 200;
constexpr float kGreatestWeight = 0.99f;

using Reals = Parameters<float>;
constexpr std::size_t kNumbers = sizeof(Reals) / sizeof(float);

float* numbers_of(Reals& reals) { return reinterpret_cast<float*>(&reals); }
float expected(float centipawns) { return 1 / (1 + std::exp(-centipawns / kScoreScale)); }

struct Lesson {
    Sample sample;
    float share_of_point;  // For the side to move.
};

std::vector<Lesson> lessons_in(const char* path) {
    std::vector<Lesson> lessons;
    std::ifstream file(path, std::ios::binary);
    for (Sample sample; file.read(reinterpret_cast<char*>(&sample), sizeof sample);)
        lessons.push_back({sample, 0});
    // A generator that was stopped leaves half a game.
    while (!lessons.empty() && lessons.back().sample.plies_to_next) lessons.pop_back();

    float next = 0;
    for (auto lesson = lessons.rbegin(); lesson != lessons.rend(); ++lesson) {
        const int plies = lesson->sample.plies_to_next;
        const float later = !plies ? lesson->sample.half_points / 2.f : plies % 2 ? 1 - next : next;
        const float own = expected(lesson->sample.score);
        next = lesson->share_of_point =
            own + (later - own) * std::pow(kForesight, float(std::max(plies, 1)));
    }
    return lessons;
}

// One position on its way through the network.
class Pass {
  public:
    Pass(const Reals& weights, const Sample& sample)
        : weights_(weights), stage_(stage_of(sample.occupied)) {
        find_rows(sample);
        for (int side = 0; side < 2; ++side) {
            alignas(64) float sums[kHidden];
            std::copy_n(weights.hidden_bias, kHidden, sums);
            for (int man = 0; man < men_; ++man) add(sums, weights.rows[rows_[side][man]]);
            for (int i = 0; i < kHidden; ++i) active_[side][i] = std::clamp(sums[i], 0.f, 1.f);
        }
        units_[Offset] = kOffsetUnit;
        units_[Factor] =
            float(std::clamp<int>(sample.point_count, -kScaledLead, kScaledLead)) / kFactorDivisor;
        share_ = expected(sample.point_count + centipawns(Offset) + centipawns(Factor));
    }

    float share_of_point() const { return share_; }

    // Adds the slopes of its squared error.
    void blame(float truth, Reals& slopes) const {
        const float slope = (share_ - truth) * share_ * (1 - share_) / kScoreScale;
        for (Output output : {Offset, Factor})
            slopes.output_bias[stage_][output] += slope * units_[output];
        for (int side = 0; side < 2; ++side) {
            alignas(64) float hidden[kHidden] = {};
            for (Output output : {Offset, Factor}) {
                for (int i = 0; i < kHidden; ++i) {
                    const float active = active_[side][i], part = slope * units_[output] * active;
                    slopes.outputs[stage_][output][side][i] += part * active;
                    hidden[i] +=
                        (active < 1) * 2 * part * weights_.outputs[stage_][output][side][i];
                }
            }
            add(slopes.hidden_bias, hidden);
            for (int man = 0; man < men_; ++man) add(slopes.rows[rows_[side][man]], hidden);
        }
    }

  private:
    // Unrolled, so that the sums stay in registers from one row to the next.
    static void add(float* sums, const float* row) {
#pragma GCC unroll 128
        for (int i = 0; i < kHidden; ++i) sums[i] += row[i];
    }

    void find_rows(const Sample& sample) {
        int views[2] = {};
        sample.for_each_man([&](Piece piece, Square square) {
            if (type_of(piece) == King) views[color_of(piece)] = view_of(color_of(piece), square);
        });
        sample.for_each_man([&](Piece piece, Square square) {
            for (Color side : {White, Black})
                rows_[side ^ sample.side_to_move][men_] = row_of(side, views[side], piece, square);
            ++men_;
        });
    }

    float centipawns(Output output) const {
        float sum = weights_.output_bias[stage_][output];
        for (int side = 0; side < 2; ++side)
            for (int i = 0; i < kHidden; ++i)
                sum +=
                    active_[side][i] * active_[side][i] * weights_.outputs[stage_][output][side][i];
        return sum * units_[output];
    }

    const Reals& weights_;
    const int stage_;
    int men_ = 0;
    int rows_[2][32];  // The side to move first, as in `active_`.
    alignas(64) float active_[2][kHidden];
    float units_[2], share_;
};

// All that a checkpoint holds.
struct Training {
    Reals weights{}, momenta{}, spreads{}, slopes{};
    int epochs_done = 0;
    std::size_t batches_done = 0;

    explicit Training(unsigned seed) {
        std::mt19937 lots(seed);
        std::normal_distribution<float> small(0, 0.04f);
        std::generate_n(numbers_of(weights), kNumbers, [&] { return small(lots); });
        std::fill_n(weights.hidden_bias, kHidden, 0.25f);
        // The stages start alike, so that a hidden unit comes to mean the same in each.
        for (auto& stage : weights.outputs) std::copy_n(**weights.outputs[0], 4 * kHidden, **stage);
    }

    void learn(const Lesson* batch, std::size_t batches_in_all) {
        for (const Lesson* lesson = batch; lesson != batch + kBatch; ++lesson)
            Pass(weights, lesson->sample).blame(lesson->share_of_point, slopes);

        const auto done = float(++batches_done);
        const float rate = kRate * std::min(1.f, done / kWarmBatches) * (1 - done / batches_in_all);
        const float unbiased = 1 / (1 - std::pow(kSmoothing, done));
        for (std::size_t i = 0; i < kNumbers; ++i) {
            float &weight = numbers_of(weights)[i], &slope = numbers_of(slopes)[i];
            float &momentum = numbers_of(momenta)[i], &spread = numbers_of(spreads)[i];
            momentum = kMomentum * momentum + (1 - kMomentum) * slope;
            spread = kSmoothing * spread + (1 - kSmoothing) * slope * slope;
            const float step =
                momentum / (std::sqrt(spread * unbiased) + kEpsilon) + kDecay * weight;
            weight = std::min(std::max(weight - rate * step, -kGreatestWeight), kGreatestWeight);
            slope = 0;
        }
    }
};

// As a share of the point count's.
double squared_error(const Reals& weights, const Lesson* first, std::size_t count) {
    double ours = 0, bare = 0;
    for (const Lesson* lesson = first; lesson != first + count; ++lesson) {
        const float truth = lesson->share_of_point;
        ours += std::pow(Pass(weights, lesson->sample).share_of_point() - truth, 2);
        bare += std::pow(expected(lesson->sample.point_count) - truth, 2);
    }
    return ours / bare;
}

std::vector<std::int16_t> in_whole_numbers(Reals& weights) {
    std::vector<std::int16_t> whole(sizeof(Parameters<std::int16_t>) / sizeof(std::int16_t));
    for (std::size_t i = 0; i < std::min(kNumbers, whole.size()); ++i) {
        const float* const weight = numbers_of(weights) + i;
        const int one = weight < ***weights.outputs ? kHiddenOne : kOutputOne;
        whole[i] = std::int16_t(std::lround(*weight * one));
    }
    return whole;
}

void write(const std::string& path, const void* bytes, std::size_t size) {
    std::ofstream(path + ".new", std::ios::binary).write(static_cast<const char*>(bytes), size);
    std::filesystem::rename(path + ".new", path);
}

}  // namespace
}  // namespace tabiya::network

int main(int count, char** arguments) {
    using namespace tabiya::network;
    if (count < 6) {
        std::fputs("usage: trainer EPOCHS SEED CHECKPOINT NETWORK SAMPLES...\n", stderr);
        return 2;
    }
    const int epochs = std::stoi(arguments[1]), seed = std::stoi(arguments[2]);
    std::vector<Lesson> taught, kept_out;
    for (int file = 5; file < count; ++file) {
        const std::vector<Lesson> lessons = lessons_in(arguments[file]);
        const auto cut = lessons.begin() + lessons.size() / kKeptOutShare;
        kept_out.insert(kept_out.end(), lessons.begin(), cut);
        taught.insert(taught.end(), cut, lessons.end());
    }

    const auto training = std::make_unique<Training>(seed);
    std::ifstream(arguments[3], std::ios::binary)
        .read(reinterpret_cast<char*>(training.get()), sizeof(Training));
    std::mt19937_64 lots(seed);
    for (int epoch = 0; epoch < epochs; ++epoch) {
        std::shuffle(taught.begin(), taught.end(), lots);
        if (epoch < training->epochs_done) continue;
        for (std::size_t at = 0; at + kBatch <= taught.size(); at += kBatch)
            training->learn(&taught[at], taught.size() / kBatch * epochs);
        ++training->epochs_done;
        write(arguments[3], training.get(), sizeof(Training));
        std::printf("epoch %d: squared error %.4f of the point count's, and %.4f when kept out\n",
                    epoch + 1, squared_error(training->weights, taught.data(), kept_out.size()),
                    squared_error(training->weights, kept_out.data(), kept_out.size()));
        std::fflush(stdout);
    }
    const std::vector<std::int16_t> whole = in_whole_numbers(training->weights);
    write(arguments[4], whole.data(), whole.size() * sizeof whole[0]);
}
