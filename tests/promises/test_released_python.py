"""The names of `tabiya` and `tabiya.engine`, as each release had them."""

import chess
import pytest
from released_interfaces import exported, fields, named, parameters
from released_shapes import changes, read, shape_of
from released_user import CARLSBAD, RELEASES, recorded

import tabiya
from tabiya import engine

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@each_release
def test_every_name_is_still_exported(release):
    names = recorded(release, "python.json")["exported"]
    assert set(names) <= set(exported())
    assert all(map(named, names))


@each_release
def test_parameters_keep_their_names_places_and_defaults(release):
    for name, were in recorded(release, "python.json")["parameters"].items():
        now = parameters(name)
        for place, (parameter, was) in enumerate(were.items()):
            where = f"{parameter} of {name}"
            assert parameter in now, where
            kind, _, default = was.partition(" = ")
            new_kind, _, new_default = now[parameter].partition(" = ")
            assert new_kind in (kind, "positional or keyword"), where
            assert not default or new_default == default, where
            assert kind == "keyword-only" or list(now).index(parameter) == place, where
        added = [now[each] for each in now.keys() - were.keys()]
        assert all(" = " in each or "variadic" in each for each in added), name


@each_release
def test_values_keep_their_fields_and_types(release):
    for name, were in recorded(release, "python.json")["fields"].items():
        now = fields(name)
        assert {path: now.get(path) for path in were} == were


def test_the_errors_keep_their_bases():
    assert issubclass(tabiya.TabiyaError, Exception)
    assert issubclass(tabiya.InputError, tabiya.TabiyaError)
    assert issubclass(tabiya.InputError, ValueError)
    assert issubclass(tabiya.CaseBaseError, tabiya.TabiyaError)


def test_bad_input_and_a_bad_case_base_raise_their_errors(starter_db, tmp_path):
    with pytest.raises(tabiya.InputError):
        tabiya.advise("1. e4 e5 2. Ke3", db=starter_db)
    (tmp_path / "text").write_text("This is no case base.")
    with pytest.raises(tabiya.CaseBaseError):
        tabiya.advise(CARLSBAD, db=tmp_path / "text")


@each_release
def test_advice_turns_into_the_released_json(release, starter_db, capfd):
    with tabiya.Advisor(starter_db) as advisor:
        first = advisor.advise(chess.Board(CARLSBAD), time=0.05, idea="b4", weights={"king": 6})
    second = tabiya.advise(CARLSBAD, engine=False, db=str(starter_db))
    assert isinstance(first, tabiya.Advice)
    found = shape_of(("advice", each.to_dict()) for each in (first, second))
    assert list(changes(read(recorded(release, "fields.json")["advise"]), found)) == []
    assert capfd.readouterr() == ("", "")


def test_the_engine_returns_the_released_types():
    board, seen = chess.Board("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"), []
    mate, other = map(chess.Move.from_uci, ("a1a8", "a1a2"))
    analysis = engine.Engine(1, 1).search(
        board,
        engine.Limits(depth=3),
        root_moves=[mate, other],
        lines=2,
        on_iteration=seen.append,
        bonuses=lambda: {other: 10},
    )
    assert {type(each) for each in [analysis, *seen]} == {engine.Analysis}
    best, second = analysis.lines
    assert (best.moves, best.score.mate) == ((mate,), 1)
    assert best.score > second.score
    assert type(engine.evaluate(board)) is int
    assert {type(each) for each in engine.point_count(board)} == {engine.Feature}
    assert engine.exchange_gain(board, other) == 0
    assert engine.kpk_wins(chess.Board("8/4k3/8/4K3/4P3/8/8/8 b - - 0 1")) is True
    assert engine.perft(chess.Board(), 2) == 400
    with pytest.raises(ValueError):
        engine.Engine().search(board, engine.Limits(depth=1), root_moves=[])
