// The engine as Python sees it. Positions cross as FENs that `engine/checked.py` has validated,
// and moves in UCI notation.
//
// This file is compiled once for each kind of processor, under the name `TABIYA_MODULE`.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

#include "engine/native/eval/kpk.h"
#include "engine/native/exchange.h"
#include "engine/native/processor.h"
#include "engine/native/search/engine.h"
#include "engine/native/search/playout.h"

namespace nb = nanobind;
using namespace tabiya;

// A namespace for each build, so that both can be loaded into one process.
namespace TABIYA_MODULE {

using Text = std::string;
using Texts = std::vector<Text>;
using LineTuple = std::tuple<Texts, int, std::optional<int>>;
using ReportTuple = std::tuple<std::vector<LineTuple>, int, std::uint64_t, double, int, int, bool>;
using BonusTuples = std::vector<std::pair<Text, int>>;
using FeatureTuple = std::tuple<const char*, bool, std::optional<int>, double>;

Move find_move(const Position& position, const Text& uci) {
    for (Move move : legal_moves(position))
        if (move.uci() == uci) return move;
    return Move{};
}

Move legal_move(const Position& position, const Text& uci) {
    if (const Move move = find_move(position, uci)) return move;
    throw std::invalid_argument("illegal move " + uci + " in " + position.fen());
}

// The keys along the moves from `start`, or none if those moves do not lead to `end`.
std::vector<Key> keys_before(const Position& end, Position start, const Texts& moves) {
    std::vector<Key> keys;
    for (const Text& uci : moves) {
        const Move move = find_move(start, uci);
        if (!move) return {};
        keys.push_back(start.key());
        start.play(move);
    }
    return start.key() == end.key() ? keys : std::vector<Key>{};
}

Texts to_texts(const Move* first, const Move* last) {
    Texts texts;
    for (; first != last; ++first) texts.push_back(first->uci());
    return texts;
}

ReportTuple to_tuple(const Report& report) {
    std::vector<LineTuple> lines;
    for (const auto& [moves, score] : report.lines)
        lines.emplace_back(to_texts(moves.data(), moves.data() + moves.size()), score,
                           is_mate(score) ? std::optional(moves_to_mate(score)) : std::nullopt);
    return {lines,
            report.depth,
            report.nodes,
            report.seconds,
            report.selective_depth,
            report.permille_full,
            report.counts_bonuses};
}

std::vector<Bonus> to_bonuses(const Position& position, const BonusTuples& tuples) {
    std::vector<Bonus> bonuses;
    for (const auto& [uci, centipawns] : tuples)
        bonuses.push_back({legal_move(position, uci), centipawns});
    return bonuses;
}

struct Searcher : Engine {
    using Engine::Engine;

    void start_job(const Text& fen, const Text& earlier_fen, const Texts& moves_since,
                   const Texts& root_moves, int lines, int depth, std::uint64_t nodes,
                   double seconds, double planned_seconds, bool report_iterations,
                   const BonusTuples& bonuses) {
        if (root_moves.empty()) throw std::invalid_argument("there is no move to search");
        Job job{Position(fen), {}, {}, lines, {depth, nodes, seconds, planned_seconds}};
        job.earlier_keys = keys_before(job.position, Position(earlier_fen), moves_since);
        for (const Text& uci : root_moves) job.root_moves.push_back(legal_move(job.position, uci));
        job.bonuses = to_bonuses(job.position, bonuses);
        start(std::move(job), report_iterations);
    }

    void favour_moves(const Text& fen, const BonusTuples& bonuses) {
        favour(to_bonuses(Position(fen), bonuses));
    }

    std::pair<std::vector<ReportTuple>, std::optional<ReportTuple>> news(double seconds) {
        const Progress progress = wait(seconds);
        std::vector<ReportTuple> iterations;
        for (const Report& report : progress.iterations) iterations.push_back(to_tuple(report));
        if (!progress.result) return {iterations, std::nullopt};
        return {iterations, to_tuple(*progress.result)};
    }
};

std::vector<FeatureTuple> features(const Text& fen) {
    const PointCount count = point_count(Position(fen));
    std::vector<FeatureTuple> found;
    for (const Entry& entry : count.entries)
        if (entry.account == Account::Points)
            found.emplace_back(
                kFeatureNames[int(entry.feature)], entry.color == White,
                entry.square == NoSquare ? std::nullopt : std::optional(entry.square),
                count.worth(entry.value));
    return found;
}

// The key and FEN reached by making the moves one by one, and the legal moves there.
std::tuple<Key, Text, Texts> replay(const Text& fen, const Texts& moves) {
    Position position(fen);
    for (const Text& uci : moves) position.play(legal_move(position, uci));
    const MoveList legal = legal_moves(position);
    return {position.key(), position.fen(), to_texts(legal.begin(), legal.end())};
}

Texts played_out(const Text& fen, int plies, std::uint64_t nodes, std::uint64_t seed, int spread,
                 const decltype(Playout::steering)& steering) {
    const auto moves = play_out(Position(fen), {plies, nodes, seed, spread, steering});
    return to_texts(moves.data(), moves.data() + moves.size());
}

void define(nb::module_& module) {
    const nb::call_guard<nb::gil_scoped_release> unlocked;

    // The command leaves its last objects to the operating system, which is no leak.
    nb::set_leak_warnings(false);

    module.attr("MAX_DEPTH") = kMaxDepth;
    module.attr("MATE") = kMate;
    module.def("runs_avx2", runs_avx2);
    module.def("replay", replay);
    module.def("play_out", played_out, unlocked);
    module.def("features", features);
    module.def("feature_names",
               [] { return Texts(std::begin(kFeatureNames), std::end(kFeatureNames)); });
    module.def("evaluate", [](const Text& fen) { return point_count(Position(fen)).total; });
    module.def("network_score", [](const Text& fen) {
        return std::make_unique<Evaluator>()->evaluate(Position(fen));
    });
    module.def("load_network", [](const nb::bytes& file) {
        if (!network::load({file.c_str(), file.size()}))
            throw std::invalid_argument("the network's file is damaged: install Tabiya again");
    });
    module.def("kpk_wins", [](const Text& fen) {
        const Position position(fen);
        if (!is_kpk(position))
            throw std::invalid_argument("not king and pawn against king: " + fen);
        return kpk_wins(position);
    });
    module.def("exchange_gain", [](const Text& fen, const Text& uci) {
        const Position position(fen);
        return exchange_gain(position, legal_move(position, uci));
    });
    module.def(
        "perft", [](const Text& fen, int depth) { return perft(Position(fen), depth); }, unlocked);

    nb::class_<Searcher>(module, "Searcher")
        .def(nb::new_(
            [](std::size_t megabytes, int threads) { return new Searcher(megabytes, threads); }))
        .def("start", &Searcher::start_job, unlocked)
        .def("favour", &Searcher::favour_moves)
        .def("news", &Searcher::news, unlocked)
        .def("stop", [](Searcher& searcher) { searcher.stop(); })
        .def(
            "finish", [](Searcher& searcher) { searcher.finish(); }, unlocked)
        .def("clear", [](Searcher& searcher) { searcher.clear(); }, unlocked);
}

}  // namespace TABIYA_MODULE

// The extra macro expands the name before nanobind pastes it.
#define TABIYA_DEFINE_MODULE(name) \
    NB_MODULE(name, module) { name::define(module); }
TABIYA_DEFINE_MODULE(TABIYA_MODULE)
