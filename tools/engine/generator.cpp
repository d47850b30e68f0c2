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
#include <sstream>

#include "engine/native/unity.cpp"
#include "tools/engine/choice.h"

namespace tabiya {
namespace {

// The first moves of real games repeat too often to be worth a label each time.
constexpr std::size_t kFirstLabelledPly = 14;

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

// No choice is learned where a side leads by this much, nor against a move that the point count
// puts this far from the master's. Tactics decide there, which are the search's business.
constexpr int kLopsided = 500;
constexpr int kRivalry = 150;
constexpr int kLongestCaptures = 4;

bool is_written(const Position& position, Move move, std::string_view san) {
    san = san.substr(0, san.find_first_of("+#"));
    if (move.is_castling()) return san == (move.to() > move.from() ? "O-O" : "O-O-O");
    if (move.is_promotion()) {
        if (san.back() != "PNBRQ"[move.promotion()]) return false;
        san = san.substr(0, san.find_last_of("18") + 1);
    }
    if (san.size() < 2 || san.substr(san.size() - 2) != square_name(move.to())) return false;
    const PieceType type = position.type_on(move.from());
    if (type != Pawn && san[0] != "PNBRQK"[type]) return false;
    const std::string origin = square_name(move.from()) + "x";
    return san.find_first_not_of(origin, type != Pawn) >= san.size() - 2;
}

struct Game {
    int white_half_points = 1;
    std::vector<Position> positions{Position()};
    std::vector<Move> moves;  // Each is made in the position of the same index.

    explicit Game(const std::string& line) {
        std::istringstream words(line);
        words >> white_half_points;
        for (std::string san; words >> san;) {
            const Position position = positions.back();
            const MoveList legal = legal_moves(position);
            const Move* move = std::find_if(legal.begin(), legal.end(), [&](Move each) {
                return is_written(position, each, san);
            });
            if (move == legal.end()) break;
            moves.push_back(*move);
            positions.push_back(position.after(*move));
        }
    }
};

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

class ChoiceFinder {
  public:
    void write_choices_of(const Game& game) {
        std::vector<Choice> choices;
        for (std::size_t ply = kFirstLabelledPly; ply < game.moves.size(); ++ply)
            if (const Choice choice = choice_of(game.positions[ply], game.moves[ply]);
                choice.options[1].exists())
                choices.push_back(choice);
        if (!choices.empty()) choices.back().start.plies_to_next = 0;
        std::fwrite(choices.data(), sizeof(Choice), choices.size(), stdout);
    }

  private:
    struct Ending {
        Position position;
        int score;  // For the side that was to move when the captures began.
    };

    // The rivals are the captures, and then quiet moves by lot. None loses material at once.
    Choice choice_of(const Position& position, Move played) {
        Choice choice{Sample::of(position), {}};
        choice.start.plies_to_next = 1;
        if (position.in_check()) return choice;

        MoveList moves;
        moves.push_back(played);
        add_noisy_moves(position, moves);
        const int first_quiet = moves.size();
        add_quiet_moves(position, moves);
        std::shuffle(&moves[first_quiet], &moves[moves.size()], std::minstd_rand(position.key()));

        for (int index = 0, found = 0, masters_score = 0;
             index < moves.size() && found < Choice::kOptions && (found || !index); ++index) {
            const Move move = moves[index];
            if ((index && move == played) || !exchange_at_least(position, move, 0)) continue;
            const Position next = position.after(move);
            if (next.in_check()) continue;
            const auto [end, score] =
                index ? settle(next, masters_score - kRivalry, masters_score + kRivalry)
                      : settle(next, -kLopsided, kLopsided);
            if (!index) masters_score = score;
            if (std::abs(score - masters_score) >= kRivalry || std::abs(score) >= kLopsided ||
                end.in_check() || known_ending(end))
                continue;
            const int count = end.side_to_move() == next.side_to_move() ? score : -score;
            if (const std::optional<Option> option = Option::of(position, move, end, count))
                choice.options[found++] = *option;
        }
        return choice;
    }

    // Plays out the captures that pay.
    Ending settle(const Position& position, int alpha, int beta, int plies = kLongestCaptures) {
        Ending best{position, evaluator_->evaluate(position)};
        if (best.score >= beta || plies == 0) return best;
        MoveList captures;
        add_noisy_moves(position, captures);
        for (Move move : captures) {
            if (best.score >= beta || !exchange_at_least(position, move, 1)) continue;
            const Ending reply =
                settle(position.after(move), -beta, -std::max(alpha, best.score), plies - 1);
            if (-reply.score > best.score) best = {reply.position, -reply.score};
        }
        return best;
    }

    std::unique_ptr<Evaluator> evaluator_ = std::make_unique<Evaluator>();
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
