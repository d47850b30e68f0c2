// Trains the network of engine/native/eval/network.h. tools/engine/train.py builds and runs this.
//
//   trainer EPOCHS SEED CHECKPOINT NETWORK FILES...
//
// A file holds `Choice`s if its name ends in ".choices", and otherwise `Sample`s. The checkpoint is
// written after each epoch, and a run goes on from one that is there.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <span>
#include <vector>

#include "engine/native/prefetch.h"
#include "tools/engine/slopes.h"

namespace tabiya::network {
namespace {

// A position is taught the scores that followed it in its game, and at last the result. Each ply
// further on counts this much less. The search is short, so the game has to do the looking ahead.
constexpr float kForesight = 0.92f;

// One part in so many of each file is kept out, to show whether the rest is learned by
// heart.
constexpr std::size_t kKeptOutShare = 100;

// Adam, with weight decay. The rate rises for the first batches, and then falls evenly.
constexpr std::size_t kBatch = 4096;
constexpr float kRate = 0.004f, kDecay = 0.1f;
constexpr float kMomentum = 0.9f, kSmoothing = 0.999f, kEpsilon = 1e-3f;
constexpr float kWarmBatches = 200;
constexpr float kGreatestWeight = 0.99f;

constexpr std::size_t kNumbers = sizeof(Reals) / sizeof(float);

float* numbers_of(Reals& reals) { return reinterpret_cast<float*>(&reals); }

template <typename Record>
std::vector<Record> records_in(const std::filesystem::path& path) {
    std::vector<Record> records(std::filesystem::file_size(path) / sizeof(Record));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(records.data()), records.size() * sizeof(Record));
    return records;
}

std::vector<Lesson> lessons_in(const std::filesystem::path& path) {
    std::vector<Lesson> lessons;
    for (const Sample& sample : records_in<Sample>(path)) lessons.push_back({sample, 0});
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

// The lessons, or the choices.
template <typename Record>
class Course {
  public:
    void add(std::vector<Record> file) {
        const std::vector<Record>& records = files_.emplace_back(std::move(file));
        for (std::size_t index = 0; index < records.size(); ++index)
            (index < records.size() / kKeptOutShare ? kept_out_ : taught_)
                .push_back(&records[index]);
    }

    std::size_t size() const { return taught_.size(); }
    void shuffle(std::mt19937_64& lots) { std::shuffle(taught_.begin(), taught_.end(), lots); }

    // Adds the slopes of one of so many equal parts.
    void teach(std::size_t part, std::size_t parts, const Reals& weights, Reals& slopes) const {
        for (std::size_t at = size() * part / parts; at < size() * (part + 1) / parts; ++at) {
            const auto* const soon = reinterpret_cast<const char*>(taught_[(at + 2) % size()]);
            for (std::size_t byte = 0; byte < sizeof(Record); byte += 32) prefetch(soon + byte);
            error_in(*taught_[at], weights, &slopes);
        }
    }

    void report(const char* name, const Reals& weights) const {
        const auto share_left = [&](std::span<const Record* const> records) {
            static const Reals none{};
            double ours = 0, bare = 0;
            for (const Record* record : records.first(kept_out_.size())) {
                ours += error_in(*record, weights, nullptr);
                bare += error_in(*record, none, nullptr);
            }
            return ours / bare;
        };
        if (!kept_out_.empty())
            std::printf("  %s: %.4f of the point count's error, and %.4f when kept out\n", name,
                        share_left(taught_), share_left(kept_out_));
    }

  private:
    std::vector<std::vector<Record>> files_;
    std::vector<const Record*> taught_, kept_out_;
};

// All that a checkpoint holds.
struct Training {
    Reals weights{}, momenta{}, spreads{}, slopes{};
    int epochs_done = 0;
    std::size_t batches_done = 0;

    explicit Training(unsigned seed) {
        std::mt19937 lots(seed);
        std::normal_distribution<float> small(0, 0.04f);
        std::generate(numbers_of(weights), *weights.output_bias, [&] { return small(lots); });
        std::fill_n(weights.hidden_bias, kHidden, 0.25f);
        // The stages start alike, so that a hidden unit comes to mean the same in each.
        for (auto& stage : weights.outputs) std::copy_n(**weights.outputs[0], 4 * kHidden, **stage);
    }

    void step(std::size_t batches_in_all) {
        const auto done = float(++batches_done);
        const float rate = kRate * std::min(1.f, done / kWarmBatches) * (1 - done / batches_in_all);
        const float unbiased = 1 / (1 - std::pow(kSmoothing, done));
        for (std::size_t i = 0; i < kNumbers; ++i) {
            float &weight = numbers_of(weights)[i], &slope = numbers_of(slopes)[i];
            float &momentum = numbers_of(momenta)[i], &spread = numbers_of(spreads)[i];
            momentum = kMomentum * momentum + (1 - kMomentum) * slope;
            spread = kSmoothing * spread + (1 - kSmoothing) * slope * slope;
            const float pull =
                momentum / (std::sqrt(spread * unbiased) + kEpsilon) + kDecay * weight;
            weight = std::min(std::max(weight - rate * pull, -kGreatestWeight), kGreatestWeight);
            slope = 0;
        }
    }
};

std::vector<std::int16_t> in_whole_numbers(Reals& weights) {
    std::vector<std::int16_t> whole(sizeof(Parameters<std::int16_t>) / sizeof(std::int16_t));
    for (std::size_t i = 0; numbers_of(weights) + i != std::end(weights.output_bias[kStages - 1]);
         ++i) {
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
        std::fputs("usage: trainer EPOCHS SEED CHECKPOINT NETWORK FILES...\n", stderr);
        return 2;
    }
    const int epochs = std::stoi(arguments[1]), seed = std::stoi(arguments[2]);
    Course<Lesson> lessons;
    Course<tabiya::Choice> choices;
    for (const std::filesystem::path path : std::span(arguments + 5, arguments + count))
        path.extension() == ".choices" ? choices.add(records_in<tabiya::Choice>(path))
                                       : lessons.add(lessons_in(path));
    const std::size_t batches = (lessons.size() + choices.size()) / kBatch;

    const auto training = std::make_unique<Training>(seed);
    std::ifstream(arguments[3], std::ios::binary)
        .read(reinterpret_cast<char*>(training.get()), sizeof(Training));
    std::mt19937_64 lots(seed);
    for (int epoch = 0; epoch < epochs; ++epoch) {
        lessons.shuffle(lots);
        choices.shuffle(lots);
        if (epoch < training->epochs_done) continue;
        for (std::size_t batch = 0; batch < batches; ++batch) {
            lessons.teach(batch, batches, training->weights, training->slopes);
            choices.teach(batch, batches, training->weights, training->slopes);
            training->step(batches * epochs);
        }
        ++training->epochs_done;
        write(arguments[3], training.get(), sizeof(Training));
        std::printf("epoch %d\n", epoch + 1);
        lessons.report("positions", training->weights);
        choices.report("choices", training->weights);
        std::fflush(stdout);
    }
    const std::vector<std::int16_t> whole = in_whole_numbers(training->weights);
    write(arguments[4], whole.data(), whole.size() * sizeof whole[0]);
}
