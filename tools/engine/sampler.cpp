// The tuner's inner loops. tools/engine/samples.py builds and runs this.
//
//   sampler games             "result san san ..."  ->  "fen,result," for some quiet positions
//   sampler play NODES        "fen"  ->  "fen,result,score" for the quiet positions of a game
//   sampler trace ROWS TERMS  "fen"  ->  the evaluation's entries, as two files of 16-bit numbers
//
// Results (0, 0.5 or 1) and scores are for White.
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <sstream>

#include "engine/native/unity.cpp"

namespace tabiya {
namespace {

constexpr int kFirstSampledPly = 12;
constexpr int kPliesPerSample = 6;

// A game of self-play opens with up to this many random moves, so that the tuner also sees what
// masters avoid. It is given up at this score, and drawn after this many level plies.
constexpr int kRandomPlies = 3;
constexpr int kResignScore = 900;
constexpr int kLevelScore = 12;
constexpr int kLevelPlies = 16;
constexpr int kShortestDraw = 40;
constexpr int kLongestGame = 240;

// A position whose worth the evaluation can be asked for: nothing is about to be taken.
bool is_quiet(const Position& position, Move played) {
    if (position.in_check() || is_noisy(position, played) || known_ending(position)) return false;
    MoveList captures;
    add_noisy_moves(position, captures);
    return std::none_of(captures.begin(), captures.end(),
                        [&](Move move) { return exchange_at_least(position, move, 1); });
}

bool is_written(const Position& position, Move move, std::string san) {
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

void sample_game(const std::string& line, std::mt19937& random) {
    std::istringstream words(line);
    std::string result, san;
    words >> result;
    Position position;
    for (int ply = 0; words >> san; ++ply) {
        const MoveList moves = legal_moves(position);
        const Move* move = std::find_if(moves.begin(), moves.end(),
                                        [&](Move each) { return is_written(position, each, san); });
        if (move == moves.end()) return;
        if (ply >= kFirstSampledPly && random() % kPliesPerSample == 0 && is_quiet(position, *move))
            std::cout << position.fen() << ',' << result << ",\n";
        position.play(*move);
    }
}

class SelfPlay {
  public:
    explicit SelfPlay(int nodes) : nodes_(nodes) {}

    void play(Position position, std::mt19937& random) {
        for (int left = random() % (kRandomPlies + 1); left > 0; --left)
            if (const MoveList moves = legal_moves(position); !moves.empty())
                position.play(moves[random() % moves.size()]);
        samples_.clear();
        const double result = play_out(position);
        for (const auto& [fen, score] : samples_)
            std::cout << fen << ',' << result << ',' << score << '\n';
    }

  private:
    double play_out(Position position) {
        std::vector<Key> keys;
        for (int ply = 0, level = 0; ply < kLongestGame; ++ply) {
            const bool white = position.side_to_move() == White;
            const MoveList moves = legal_moves(position);
            if (moves.empty()) return position.in_check() ? !white : 0.5;

            Job job{position, keys, {moves.begin(), moves.end()}, 1, {}};
            job.limits.nodes = nodes_;
            shared_.begin(std::move(job));
            const Line best = worker_->run({}).lines[0];
            const int score = white ? best.score : -best.score;
            if (std::abs(score) >= kResignScore) return score > 0;
            level = std::abs(score) <= kLevelScore ? level + 1 : 0;
            if (level >= kLevelPlies && ply >= kShortestDraw) break;

            if (is_quiet(position, best.moves[0])) samples_.emplace_back(position.fen(), score);
            keys.push_back(position.key());
            position.play(best.moves[0]);
            if (position.halfmove_clock() == 0) keys.clear();
            if (std::count(keys.begin(), keys.end(), position.key()) == 2) break;
        }
        return 0.5;
    }

    int nodes_;
    Shared shared_{2};
    std::unique_ptr<Worker> worker_ = std::make_unique<Worker>(shared_, true);
    std::vector<std::pair<std::string, int>> samples_;
};

void write_numbers(std::ostream& file, std::initializer_list<int> numbers) {
    for (int number : numbers) {
        const auto narrow = std::int16_t(number);
        file.write(reinterpret_cast<const char*>(&narrow), sizeof(narrow));
    }
}

// Four sums of weights make an evaluation: White's lead in points, each side's pressure, and the
// prospects of the side that is ahead. `terms` gets (weight's index, count) for each sum, and
// `rows` the phase, the scale without the prospects, White's total and the four lengths.
void trace(const Position& position, std::ostream& rows, std::ostream& terms) {
    const PointCount count = point_count(position);
    std::map<int, int> sums[4];
    int base_scale = count.scale;
    for (const Entry& entry : count.entries) {
        if (!entry.weight) continue;
        const auto offset =
            reinterpret_cast<const char*>(entry.weight) - reinterpret_cast<const char*>(&kWeights);
        const int index = int(offset / sizeof(Pair));
        if (entry.account == Account::Points) {
            sums[0][index] += entry.color == White ? entry.count : -entry.count;
        } else if (entry.account == Account::Pressure) {
            sums[1 + entry.color][index] += entry.count;
        } else {
            sums[3][index] += entry.count;
            base_scale = kFullScale;
        }
    }
    const int total = position.side_to_move() == White ? count.total : -count.total;
    write_numbers(rows, {count.phase, base_scale, total});
    for (const auto& sum : sums) {
        int length = 0;
        for (const auto& [index, times] : sum)
            if (times && ++length) write_numbers(terms, {index, times});
        write_numbers(rows, {length});
    }
}

}  // namespace
}  // namespace tabiya

int main(int count, char** arguments) {
    using namespace tabiya;
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    const std::string command = count > 1 ? arguments[1] : "";
    std::mt19937 random;
    std::string line;

    if (command == "games") {
        while (std::getline(std::cin, line)) sample_game(line, random);
    } else if (command == "play" && count == 3) {
        SelfPlay self_play(std::stoi(arguments[2]));
        while (std::getline(std::cin, line)) self_play.play(Position(line), random);
    } else if (command == "trace" && count == 4) {
        std::ofstream rows(arguments[2], std::ios::binary), terms(arguments[3], std::ios::binary);
        while (std::getline(std::cin, line)) trace(Position(line), rows, terms);
    } else {
        std::cerr << "usage: sampler games | play NODES | trace ROWS TERMS\n";
        return 2;
    }
}
