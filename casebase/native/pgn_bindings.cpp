// The part of the extension module that reads, writes and compares games. See _native.pyi.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <tuple>

#include "casebase/native/movetext.h"
#include "casebase/native/parallel.h"
#include "casebase/native/record.h"

namespace nb = nanobind;

namespace tabiya::casebase {
namespace {

using std::size_t;
using std::string_view;
using StartFen = std::optional<std::string>;

string_view view(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::object or_none(int number) { return number ? nb::object(nb::int_(number)) : nb::none(); }
nb::object or_none(string_view text) {
    return text.empty() ? nb::none() : nb::object(nb::str(text.data(), text.size()));
}

nb::tuple as_row(const Record& game, string_view start_fen) {
    return nb::make_tuple(game.white, game.black, or_none(game.year), game.result,
                          or_none(game.white_elo), or_none(game.black_elo), game.tags_json,
                          or_none(start_fen), nb::bytes(game.moves.data(), game.moves.size()),
                          or_none(game.notes_json), game.opening_key, game.middle_key,
                          game.final_key);
}

nb::tuple read_games(const nb::bytes& text, bool last, size_t most,
                     const nb::callable& check_setup) {
    Lexed lexed;
    {
        const string_view piece = view(text);
        nb::gil_scoped_release release;
        lexed = lex_pgn(piece, last, most);
    }
    std::vector<RawGame>& games = lexed.games;
    std::vector<std::string> starts(games.size());
    for (size_t i = 0; i < games.size(); ++i) {
        const string_view setup = setup_of(games[i]);
        if (setup.empty() || !games[i].problem.empty()) continue;
        std::tie(starts[i], games[i].problem) =
            nb::cast<std::pair<std::string, std::string>>(check_setup(setup));
    }
    std::vector<Record> records(games.size());
    {
        nb::gil_scoped_release release;
        parallel_for(games.size(), [&](size_t i) {
            records[i] = make_record(games[i], starts[i]);
            games[i].tags = {};
        });
    }

    nb::list rows, remarks;
    for (size_t i = 0; i < games.size(); ++i) {
        rows.append(as_row(records[i], starts[i]));
        if (records[i].problem.empty() && games[i].collections.empty()) continue;
        remarks.append(
            nb::make_tuple(i, games[i].line, records[i].problem, or_none(games[i].collections)));
    }
    return nb::make_tuple(rows, remarks, lexed.bytes, lexed.lines, lexed.saw_prose);
}

}  // namespace

void bind_pgn(nb::module_& module) {
    using nb::literals::operator""_a;

    module.def("read_games", &read_games);
    module.def(
        "movetext",
        [](const StartFen& start_fen, const nb::bytes& moves, const std::vector<Note>& notes,
           string_view result) {
            return write_movetext(start_fen.value_or(""), view(moves), notes, result);
        },
        "start_fen"_a.none(), "moves"_a, "notes"_a, "result"_a);
    module.def(
        "standard_notes",
        [](const StartFen& start_fen, const nb::bytes& moves, const std::vector<Note>& notes) {
            return standard_notes(start_fen.value_or(""), view(moves), notes);
        },
        "start_fen"_a.none(), "moves"_a, "notes"_a);
    module.def(
        "position_keys",
        [](const StartFen& start_fen, const nb::bytes& moves) {
            return position_keys(start_fen.value_or(""), view(moves));
        },
        "start_fen"_a.none(), "moves"_a);
    module.def("moves_in_common", [](const nb::bytes& one, const nb::bytes& other) {
        return moves_in_common(view(one), view(other));
    });
    module.def(
        "overlap",
        [](const StartFen& start_fen, const nb::bytes& one, const nb::bytes& other) {
            const Overlap found = overlap(start_fen.value_or(""), view(one), view(other));
            return std::pair(found.shared, found.contained);
        },
        "start_fen"_a.none(), "one"_a, "other"_a);
}

}  // namespace tabiya::casebase
