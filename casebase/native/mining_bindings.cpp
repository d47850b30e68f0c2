// The part of the extension module that mining.h serves.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "casebase/native/mining.h"

namespace nb = nanobind;

namespace tabiya::casebase {
namespace {

using Place = std::tuple<std::optional<std::string>, nb::bytes, int>;

template <typename Record>
nb::bytes packed(const std::vector<Record>& records) {
    return nb::bytes(records.data(), records.size() * sizeof(Record));
}

nb::tuple mine(const std::vector<Place>& places, int plies) {
    Mined mined;
    for (const auto& [start_fen, moves, ply] : places) {
        mine_case(start_fen.value_or(""), {moves.c_str(), moves.size()}, ply, plies, mined);
    }
    return nb::make_tuple(mined.fens, packed(mined.snapshots), packed(mined.actions),
                          packed(mined.requirements));
}

nb::bytes snapshots(const std::vector<std::string>& fens) {
    std::vector<Snapshot> taken;
    for (const std::string& fen : fens) taken.push_back(snapshot_of(Position(fen)));
    return packed(taken);
}

}  // namespace

void bind_mining(nb::module_& module) {
    module.def("mine", &mine);
    module.def("snapshots", &snapshots);
}

}  // namespace tabiya::casebase
