"""The answer on one screen of 80 by 24."""

import os
import textwrap
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Literal

import chess
from rich.console import Console
from rich.text import Text

from tabiya.advisor.advice import Advice, Line, Move, Plan, Precedent
from tabiya.advisor.precedents import LOW_CONFIDENCE
from tabiya.frontends.diagram import diagram
from tabiya.frontends.wording import game_title, numbered, plan_title, score

PLANS_SHOWN = 3
GAMES_SHOWN = 3

_WIDEST = 100
_NARROWEST = 50
_LABEL = 7
_BESIDE_BOARD = 21
_PLAN_COLUMNS = "played  in games "


def new_console() -> Console:
    """Under NO_COLOR it writes no escape codes at all, not even for bold."""
    colours: Literal["auto"] | None = None if os.environ.get("NO_COLOR") else "auto"
    console = Console(color_system=colours, highlight=False, markup=False, emoji=False)
    console.width = min(max(console.width, _NARROWEST), _WIDEST)
    return console


def show_advice(advice: Advice, console: Console) -> None:
    board = chess.Board(advice.fen)
    summary = _summary(advice, board, console.width - _BESIDE_BOARD)
    lines = [
        Text.assemble(left.copy(), " " * (_BESIDE_BOARD - len(left)), right)
        for left, right in zip_longest(
            diagram(board, board.turn, console), summary, fillvalue=Text()
        )
    ]
    width = console.width - _LABEL
    games = _games_shown(advice, board)
    sections = {
        colour: [line for plan in plans[:PLANS_SHOWN] for line in _plan(plan, games, width)]
        for colour, plans in _plans_by_colour(advice, board).items()
    }
    sections["Games"] = [line for n, game in enumerate(games, 1) for line in _game(n, game, width)]
    sections["Move"] = list(_move(advice.move, board, width)) if advice.move else []
    if any(sections.values()):
        has_plans = advice.plans.white or advice.plans.black
        lines.append(Text(_PLAN_COLUMNS.rjust(console.width) if has_plans else "", "dim"))
    for label, body in sections.items():
        for number, line in enumerate(body):
            lines.append(Text.assemble((f"{'' if number else label:{_LABEL}}", "bold cyan"), line))
    for line in lines:
        line.rstrip()
    console.print(Text("\n").join(lines), soft_wrap=True)


def _summary(advice: Advice, board: chess.Board, width: int) -> Iterator[Text]:
    mover = chess.COLOR_NAMES[board.turn].capitalize()
    if advice.move is None:
        yield from _wrapped(advice.notices[-1], width, bold=advice.notices[-1])
        return
    yield Text(f"{mover} to move in the {advice.phase}.")
    if structure := advice.structure:
        name = structure.name
        turned = ", colours reversed" if structure.reversed else ""
        yield from _wrapped(
            f"Structure: {name}{turned} (closeness {structure.closeness}).", width, bold=name
        )
        yield Text()
        yield from _wrapped(f"White wants {structure.white.objectives[0]}.", width, bold="White")
        yield from _wrapped(f"Black wants {structure.black.objectives[0]}.", width, bold="Black")
    elif advice.precedents:
        yield Text("The pawns form no named structure.")
    if advice.precedents:
        yield Text()
        if advice.confidence < LOW_CONFIDENCE:
            warning = "No good precedent"
            yield from _wrapped(f"{warning}: take these plans as hints only.", width, bold=warning)
        else:
            yield Text(f"Confidence in the precedents: {advice.confidence:.2f}.")


def _plans_by_colour(advice: Advice, board: chess.Board) -> dict[str, tuple[Plan, ...]]:
    """The side to move comes first."""
    both = [("White", advice.plans.white), ("Black", advice.plans.black)]
    return dict(both if board.turn == chess.WHITE else reversed(both))


def _games_shown(advice: Advice, board: chess.Board) -> list[Precedent]:
    """A model game for each of the first plans, and then the nearest games."""
    plans = chain.from_iterable(zip_longest(*_plans_by_colour(advice, board).values()))
    ids: list[str] = []
    for plan in filter(None, plans):
        if not set(plan.precedents) & set(ids):
            ids.append(plan.precedents[0])
    by_id = {precedent.id: precedent for precedent in advice.precedents}
    return [by_id[each] for each in dict.fromkeys([*ids, *by_id])][:GAMES_SHOWN]


def _plan(plan: Plan, games: list[Precedent], width: int) -> Iterator[Text]:
    shown_in = "".join(f"[{n}]" for n, game in enumerate(games, 1) if game.id in plan.precedents)
    room = width - len(_PLAN_COLUMNS)
    title = plan_title(plan)
    # The idea is the part that a player can best do without.
    *first, last = _wrapped(
        title if len(title) < room else f"{plan.name}: {plan.moves}", room - 1, bold=plan.moves
    )
    yield from first
    yield Text.assemble(last, " " * (room - len(last)), f"{plan.support:6.0%}  {shown_in}")


def _game(number: int, game: Precedent, width: int) -> Iterator[Text]:
    where = f"move {chess.Board(game.fen).fullmove_number}"
    turned = ", reversed" if game.reversed else ""
    yield from _wrapped(
        f"[{number}] {game_title(game)} ({where}, {int(100 * game.similarity)}% alike{turned})",
        width,
    )


def _move(move: Move, board: chess.Board, width: int) -> Iterator[Text]:
    written = numbered(board, [move.san])
    yield from _wrapped(f"{written}  {move.reason}", width, bold=written)
    if move.line:
        yield _line(f"Depth {move.depth}", move.line, board, width)
    if move.overruled:
        yield _line("If instead", move.overruled, board, width)


def _line(label: str, line: Line, board: chess.Board, width: int) -> Text:
    """As many whole moves as fit."""
    text = f"{label} ({score(board, line)}): {numbered(board, line.moves)}"
    return Text(textwrap.wrap(text, width, break_on_hyphens=False)[0])


def _wrapped(sentence: str, width: int, bold: str = "") -> Iterator[Text]:
    for number, line in enumerate(textwrap.wrap(sentence, width, break_on_hyphens=False)):
        text = Text(line)
        if bold and number == 0 and (start := line.find(bold)) >= 0:
            text.stylize("bold", start, start + len(bold))
        yield text
