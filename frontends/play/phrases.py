"""What the terminal and the page say alike of Tabiya's moves."""

import chess

from tabiya.advisor.advice import Line
from tabiya.advisor.diagnosis.assessment import assess
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.search.lines import read_line


def standing(before: chess.Board, line: Line) -> str:
    """How it judged the position in which it chose that line."""
    return assess(before, read_line(before, line), is_sharp=False).text


def labelled_lines(line: Line | None, overruled: Line | None) -> list[tuple[str, Line]]:
    both = ("Expected", line), ("If instead", overruled)
    return [(label, each) for label, each in both if each]


def plan_followed(board: chess.Board, intention: Intention | None) -> str:
    if not (intention and intention.is_possible(board)):
        return ""
    return f'It is following the plan "{intention.name}": {intention.moves(board)}.'
