"""The names of openings, and the moves that games had in a position."""

import csv

import chess
import pytest
from coaching_support import NAJDORF, Coach
from support import CARLSBAD, pgn_of, played

from tabiya import InputError
from tabiya.casebase.openings import Opening, opening_of, openings_called
from tabiya.casebase.scope import Scope

NIMZO = Opening("E20", "Nimzo-Indian Defense")


@pytest.mark.parametrize("moves", ["d4 Nf6 c4 e6 Nc3 Bb4", "c4 e6 Nc3 Bb4 d4 Nf6"])
def test_a_name_belongs_to_the_position(moves):
    assert opening_of(played(moves)) == opening_of(chess.Board(played(moves).fen())) == NIMZO


def test_past_the_last_named_position_only_the_moves_can_tell():
    board = played("d4 Nf6 c4 e6 Nc3 Bb4 h4 h5")
    assert opening_of(board) == NIMZO
    assert opening_of(chess.Board(board.fen())) is opening_of(chess.Board()) is None


def test_a_pass_among_the_moves_leaves_the_position_to_go_by():
    assert opening_of(played("d4 Nf6 -- -- c4 e6 Nc3 Bb4")) == NIMZO


def test_every_name_of_the_source_is_found(shared):
    with (shared / "data" / "openings" / "names.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[::7]
    for row in rows:
        board = played(" ".join(word for word in row["pgn"].split() if word[-1] != "."))
        assert opening_of(board) == Opening(row["eco"], row["name"])


@pytest.mark.parametrize("typed", ["nimzo", "Nimzo Indian defence", "e20", "E2", "E10 - E29", "E"])
def test_an_opening_is_called_as_players_write_it(typed):
    assert NIMZO in openings_called(typed)
    assert not any(each.eco == "C65" for each in openings_called(typed))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("kings indian", "King's Indian Defense"),
        ("Gruenfeld", "Grünfeld Defense"),
        ("Ruy López", "Ruy Lopez"),
        ("caro kann", "Caro-Kann Defense"),
    ],
)
def test_spelling_does_not_matter(typed, name):
    assert name in {each.name for each in openings_called(typed)}


@pytest.mark.parametrize("typed", ["", "-", "F00", "B99-B90", "Zugzwang Gambit"])
def test_an_unknown_opening_is_refused(typed):
    with pytest.raises(InputError, match="no opening is called"):
        openings_called(typed)


def test_games_and_cases_are_found_by_opening(case_base):
    coach = Coach(case_base, case_base.path).with_games()
    case = coach.add("--black", "d5", position="2:22")
    coach.add("--white", "b4", position=CARLSBAD)
    assert coach.found("--opening", "najdorf") == [case, "2"]
    assert coach.found("--opening", "D30-D69") == ["1"]
    assert coach.json("cases", "list", "--games")["games"][0]["opening"]["eco"] == "B92"
    assert "B92 Sicilian Defense: Najdorf" in coach("cases", "list", "--games")


def test_the_moves_of_a_position_are_counted_through_transpositions(any_case_base):
    games = [
        ("Nf3 Nf6 d4 d5 c4 e6", "1-0", "Ann"),
        ("d4 d5 Nf3 Nf6 c4 c6", "1/2-1/2", "Bob"),
        ("d4 Nf6 Nf3 d5 Bf4 c5", "0-1", "Ann"),
        ("d4 Nf6 Nf3 d5 Ng1 Ng8 Nf3 Nf6 c4 dxc4", "*", "Cy"),
        (NAJDORF, "1-0", "Ann"),
    ]
    for moves, result, white in games:
        any_case_base.import_text(pgn_of(played(moves), Result=result, White=white))
    board = played("d4 d5 Nf3 Nf6")

    def counts(*scope):
        return {board.san(m): tuple(n) for m, *n in any_case_base.moves_played(board, *scope)}

    assert counts() == {"c4": (3, 1, 1, 0), "Bf4": (1, 0, 0, 1), "Ng1": (1, 0, 0, 0)}
    assert counts(Scope(player="Ann")) == {"c4": (1, 1, 0, 0), "Bf4": (1, 0, 0, 1)}
    assert any_case_base.moves_played(played("a4")) == []
