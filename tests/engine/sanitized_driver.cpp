// Exercises the engine from C++, for a build with sanitizers and assertions. It also checks what
// Python cannot reach: that the fast twins inside the engine agree with the plain ones.
#include <cstdio>
#include <fstream>
#include <random>

#include "engine/native/unity.cpp"

using namespace tabiya;

namespace {

bool has_network = false;

void check_moves(const Position& position) {
    const MoveList legal = legal_moves(position);
    assert(legal.size() == count_legal_moves(position));

    // The table can hand the search any move from any position.
    int allowed = 0;
    for (Square from : Squares(position.occupied()))
        for (Square to = 0; to < 64; ++to)
            for (int kind : {0, 1, 2, 4, 5, 6, 7})
                allowed += position.allows(Move(from, to, Move::Kind(kind)));
    assert(allowed == legal.size());

    MoveList noisy, quiet, checks;
    add_noisy_moves(position, noisy);
    add_quiet_moves(position, quiet);
    add_quiet_checks(position, checks);
    assert(noisy.size() + quiet.size() == legal.size());
    for (Move move : legal) {
        assert(position.allows(move));
        assert((is_noisy(position, move) ? noisy : quiet).contains(move));
        assert(checks.contains(move) ==
               (quiet.contains(move) && move.is_normal() && position.after(move).in_check()));
        const int gain = exchange_gain(position, move);
        assert(exchange_at_least(position, move, gain));
        assert(!exchange_at_least(position, move, gain + 1));
    }
}

int check_random_game(Position position, Evaluator& evaluator, std::mt19937& random) {
    int plies = 0;
    for (; plies < 150 && count_legal_moves(position); ++plies) {
        check_moves(position);
        const auto fresh_evaluator = std::make_unique<Evaluator>();
        assert(evaluator.evaluate(position) == fresh_evaluator->evaluate(position));
        assert(has_network || evaluator.evaluate(position) == point_count(position).total);
        const Position fresh(position.fen());
        assert(fresh.key() == position.key() && fresh.pawn_key() == position.pawn_key());
        const MoveList legal = legal_moves(position);
        position.play(legal[random() % legal.size()]);
    }
    return plies;
}

std::uint64_t check_search(Engine& engine, const Position& position) {
    const MoveList legal = legal_moves(position);
    Job job{position, {}, {legal.begin(), legal.end()}, 2, {}};
    job.limits.nodes = 60'000;
    engine.start(job, true);
    engine.favour({{*legal.begin(), 50}});
    std::optional<Report> result;
    while (!result) result = engine.wait(1).result;
    assert(legal.contains(result->lines[0].moves[0]));
    return result->nodes;
}

}  // namespace

// Takes the network's file, which may be empty, and then FENs.
int main(int count, char** fens) {
    std::ifstream file(fens[1], std::ios::binary);
    has_network = network::load(std::string(std::istreambuf_iterator<char>(file), {}));
    Engine engine(1, 2);
    const auto evaluator = std::make_unique<Evaluator>();
    std::mt19937 random;
    for (int index = 2; index < count; ++index) {
        const Position position(fens[index]);
        int plies = 0;
        for (int game = 0; game < 3; ++game)
            plies += check_random_game(position, *evaluator, random);
        std::printf("%d %llu\n", plies, (unsigned long long)check_search(engine, position));
    }
}
