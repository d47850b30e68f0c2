"""Diagrams as SVG: python-chess draws the board, and slim, numbered arrows go over it."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Literal, NamedTuple

import chess
import chess.svg

from tabiya.advisor.advice import Advice, Plan, Trial
from tabiya.common.english import side
from tabiya.common.files import write_output
from tabiya.common.notation import numbered
from tabiya.frontends.wording import plan_title

#: The four that PGN's [%cal] knows.
Colour = Literal["green", "blue", "red", "yellow"]

INKS: dict[Colour, str] = {
    "green": "#1a7f45",
    "blue": "#1f5fbf",
    "red": "#c03030",
    "yellow": "#c27400",
}
#: The colour of a side's plans.
PLAN_COLOURS: dict[chess.Color, Colour] = {chess.WHITE: "green", chess.BLACK: "blue"}

_SQUARES = {
    "square light": "#f0dfc0",
    "square dark": "#bf9770",
    "square light lastmove": "#e9e08a",
    "square dark lastmove": "#c4b055",
}
_SQUARE = chess.svg.SQUARE_SIZE
_BOARD = 8 * _SQUARE
_MARGIN = 20
_FONT = 'font-family="system-ui, sans-serif"'
_SOLID = 'fill="{}" opacity=".85" stroke="#fff" stroke-width=".6"'
_HOLLOW = 'fill="#fff" fill-opacity=".4" stroke="{}" stroke-width="1.2" stroke-dasharray="3 1.5"'

#: Pixels to a unit of the drawing, in a file of its own.
_SCALE = 1.5
_CAPTION_LINE, _CAPTION_COLUMNS, _BOLD_COLUMNS = 15, 54, 48

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Arrow(NamedTuple):
    """From a square to itself, it is a ring."""

    tail: chess.Square
    head: chess.Square
    colour: Colour = "green"
    #: A character or two on the shaft.
    label: str = ""
    #: For what does not work.
    hollow: bool = False


def route_squares(route: Iterable[str]) -> list[tuple[chess.Square, chess.Square]]:
    """The arrows of a plan's or a trial's `route`, as pairs of squares."""
    return [(move.from_square, move.to_square) for move in map(chess.Move.from_uci, route)]


def route_arrows(route: Sequence[str], colour: Colour, hollow: bool = False) -> list[Arrow]:
    """Numbered, if there are several."""
    return [
        Arrow(tail, head, colour, str(number) if len(route) > 1 else "", hollow)
        for number, (tail, head) in enumerate(route_squares(route), 1)
    ]


def board_svg(
    board: chess.Board,
    arrows: Iterable[Arrow] = (),
    *,
    bottom: chess.Color = chess.WHITE,
    last_move: chess.Move | None = None,
    title: str = "",
    is_for_print: bool = False,
) -> str:
    """An <svg> element that fills the width it is given. `title` is for screen readers.

    For print the coordinates stand beside the board, since those on its squares would be too small.
    """
    body = _drawing(board, arrows, bottom, last_move, has_coordinates=not is_for_print)
    return _document(_framed(body, bottom) if is_for_print else body, title or board.fen(), _BOARD)


def advice_svg(advice: Advice) -> str:
    """Each side's first plan, or the idea that was tried, and the move, with a key below."""
    board = chess.Board(advice.fen)
    parts = list(_parts(advice, board))
    arrows = [arrow for _, some, _ in parts for arrow in some]
    heading = _heading(advice, board)
    caption, y = [], _BOARD + 5
    for colour, text in [(None, heading), *((colour, text) for colour, _, text in parts)]:
        style = 'x="22"' if colour else 'x="8" font-weight="bold"'
        if colour:
            caption.append(f'<circle cx="12" cy="{y + 11}" r="4" fill="{INKS[colour]}"/>')
        columns = _CAPTION_COLUMNS if colour else _BOLD_COLUMNS
        for line in textwrap.wrap(text, columns, max_lines=3, break_on_hyphens=False):
            y += _CAPTION_LINE
            caption.append(f'<text {style} y="{y}">{_as_text(line)}</text>')
        y += 3
    height = y + 7
    body = (
        f'<rect width="{_BOARD}" height="{height}" fill="#fff"/>'
        f"{_drawing(board, arrows, board.turn, None)}"
        f'<g {_FONT} font-size="11" fill="#222">{"".join(caption)}</g>'
    )
    size = f' width="{_BOARD * _SCALE:g}" height="{height * _SCALE:g}"'
    return _document(body, heading, height, size)


def write_advice_svg(advice: Advice, file: Path) -> None:
    """Replaces only a diagram, since `--svg game.pgn` is an easy slip. Raises `InputError`."""
    write_output(file, advice_svg(advice) + "\n", "SVG")


def _heading(advice: Advice, board: chess.Board) -> str:
    if advice.move is None:
        return advice.notices[-1]
    heading = f"{side(board.turn)} to move."
    if structure := advice.structure:
        heading += f" {structure.name}{', colours reversed' * structure.reversed}."
    if advice.precedents and not advice.has_precedent:
        heading += " No master game is close."
    return heading


def _parts(advice: Advice, board: chess.Board) -> Iterator[tuple[Colour, list[Arrow], str]]:
    """Each is a colour, the arrows in it, and its line in the key."""
    if trial := advice.trial:
        verdict = trial.verdict.text if trial.verdict else "Unchecked."
        yield _part(board.turn, trial, f"Idea: {trial.moves}. {verdict}")
        drawn = [*trial.route]
    else:
        drawn = []
        for colour in (board.turn, not board.turn):
            for plan in advice.plans.of(colour)[:1]:
                text = (
                    f"{side(colour)}'s plan. {plan_title(plan)}{', ' * bool(plan.idea)}{plan.idea}."
                )
                if plan.verdict and plan.verdict.status != "playable":
                    text += f" {plan.verdict.text}"
                drawn += plan.route
                yield _part(colour, plan, text)
    if move := advice.move:
        text = f"{numbered(board, [move.san])}. {move.reason}"
        if move.uci in drawn:
            yield PLAN_COLOURS[board.turn], [], text
        else:
            yield "yellow", route_arrows([move.uci], "yellow"), text


def _part(player: chess.Color, plan: Plan | Trial, text: str) -> tuple[Colour, list[Arrow], str]:
    is_refuted = plan.verdict is not None and plan.verdict.status == "refuted"
    return PLAN_COLOURS[player], route_arrows(plan.route, PLAN_COLOURS[player], is_refuted), text


def _document(body: str, title: str, height: int, size: str = "") -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_BOARD} {height}"{size} role="img">'
        f"<title>{_as_text(title)}</title>{body}</svg>"
    )


def _as_text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))


def _drawing(
    board: chess.Board,
    arrows: Iterable[Arrow],
    bottom: chess.Color,
    last_move: chess.Move | None,
    has_coordinates: bool = True,
) -> str:
    squares = chess.svg.board(
        board,
        orientation=bottom,
        lastmove=last_move,
        check=board.king(board.turn) if board.is_check() else None,
        size=_BOARD,
        coordinates="inside" if has_coordinates else False,
        colors=_SQUARES,
    )
    # In an HTML page, the <pre> of this description would end the SVG early.
    squares = re.sub("<desc>.*?</desc>", "", squares, flags=re.DOTALL)
    shapes, labels = [], []
    for arrow in arrows:
        (x, y), (to_x, to_y) = (_centre(square, bottom) for square in (arrow.tail, arrow.head))
        ink, length = INKS[arrow.colour], math.hypot(to_x - x, to_y - y)
        if not length:
            ring = f'cx="{x}" cy="{y}" r="20" fill="none" stroke-width="3.5" opacity=".85"'
            shapes.append(f'<circle class="ring" {ring} stroke="{ink}"/>')
            continue
        angle = math.degrees(math.atan2(to_y - y, to_x - x))
        paint = (_HOLLOW if arrow.hollow else _SOLID).format(ink)
        shapes.append(
            f'<path class="arrow" d="{_outline(length)}" {paint} '
            f'transform="translate({x} {y}) rotate({angle:.1f})"/>'
        )
        if arrow.label:
            along = (length - 3) / 2 / length
            middle = f"{x + (to_x - x) * along:.1f} {y + (to_y - y) * along:.1f}"
            labels.append(
                f'<g transform="translate({middle})">'
                f'<circle r="6" fill="{ink}" stroke="#fff" stroke-width=".8"/>'
                f'<text y="3">{_as_text(arrow.label)}</text></g>'
            )
    lettering = f'{_FONT} font-size="8.5" font-weight="bold" text-anchor="middle" fill="#fff"'
    return f"{squares}{''.join(shapes)}<g {lettering}>{''.join(labels)}</g>"


def _framed(drawing: str, bottom: chess.Color) -> str:
    """Shrunk, to make room for the ranks on its left and the files below."""
    labels = []
    for number, (file, rank) in enumerate(zip(chess.FILE_NAMES, chess.RANK_NAMES, strict=True)):
        x, y = _centre(chess.square(number, number), bottom)
        labels.append(f'<text x="{x}" y="{_BOARD + 15}">{file}</text>')
        labels.append(f'<text x="-11" y="{y + 5}">{rank}</text>')
    return (
        f'<g transform="scale({_BOARD / (_BOARD + _MARGIN):.4f}) translate({_MARGIN} 0)">{drawing}'
        f'<g {_FONT} font-size="15" text-anchor="middle" fill="#444">{"".join(labels)}</g></g>'
    )


def _centre(square: chess.Square, bottom: chess.Color) -> tuple[float, float]:
    rank, file = divmod(square if bottom == chess.WHITE else 63 - square, 8)
    return (file + 0.5) * _SQUARE, (7.5 - rank) * _SQUARE


def _outline(length: float) -> str:
    """Along the x axis. It starts clear of the man, and of the head of the step before."""
    neck = length - 15
    return f"M9 -3H{neck:.1f}V-9L{length:.1f} 0L{neck:.1f} 9V3H9Z"
