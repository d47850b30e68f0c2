"""Games, lines and scores as a player writes them."""

from collections.abc import Sequence

import chess

from tabiya.advisor.advice import Line, Plan, Precedent
from tabiya.frontends.streams import printable

_LONGEST_NAME = 24


def numbered(board: chess.Board, moves: Sequence[str]) -> str:
    """14.b4 a5 15.b5, or 14...a5 15.b5."""
    words: list[str] = []
    for ply, san in enumerate(moves, board.ply()):
        number = f"{ply // 2 + 1}." if ply % 2 == 0 else "" if words else f"{ply // 2 + 1}..."
        words.append(number + san)
    return " ".join(words)


def score(board: chess.Board, line: Line) -> str:
    """From White's side, as is the custom."""
    sign = 1 if board.turn == chess.WHITE else -1
    if line.mate is not None:
        return f"{'White' if sign * line.mate > 0 else 'Black'} mates in {abs(line.mate)}"
    return f"{sign * line.centipawns / 100:+.2f}"


def game_title(precedent: Precedent) -> str:
    """Surnames only: they fit, and the starter games have some wrong first names."""
    white, black = (
        printable(name.partition(",")[0][:_LONGEST_NAME])
        for name in (precedent.white, precedent.black)
    )
    facts = (f"{white} - {black}", precedent.year, precedent.result.replace("1/2-1/2", "draw"))
    return ", ".join(str(fact) for fact in facts if fact not in (None, "*"))


def plan_title(plan: Plan) -> str:
    return f"{plan.name}: {plan.moves}{', ' * bool(plan.idea)}{plan.idea}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
