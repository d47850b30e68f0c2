// Labels positions with the engine's own scores. tools/engine/samples.py builds and runs this.
//
//   generator NETWORK              the quiet positions of real games, with the static score
//   generator NETWORK NODES SEED   those of games of self-play, one from the opening of each
//   generator                      the `Choice`s of real games, for which no network is needed
//
// It reads lines of "half_points san san ...", and writes `Sample`s in the order of play. With an
// empty file for a network, the point count plays alone.
#include <cstdio>
#include <fstream>
#include <iostream>
#include <random>

#include "engine/native/unity.cpp"
#include "tools/engine/choice_finder.h"
#include "tools/engine/game.h"

namespace tabiya {
namespace {

// Self-play leaves the real game between these plies, with up to this many random moves, so that
// the samples also show what masters avoid.
constexpr std::size_t kEarliestDeparture = 4;
constexpr std::size_t kLatestDeparture = 40;
constexpr int kRandomPlies = 3;

// It is given up at this score, and drawn after this many level plies.
constexpr int kResignScore = 1200;
constexpr int kLevelScore = 10;
constexpr int kLevelPlies = 12;
constexpr int kShortestDraw = 40;
constexpr int kLongestGame = 200;

// No iteration starts after the given nodes, and none runs on past this many times as many.
constexpr int kNodeOverrun = 8;

// A position whose worth an evaluation can be asked for.
bool is_quiet(const Position& position, Move move) {
    return !position.in_check() && !is_noisy(position, move) && !known_ending(position);
}

class Generator {
  public:
    Generator(int nodes, unsigned seed) : nodes_(nodes), lots_(seed) {}

    // The masters' moves do the looking ahead. A search that is short enough for millions of
    // positions foretells their results worse than no search does.
    void label_real_game(const Game& game) {
        for (std::size_t ply = kFirstLabelledPly; ply < game.moves.size(); ++ply)
            if (const Position& position = game.positions[ply]; is_quiet(position, game.moves[ply]))
                keep(position, evaluator_->evaluate(position), ply);
        write(game.white_half_points);
    }

    void play_from(const Game& game) {
        const std::size_t ply =
            kEarliestDeparture + lots_() % (kLatestDeparture - kEarliestDeparture);
        if (ply < game.moves.size()) write(play_on(stray_from(game.positions[ply])));
    }

  private:
    Position stray_from(Position position) {
        for (int left = lots_() % (kRandomPlies + 1); left > 0; --left)
            if (const MoveList moves = legal_moves(position); !moves.empty())
                position.play(moves[lots_() % moves.size()]);
        return position;
    }

    // Returns White's half points.
    int play_on(Position position) {
        std::vector<Key> keys;
        for (int ply = 0, level = 0; ply < kLongestGame; ++ply) {
            const bool white = position.side_to_move() == White;
            if (count_legal_moves(position) == 0) return position.in_check() ? 2 * !white : 1;

            const Line best = search(position, keys);
            if (is_quiet(position, best.moves[0]) && !is_mate(best.score))
                keep(position, best.score, ply);
            if (std::abs(best.score) >= kResignScore) return 2 * ((best.score > 0) == white);
            level = std::abs(best.score) <= kLevelScore ? level + 1 : 0;
            if (level >= kLevelPlies && ply >= kShortestDraw) break;

            keys.push_back(position.key());
            position.play(best.moves[0]);
            if (position.halfmove_clock() == 0) keys.clear();
            if (std::count(keys.begin(), keys.end(), position.key()) == 2) break;
        }
        return 1;
    }

    Line search(const Position& position, const std::vector<Key>& keys) {
        const MoveList moves = legal_moves(position);
        Job job{position, keys, {moves.begin(), moves.end()}, 1, {}};
        job.limits.nodes = nodes_ * kNodeOverrun;
        shared_.begin(std::move(job));
        const auto stop_in_time = [&](const Report& report) {
            if (report.nodes >= nodes_) shared_.stop = true;
        };
        return worker_->run(stop_in_time).lines[0];
    }

    void keep(const Position& position, int score, int ply) {
        if (!samples_.empty()) samples_.back().plies_to_next = ply - last_ply_;
        last_ply_ = ply;
        Sample& sample = samples_.emplace_back(Sample::of(position));
        sample.score = score;
        sample.point_count = point_count(position).total;
    }

    void write(int white_half_points) {
        for (Sample& sample : samples_)
            sample.half_points =
                sample.side_to_move == White ? white_half_points : 2 - white_half_points;
        std::fwrite(samples_.data(), sizeof(Sample), samples_.size(), stdout);
        samples_.clear();
    }

    const std::uint64_t nodes_;
    std::mt19937 lots_;
    Shared shared_{1};
    std::unique_ptr<Worker> worker_ = std::make_unique<Worker>(shared_, true);
    std::unique_ptr<Evaluator> evaluator_ = std::make_unique<Evaluator>();
    std::vector<Sample> samples_;  // Of the game in hand.
    int last_ply_ = 0;             // Of the last of them.
};

}  // namespace
}  // namespace tabiya

int main(int count, char** arguments) {
    using namespace tabiya;
    std::ios::sync_with_stdio(false);
    if (count == 1) {
        ChoiceFinder finder;
        for (std::string line; std::getline(std::cin, line);) finder.write_choices_of(Game(line));
        return 0;
    }
    if (count != 2 && count != 4) {
        std::cerr << "usage: generator [NETWORK [NODES SEED]]\n";
        return 2;
    }
    std::ifstream file(arguments[1], std::ios::binary);
    const std::string weights(std::istreambuf_iterator<char>(file), {});
    if (!weights.empty() && !network::load(weights)) {
        std::cerr << arguments[1] << " is not a network of this shape\n";
        return 1;
    }
    const bool plays = count == 4;
    Generator generator(plays ? std::stoi(arguments[2]) : 0, plays ? std::stoul(arguments[3]) : 0);
    for (std::string line; std::getline(std::cin, line);)
        plays ? generator.play_from(Game(line)) : generator.label_real_game(Game(line));
}
