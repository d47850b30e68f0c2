"""The words and arrows that a lesson's terminal view, PGN and worksheet share."""

from collections.abc import Iterable

import chess

from tabiya.advisor.advice import Side
from tabiya.advisor.lessons.lesson import Citation, Exercise, SidePlans, TaughtPlan, Way
from tabiya.common.english import side
from tabiya.common.notation import numbered
from tabiya.frontends.svg import PLAN_COLOURS, Arrow, route_arrows


def colour_of(named: Side) -> chess.Color:
    return named == "white"


def players(game: Citation) -> str:
    return f"{game.white} - {game.black}"


def occasion(game: Citation) -> str:
    """For example "Linares 1992, 1-0"."""
    place = next((p for tag in ("Site", "Event") if _is_a_name(p := game.tags.get(tag, ""))), "")
    when = f"{place} {game.year or ''}".strip()
    return ", ".join(fact for fact in (when, game.result) if fact not in ("", "*"))


def cite(game: Citation) -> str:
    return ", ".join(filter(None, (players(game), occasion(game))))


def to_move(exercise: Exercise) -> str:
    return f"{side(chess.Board(exercise.fen).turn)} to move"


def answer(exercise: Exercise) -> str:
    """For example "Not yet. 14.a4"."""
    return f"{exercise.answer} {numbered(chess.Board(exercise.fen), exercise.solution[:1])}".strip()


def best_play(exercise: Exercise) -> str:
    """For example "14.b5 axb5 15.axb5, and White is slightly better"."""
    line = numbered(chess.Board(exercise.fen), exercise.solution)
    return line if line.endswith("#") else f"{line}, and {exercise.standing}"


def plan_line(plan: TaughtPlan) -> str:
    return f"{plan.name}: {plan.moves}."


def credited(text: str, author: str | None) -> str:
    return f"{author}: {text}" if author and text else text


def arrows_of(ways: Iterable[Way]) -> list[Arrow]:
    return [a for way in ways for a in route_arrows(way.route, PLAN_COLOURS[colour_of(way.side)])]


def plan_arrows(camp: SidePlans) -> list[Arrow]:
    """Each plan's last arrow has the plan's number, if there are several."""
    arrows = []
    for number, plan in enumerate(camp.plans, 1):
        some = [each._replace(label="") for each in arrows_of([Way(camp.side, plan.route)])]
        label = str(number) if camp.plans[1:] else ""
        arrows += [*some[:-1], *(last._replace(label=label) for last in some[-1:])]
    return arrows


def solution_arrows(exercise: Exercise) -> list[Arrow]:
    """The move that fails is red."""
    board = chess.Board(exercise.fen)
    wrong = [board.parse_san(san).uci() for san in exercise.mistake[:1]]
    return [
        *route_arrows(wrong, "red", hollow=True),
        *route_arrows(exercise.route, PLAN_COLOURS[board.turn]),
    ]


def _is_a_name(text: str) -> bool:
    return bool(text.strip("?- ")) and "://" not in text
