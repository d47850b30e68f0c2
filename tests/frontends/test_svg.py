from dataclasses import replace
from xml.etree import ElementTree

import chess
import pytest
from support import CARLSBAD

from tabiya import InputError
from tabiya.advisor.advice import Plans
from tabiya.frontends.svg import Arrow, advice_svg, board_svg, route_squares, write_advice_svg


@pytest.fixture(scope="module")
def advice(advisor):
    return advisor.advise(CARLSBAD, engine=False)


def words_of(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


def test_a_route_becomes_pairs_of_squares():
    assert route_squares(["b2b4", "e7e8q"]) == [(chess.B2, chess.B4), (chess.E7, chess.E8)]


@pytest.mark.parametrize("bottom", chess.COLORS)
def test_an_arrow_lies_on_its_squares_from_either_side(page, bottom):
    page.set_content(board_svg(chess.Board(), [Arrow(chess.G1, chess.F3)], bottom=bottom))
    arrow = page.locator(".arrow").bounding_box()
    first, last = (page.locator(f".square.{name}").bounding_box() for name in ("g1", "f3"))
    for start, size in (("x", "width"), ("y", "height")):
        between = (first[start] + last[start] + first[size]) / 2
        assert arrow[start] + arrow[size] / 2 == pytest.approx(between, abs=first[size] / 4)


def test_the_diagram_draws_and_names_each_sides_first_plan(advice):
    svg = advice_svg(advice)
    plans = advice.plans.white[0], advice.plans.black[0]
    moves = {advice.move.uci, *plans[0].route, *plans[1].route}
    assert svg.count('class="arrow"') == len(moves)
    assert all(name in words_of(svg) for name in ("Carlsbad", plans[0].name, plans[1].name))


def test_an_idea_takes_the_place_of_the_plans(advisor):
    words = words_of(advice_svg(advisor.advise(CARLSBAD, engine=False, idea="g4 g5")))
    assert "Idea: g4-g5" in words
    assert "Black's plan" not in words


def test_an_idea_that_is_refuted_is_drawn_hollow(advisor):
    assert advice_svg(advisor.advise(CARLSBAD, time=0.1, idea="Bxa6")).count("dasharray") == 1


def test_a_finished_game_has_its_result_and_no_arrow(advisor):
    svg = advice_svg(advisor.advise("1.f3 e5 2.g4 Qh4#"))
    assert "Black has won" in words_of(svg)
    assert 'class="arrow"' not in svg


def test_a_plans_name_stays_text(advice):
    plan = replace(advice.plans.white[0], name="<b>R&D</b>\x01")
    assert "<b>R&D</b>" in words_of(advice_svg(replace(advice, plans=Plans((plan,)))))


def test_a_diagram_replaces_a_diagram_but_no_other_file(advice, tmp_path):
    for _ in range(2):
        write_advice_svg(advice, tmp_path / "plan.svg")
    assert "Carlsbad" in words_of((tmp_path / "plan.svg").read_text(encoding="utf-8"))
    (tmp_path / "game.pgn").write_text("1. e4 *")
    with pytest.raises(InputError, match="not an SVG file"):
        write_advice_svg(advice, tmp_path / "game.pgn")
    assert (tmp_path / "game.pgn").read_text() == "1. e4 *"
    for path in (tmp_path, tmp_path / "missing" / "plan.svg"):
        with pytest.raises(InputError, match="cannot write"):
            write_advice_svg(advice, path)
