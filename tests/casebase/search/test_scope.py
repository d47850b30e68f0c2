import chess
import pytest
from support import (
    CARLSBAD,
    INPUTS,
    MINORITY_ATTACK,
    import_text,
    pgn_of,
    played,
    random_game,
    tabiya_cases,
)

from tabiya import InputError
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.weights import weights_for
from tabiya.casebase.notes import comment_at
from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.casebase.players import is_called
from tabiya.casebase.scope import Scope
from tabiya.casebase.store import records

INDEX = index_position(chess.Board(CARLSBAD))
METRIC = Metric(INDEX, weights_for(INDEX, {}))
NAMES = ["Hübner, Robert", "Tal, Mikhail", "Talla, V."]


def rated(seed):
    ratings = {"WhiteElo": str(2000 + 20 * seed), "BlackElo": "2400" if seed % 5 else "?"}
    return pgn_of(random_game(seed, 50), White=NAMES[seed % 3], Black="Other", **ratings)


def found(case_base, count=100, **limits):
    return [hit[:3] for hit in case_base.nearest(METRIC, count, Scope(**limits))]


def test_a_scope_gives_the_nearest_of_its_own_games(any_case_base):
    import_text(any_case_base, "".join(map(rated, range(30))))
    everything = found(any_case_base)
    assert len(everything) == 30
    for limits, seeds in [
        ({"player": "tal"}, range(1, 30, 3)),
        ({"player": "other", "collection": "IMPORTED"}, range(30)),
        ({"min_rating": 2300}, [seed for seed in range(15, 30) if seed % 5]),
        ({"min_rating": 2300, "player": "Robert Huebner"}, [18, 21, 24, 27]),
        ({"min_rating": 10**30}, []),
    ]:
        expected = [hit for hit in everything if hit[1] - 1 in seeds]
        assert found(any_case_base, 3, **limits) == expected[:3]
        assert found(any_case_base, **limits) == expected


def test_a_disabled_game_is_in_no_scope(add, case_base):
    add(rated(0) + rated(1) + rated(2))
    assert len(found(case_base)) == 3
    tabiya_cases("disable", 2, "--db", case_base.path)
    for limits in ({}, {"player": "other"}):
        assert {hit[1] for hit in found(case_base, **limits)} == {1, 3}


def test_a_collection_may_hold_only_curated_cases(add, case_base):
    add(rated(0))
    case_base.import_files([INPUTS / "lessons.tabiya"])
    assert found(case_base, collection="lessons") == []


def test_an_unknown_name_is_refused_with_help(add, case_base):
    add(rated(0))
    with pytest.raises(InputError, match=r"no collection.*pupils.*imported"):
        found(case_base, collection="pupils")
    with pytest.raises(InputError, match=r"Hubnor.*Did you mean Hübner"):
        found(case_base, player="Hubnor")


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("Hübner, Robert", "HUBNER", True),
        ("Huebner, Robert", "Hübner, R.", True),
        ("Kasparov, G.", "Garry Kasparov", True),
        ("Kasparov, Sergey", "Garry Kasparov", False),
        ("Timman Jan H (NED)", "timman", True),
        ("Vachier-Lagrave, Maxime", "vachier lagrave", True),
        ("O'Kelly de Galway, A.", "okelly", True),
        ("Ding Liren", "Ding", True),
        ("Talla, V.", "Tal", False),
        ("Tal, Mikhail", "Mikhail", False),
        ("player12", "player1", False),
        ("Белый, А.", "белый", True),
        ("A", "a", True),
        ("Tal, Mikhail", "", False),
    ],
)
def test_a_player_is_found_as_people_type_names(name, typed, expected):
    assert is_called(name, typed) == expected


def test_a_removed_game_comes_back_and_its_id_is_never_reused(any_case_base):
    import_text(any_case_base, rated(0) + rated(1))
    before = found(any_case_base, collection="imported")
    with any_case_base.database.writing() as connection:
        removed = records.delete_game(connection, 2)
        assert records.delete_game(connection, 10**30) is None
    import_text(any_case_base, rated(2))
    assert {hit[1] for hit in found(any_case_base, collection="imported")} == {1, 3}
    with any_case_base.database.writing() as connection:
        records.restore_game(connection, removed)
        records.delete_game(connection, 3)
    assert found(any_case_base, collection="imported") == before


def test_a_comment_is_found_on_or_near_its_position_without_commands():
    text = pgn_of(played(MINORITY_ATTACK))
    text = text.replace("b4", "b4 $1 {[%clk 0:03:00] The minority\nattack.} (12. h3 {Slow.})")
    (game,) = read_pgn_text(text.replace("a6", "a6 {[%eval 0.2]} {+0.31/18 2.1s}"), "")
    said = [comment_at(game, ply) for ply in range(20, 27)]
    assert said == [None, *["The minority attack."] * 5, None]
