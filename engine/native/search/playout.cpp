#include "engine/native/search/playout.h"

#include <random>

#include "engine/native/movegen.h"
#include "engine/native/search/worker.h"

namespace tabiya {

std::vector<Move> play_out(Position position, Playout playout) {
    constexpr std::size_t kHashMegabytes = 1;
    const auto shared = std::make_unique<Shared>(kHashMegabytes);
    const auto worker = std::make_unique<Worker>(*shared, true);
    std::mt19937_64 lots(playout.seed);
    const auto steering_of = [&](Move move) -> int& {
        const int piece =
            int(position.side_to_move()) * kPieceTypes + position.type_on(move.from());
        return playout.steering[piece * 64 + move.to()];
    };

    std::vector<Move> played;
    std::vector<Key> keys;
    while (int(played.size()) < playout.plies) {
        Job job{position, keys, {}, 1, {}};
        job.limits.nodes = playout.nodes;
        for (Move move : legal_moves(position)) {
            job.root_moves.push_back(move);
            job.bonuses.push_back({move, int(lots() % (playout.spread + 1)) + steering_of(move)});
        }
        if (job.root_moves.empty()) break;
        shared->begin(std::move(job));
        const Move move = worker->run({}).lines[0].moves[0];
        steering_of(move) = 0;
        played.push_back(move);
        keys.push_back(position.key());
        position.play(move);
    }
    return played;
}

}  // namespace tabiya
