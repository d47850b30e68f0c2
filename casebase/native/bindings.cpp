// The extension module. _native.pyi describes it; every FEN that arrives here has been validated.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <cstring>
#include <memory>

#include "casebase/native/new_block.h"
#include "casebase/native/notation.h"
#include "casebase/native/replay.h"
#include "casebase/native/scan.h"

namespace nb = nanobind;

namespace tabiya::casebase {

void bind_mining(nb::module_& module);
void bind_pgn(nb::module_& module);

namespace {

using std::size_t;
using std::string_view;
using StartFen = std::optional<std::string>;

template <typename T>
using Array = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Bytes = Array<std::uint8_t>;
using GameRows = std::vector<std::tuple<std::uint32_t, StartFen, nb::bytes>>;
using BlockArrays = std::tuple<Bytes, Bytes, Bytes, Bytes>;

string_view view(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
nb::bytes to_bytes(const Features& features) { return nb::bytes(features.data(), features.size()); }

std::vector<std::string> san_moves(const StartFen& start_fen, const nb::bytes& moves) {
    std::vector<std::string> written;
    for (Replay replay(start_fen.value_or(""), view(moves)); !replay.over(); replay.step()) {
        written.push_back(write_move(replay.position(), replay.next()));
    }
    return written;
}

// Hands a vector's memory to NumPy.
template <typename T>
nb::ndarray<nb::numpy, std::uint8_t> release_as_bytes(std::vector<T>& items) {
    auto* kept = new std::vector<T>(std::move(items));
    nb::capsule owner(kept, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
    return {kept->data(), {kept->size() * sizeof(T)}, owner};
}

BlockView as_view(const BlockArrays& arrays) {
    const auto& [fronts, centres, wings, cases] = arrays;
    const auto first = [](const Bytes& level) {
        if (level.size() < sizeof(Branch)) throw nb::value_error("a block has no closing branch");
        return reinterpret_cast<const Branch*>(level.data());
    };
    const auto count = [](const Bytes& level) { return level.size() / sizeof(Branch); };
    return {
        first(fronts), first(centres), first(wings), reinterpret_cast<const Case*>(cases.data()),
        count(fronts), count(centres), count(wings), cases.size() / sizeof(Case)};
}

std::unique_ptr<NewBlock> new_block(const GameRows& rows, const std::optional<BlockArrays>& earlier,
                                    const Bytes& kept, Workspace& workspace) {
    std::vector<StoredGame> games;
    for (const auto& [id, start_fen, moves] : rows) {
        games.push_back({id, start_fen.value_or(""), std::string(view(moves))});
    }
    const BlockView old = earlier ? as_view(*earlier) : BlockView{};
    nb::gil_scoped_release release;
    return std::make_unique<NewBlock>(games, old, GameSet{kept.data(), kept.size()}, workspace);
}

auto piece_of(const NewBlock& block, size_t number) {
    std::vector<Case> cases;
    {
        nb::gil_scoped_release release;
        cases = block.piece(number);
    }
    return release_as_bytes(cases);
}

// A getter for one of a new block's arrays, which is not copied.
template <typename T>
auto bytes_of(std::vector<T> NewBlock::* member) {
    return [member](NewBlock& block) {
        std::vector<T>& items = block.*member;
        return nb::ndarray<nb::numpy, std::uint8_t>(items.data(), {items.size() * sizeof(T)});
    };
}

template <typename T>
void copy_exactly(void* target, size_t bytes, const Array<T>& source) {
    if (source.nbytes() != bytes) throw nb::value_error("a cost table has the wrong size");
    std::memcpy(target, source.data(), bytes);
}

std::vector<std::tuple<int, std::uint32_t, std::uint32_t>> nearest_cases(
    const std::vector<BlockArrays>& arrays, const Array<std::int32_t>& centre,
    const Array<std::int32_t>& wings, const Array<std::int16_t>& target,
    const Array<std::int16_t>& per_unit, size_t count, const std::optional<Bytes>& allowed) {
    Costs costs{};
    copy_exactly(costs.centre, sizeof costs.centre, centre);
    copy_exactly(costs.wings, sizeof costs.wings, wings);
    copy_exactly(costs.target, kFeatures * sizeof *costs.target, target);
    copy_exactly(costs.per_unit, kFeatures * sizeof *costs.per_unit, per_unit);
    std::vector<BlockView> blocks;
    for (const BlockArrays& block : arrays) blocks.push_back(as_view(block));
    const GameSet games = allowed ? GameSet{allowed->data(), allowed->size()} : GameSet{};
    nb::gil_scoped_release release;
    std::vector<std::tuple<int, std::uint32_t, std::uint32_t>> hits;
    for (const Hit& hit : nearest(blocks, costs, count, games))
        hits.emplace_back(hit.distance, hit.game, hit.ply);
    return hits;
}

}  // namespace
}  // namespace tabiya::casebase

NB_MODULE(_native, module) {
    using namespace tabiya;
    using namespace tabiya::casebase;
    using nb::literals::operator""_a;

    // The command leaves its last objects to the operating system, which is no leak.
    nb::set_leak_warnings(false);
    bind_pgn(module);
    module.def("san_moves", &san_moves, "start_fen"_a.none(), "moves"_a);
    bind_mining(module);
    module.def("features", [](string_view fen) { return to_bytes(features_of(Position(fen))); });
    module.def("phase", [](string_view fen) { return int(phase_of(Position(fen))); });
    module.def("has_character", [](string_view fen) {
        const Position position(fen);
        return has_character(position, phase_of(position));
    });
    nb::class_<Workspace>(module, "Workspace").def(nb::init<>());
    nb::class_<NewBlock>(module, "NewBlock")
        .def_prop_ro("fronts", bytes_of(&NewBlock::fronts))
        .def_prop_ro("centres", bytes_of(&NewBlock::centres))
        .def_prop_ro("wings", bytes_of(&NewBlock::wings))
        .def_prop_ro("opening_moves", bytes_of(&NewBlock::opening_moves))
        .def_prop_ro("case_count", [](const NewBlock& block) { return block.wings.back().first; })
        .def_prop_ro("piece_count", &NewBlock::piece_count)
        .def("piece", &piece_of);
    module.def("new_block", &new_block, "games"_a, "earlier"_a.none(), "kept"_a, "workspace"_a,
               nb::keep_alive<0, 2>(), nb::keep_alive<0, 4>());
    module.def("nearest", &nearest_cases, "blocks"_a, "centre"_a, "wings"_a, "target"_a,
               "per_unit"_a, "count"_a, "allowed"_a.none());
}
