"""The answer on one screen of 80 by 24. What does not fit is in `details`."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

import chess
from rich.console import Console
from rich.text import Text

from tabiya.advisor.advice import Account, Advice, Line, Move, Plan, Precedent
from tabiya.advisor.precedents.listing import LOW_CONFIDENCE
from tabiya.common.english import side
from tabiya.common.notation import numbered
from tabiya.frontends.advice.details import trial_lines
from tabiya.frontends.console.diagram import diagram
from tabiya.frontends.console.layout import MARGIN, folded, hanging, show
from tabiya.frontends.console.streams import printable
from tabiya.frontends.wording import case_title, plan_title, score, verdict_label

#: The last line of the screen is the prompt's.
ROWS = 23

_BOARD_ROWS = 9
_BESIDE_BOARD = 20
_VERDICT = 13
_VERDICT_STYLES = {"playable": "green", "prepare": "yellow", "refuted": "red"}


@dataclass(frozen=True)
class _Room:
    """How much of each part is shown."""

    plans: int
    games: int
    #: Of each side's plans, the first so many may take a second line to give their idea.
    ideas: int
    main_line: bool


#: The first of these that fits is used.
_ROOMS = (
    _Room(3, 3, 3, True),
    _Room(3, 3, 1, True),
    _Room(3, 2, 1, True),
    _Room(3, 2, 1, False),
    _Room(3, 2, 0, False),
    _Room(2, 2, 0, False),
    _Room(2, 1, 0, False),
    _Room(1, 1, 0, False),
)


def show_advice(advice: Advice, console: Console) -> None:
    board = chess.Board(advice.fen)
    summary = _summary(advice, board, console.width - _BESIDE_BOARD)
    top = [
        Text.assemble(left, " " * (_BESIDE_BOARD - len(left)), right)
        for left, right in zip_longest(
            diagram(board, board.turn, console), summary, fillvalue=Text()
        )
    ]
    for room in _ROOMS:
        body = list(_body(advice, board, room, console.width - MARGIN))
        if len(top) + len(body) <= ROWS:
            break
    show(top + body, console)


def _summary(advice: Advice, board: chess.Board, width: int) -> list[Text]:
    if advice.move is None:
        return folded(advice.notices[-1], width, bold=advice.notices[-1])
    opening = f"{side(board.turn)} to move in the {advice.phase}."
    if advice.confidence >= LOW_CONFIDENCE:
        opening += f" Confidence {advice.confidence:.2f}."
    lines = folded(opening, width)
    if advice.precedents and not advice.has_precedent:
        warning = "No good precedent"
        lines += folded(f"{warning}: take these plans as hints only.", width, bold=warning)
    if structure := advice.structure:
        name, turned = printable(structure.name), ", colours reversed" if structure.reversed else ""
        lines += folded(
            f"Structure: {name}{turned} (closeness {structure.closeness}).", width, name
        )
    elif advice.precedents:
        lines.append(Text("The pawns form no named structure."))

    colours = board.turn, not board.turn
    outlooks = [(side(c), getattr(structure, side(c).lower(), None)) for c in colours]
    aims = [(n, printable(o.objectives[0])) for n, o in outlooks if o and o.objectives]
    aims = [] if advice.phase == "endgame" else aims
    accounts = [(side(c), getattr(advice.point_count, side(c).lower())) for c in colours]
    accounts = [(name, each) for name, each in accounts if each.assets or each.weaknesses]
    # Each has a line. Of those that are left, the aims have first pick.
    spare = _BOARD_ROWS - len(lines) - len(aims) - len(accounts)
    body: list[Text] = []
    for name, aim in aims:
        told = folded(f"{name} wants {aim}.", width, name, most=1 + (spare > 0))
        body, spare = body + told, spare - len(told) + 1
    for number, (name, account) in enumerate(accounts):
        told = _points(name, account, width, 1 + max(spare, 0) // (len(accounts) - number))
        body, spare = body + told, spare - len(told) + 1
    return lines + [Text()] * (spare > 0) + body


def _points(name: str, account: Account, width: int, most: int) -> list[Text]:
    """As many of the first assets and weaknesses as fit, each in one piece."""
    assets = [f"+ {point.text}" for point in account.assets if point.holds is not False]
    weaknesses = [f"- {point.text}" for point in account.weaknesses]
    in_turn = [*filter(None, chain.from_iterable(zip_longest(assets, weaknesses)))]
    while True:
        lines: list[str] = []
        for point in sorted(in_turn, key=lambda each: each[0]):
            if lines and len(lines[-1]) + 2 + len(point) <= width - MARGIN:
                lines[-1] += f"  {point}"
            else:
                lines.append(point[: width - MARGIN])
        if len(lines) <= most:
            return list(hanging(name, map(Text, lines)))
        in_turn.pop()


def _body(advice: Advice, board: chess.Board, room: _Room, width: int) -> Iterator[Text]:
    is_sharp = advice.priority and advice.priority.choice == "tactics"
    if advice.priority and is_sharp:
        yield from hanging("Now", folded(advice.priority.text, width, "Tactics come first"))
    told = advice.priority.text if advice.priority else ""
    for threat in advice.threats[:1]:
        if threat.text not in told:
            yield from hanging("Threat", folded(threat.text, width))
    if advice.move and is_sharp:
        yield from hanging("Move", _move(advice.move, board, room, width))
    if advice.trial:
        yield from trial_lines(advice, advice.trial, width + MARGIN)
    elif advice.precedents and not (advice.move and advice.move.line and advice.move.line.mate):
        yield from _plans(advice, board, room, width)
    elif advice.kpk:
        lines = (folded(sentence, width) for sentence in advice.kpk.lines)
        yield from hanging("Goals", chain.from_iterable(lines))
    elif advice.principles and len(advice.candidates) > 1:
        moves = ", ".join(candidate.san for candidate in advice.candidates)
        yield from hanging("Moves", folded(f"The principles allow {moves}.", width, most=2))
    if advice.priority and not is_sharp and not advice.trial:
        yield from hanging("Now", folded(advice.priority.text, width))
    if advice.move and not is_sharp:
        yield from hanging("Move", _move(advice.move, board, room, width))


def _plans(advice: Advice, board: chess.Board, room: _Room, width: int) -> Iterator[Text]:
    by_colour = {c: list(advice.plans.of(c)[: room.plans]) for c in (board.turn, not board.turn)}
    for plan in advice.plans.of(board.turn)[room.plans :]:
        if advice.move and advice.move.uci in plan.route[:1] and plan.name in advice.move.reason:
            by_colour[board.turn][-1] = plan
    games = _games_shown(advice, list(by_colour.values()), room.games)
    is_checked = bool(advice.move and advice.move.checked)
    heading = f"played games{'  verdict' if is_checked else '':{_VERDICT + 2 if is_checked else 0}}"
    if any(by_colour.values()):
        yield Text(heading.rjust(width + MARGIN), "dim")
    for colour, plans in by_colour.items():
        lines = (
            _plan(plan, games, width - len(heading), with_idea=number < room.ideas)
            for number, plan in enumerate(plans)
        )
        yield from hanging(side(colour), chain.from_iterable(lines))
    lines = (_game(number, game, width) for number, game in enumerate(games, 1))
    yield from hanging("Games", chain.from_iterable(lines))


def _games_shown(advice: Advice, sides: Sequence[Sequence[Plan]], count: int) -> list[Precedent]:
    """A curated case, the nearest game with a comment, a model game for each of the first plans,
    and then the nearest games."""
    by_id = {precedent.id: precedent for precedent in advice.precedents}
    ids = [each.id for each in advice.precedents if each.curated or each.comment][:1]
    for plan in filter(None, chain.from_iterable(zip_longest(*sides))):
        if not set(plan.precedents) & set(ids):
            ids += plan.precedents[:1]
    return [by_id[each] for each in dict.fromkeys([*ids, *by_id])][:count]


def _plan(plan: Plan, games: list[Precedent], width: int, with_idea: bool) -> Iterator[Text]:
    title = plan_title(plan)
    if len(title) >= width and not with_idea:
        title = printable(f"{plan.name}: {plan.moves}")
    first, *rest = folded(title, width - 1, bold=plan.moves.partition(", then ")[0], most=2)
    numbers = ",".join(str(n) for n, game in enumerate(games, 1) if game.id in plan.precedents)
    played = "coach" if plan.curated else f"{plan.support:.0%}"
    figures = f"{played:>6} {f'[{numbers}]' if numbers else '':7}"
    verdict = (
        Text(verdict_label(plan), _VERDICT_STYLES[plan.verdict.status]) if plan.verdict else ""
    )
    yield Text.assemble(first, " " * (width - len(first)), figures, verdict)
    yield from (Text("  ") + line for line in rest)


def _game(number: int, game: Precedent, width: int) -> Iterator[Text]:
    yield from folded(f"[{number}] {case_title(game)}", width, most=1)
    if game.comment:
        yield from (
            Text("    ") + line
            for line in folded(f'"{printable(game.comment)}"', width - 4, most=2)
        )


def _move(move: Move, board: chess.Board, room: _Room, width: int) -> Iterator[Text]:
    written = numbered(board, [move.san])
    if move.line and not room.main_line:
        written += f" ({score(board, move.line)})"
    yield from folded(f"{written}  {move.reason}", width, bold=written)
    if move.line and room.main_line:
        yield _line(f"Depth {move.depth}", move.line, board, width)
    if move.overruled:
        yield _line("If instead", move.overruled, board, width)


def _line(label: str, line: Line, board: chess.Board, width: int) -> Text:
    """As many whole moves as fit."""
    text = f"{label} ({score(board, line)}): {numbered(board, line.moves)}"
    return Text(textwrap.wrap(text, width, break_on_hyphens=False)[0])
