"""A report on an opponent as one page that needs no other file and runs no script."""

from pathlib import Path

import chess
from markupsafe import Markup

from tabiya.advisor.preparation.result import Pointer, Preparation
from tabiya.frontends.preparation import phrases
from tabiya.frontends.review.page import rendered
from tabiya.frontends.svg import board_svg, route_arrows


def preparation_page(report: Preparation) -> str:
    folder = Path(__file__).with_name("templates")
    return rendered("preparation.html", folder, report=report, tell=phrases, diagram=_diagram)


def _diagram(pointer: Pointer) -> Markup:
    """From the reader's side, with the reader's plan or answer."""
    board = chess.Board(pointer.fen)
    answer = [board.parse_san(san).uci() for san in pointer.answer[:1]]
    arrows = route_arrows(pointer.plan.route if pointer.plan else answer, "green")
    return Markup(board_svg(board, arrows, bottom=board.turn))
