"""What a game looks like in the terminal."""

from collections.abc import Iterable, Iterator

import chess
from rich.console import Console
from rich.text import Text

from tabiya.advisor.advice import Advice, Line
from tabiya.casebase.openings import opening_of
from tabiya.common.english import side
from tabiya.common.material import in_pawns, surplus
from tabiya.common.notation import in_san, numbered
from tabiya.frontends.console.diagram import diagram
from tabiya.frontends.console.layout import beside, folded, hanging, plain
from tabiya.frontends.console.streams import printable
from tabiya.frontends.play import phrases
from tabiya.frontends.play.clocks import clock_face
from tabiya.frontends.play.game import LiveGame, Ply
from tabiya.frontends.wording import plan_text, score, warning_text, why_no_plans

_RECENT_PLIES = 6
_LINE_PLIES = 8
_PLANS = 3
_LABEL = 8

#: The squares of the last move and of a king in check, with 256 colours and with 16.
_MOVED, _CHECKED = "on color(107)", "on color(167)"
_BASIC_SQUARES, _BASIC_MOVED, _BASIC_CHECKED = ("on green", "on yellow"), "on cyan", "on red"
_BASIC_INK = {chess.WHITE: "bold bright_white", chess.BLACK: "black"}


def position(game: LiveGame, bottom: chess.Color, console: Console) -> list[Text]:
    """The board, and beside it the players, the clocks and the last moves."""
    board, ending = game.board, game.ending
    state = f"{side(board.turn)} to move{', in check' * board.is_check()}."
    panel = [
        _player(game, not bottom),
        Text(),
        Text(str(opening_of(board) or ""), "dim"),
        Text(_recent_moves(board), "dim"),
        Text(f"{ending.text} {ending.result}" if ending else state, "bold" if ending else ""),
        Text(),
        Text(),
        _player(game, bottom),
    ]
    return [Text(), *beside(_board(board, bottom, console), panel, console)]


def _board(board: chess.Board, bottom: chess.Color, console: Console) -> list[Text]:
    """The usual diagram with wider squares. Without colour, brackets mark the last move."""
    moved = (board.peek().from_square, board.peek().to_square) if board.move_stack else ()
    checked = board.king(board.turn) if board.is_check() else None
    *ranks, letters = diagram(board, bottom, console)
    lines = []
    for row, rank in enumerate(ranks):
        line = rank[:2]
        for column in range(8):
            square = chess.square(column, 7 - row) ^ (0 if bottom == chess.WHITE else 63)
            narrow = rank[2 + 2 * column : 4 + 2 * column]
            cell = narrow[1:] + narrow
            if console.color_system is None:
                cell = Text(f"[{narrow.plain[0]}]") if square in moved else cell
            elif console.color_system in ("256", "truecolor"):
                cell.stylize(_CHECKED if square == checked else _MOVED if square in moved else "")
            else:
                shade = _BASIC_MOVED if square in moved else _BASIC_SQUARES[(row + column + 1) % 2]
                ink = _BASIC_INK[bool(board.color_at(square))]
                shade = _BASIC_CHECKED if square == checked else shade
                cell = Text(cell.plain.replace(".", " "), f"{ink} {shade}")
            line.append(cell)
        lines.append(line)
    return [*lines, Text.assemble(("   " + "  ".join(letters.plain.split()), "dim"))]


def _player(game: LiveGame, colour: chess.Color) -> Text:
    line = plain(f"{side(colour)}: {game.terms.name_of(colour)}")
    if (seconds := game.seconds_of(colour)) is not None:
        line.append(f"  {clock_face(seconds)}", "bold")
    if in_pawns(men := surplus(game.board, colour)) > 0:
        line.append(f"  +{in_pawns(men)}", "dim")
    return line


def _recent_moves(board: chess.Board) -> str:
    earlier = board.copy(stack=_RECENT_PLIES - board.ply() % 2)
    start = earlier.root()
    return numbered(start, in_san(start, earlier.move_stack))


def all_moves(board: chess.Board, width: int) -> Iterator[Text]:
    start = board.root()
    return said("Moves", [numbered(start, in_san(start, board.move_stack)) or "None yet."], width)


def said(label: str, sentences: Iterable[str], width: int) -> Iterator[Text]:
    lines = [line for each in sentences for line in folded(printable(each), width - _LABEL)]
    return hanging(label, lines, _LABEL)


def why(before: chess.Board, ply: Ply, width: int) -> Iterator[Text]:
    if ply.line:
        yield from said("Here", [phrases.standing(before, ply.line)], width)
    first = f"{numbered(before, [before.san(ply.move)])}  {ply.reason}"
    yield from said("Why", [first, *_lines(before, ply.line, ply.overruled)], width)


def hint(board: chess.Board, advice: Advice, width: int) -> Iterator[Text]:
    assert advice.move
    yield from said("Here", [advice.assessment.text] if advice.assessment else [], width)
    yield from said("Threat", [threat.text for threat in advice.threats[:1]], width)
    move = advice.move
    first = f"{numbered(board, [move.san])}  {move.reason}"
    yield from said("Hint", [first, *_lines(board, move.line, move.overruled)], width)


def _lines(board: chess.Board, line: Line | None, overruled: Line | None) -> Iterator[str]:
    for label, each in phrases.labelled_lines(line, overruled):
        yield f"{label} ({score(board, each)}): {numbered(board, each.moves[:_LINE_PLIES])}"


def plans(game: LiveGame, advice: Advice, width: int) -> Iterator[Text]:
    """Those of the side to move, without the move to play, and the one that Tabiya is following."""
    board = game.board
    if structure := advice.structure:
        outlook = structure.white if board.turn == chess.WHITE else structure.black
        wants = [f"{side(board.turn)} wants {aim}." for aim in outlook.objectives[:1]]
        yield from said("Pawns", [" ".join([f"{structure.name}.", *wants])], width)
    if ending := advice.ending:
        yield from said("Ending", [f"{ending.name}. {ending.method}"], width)
    sentences = [plan_text(advice, plan) for plan in advice.plans.of(board.turn)]
    yield from said("Plan", sentences or _without_plans(advice), width)
    yield from said("Avoid", [warning_text(plan) for plan in advice.warnings.of(board.turn)], width)
    if own := phrases.plan_followed(board, game.intention_of(not board.turn)):
        yield from said("Tabiya", [own], width)


def _without_plans(advice: Advice) -> list[str]:
    if advice.kpk:
        return list(advice.kpk.lines)
    if advice.ending:
        return []
    if advice.phase == "middlegame":
        return [why_no_plans(advice)]
    follows = advice.principles.follows[:_PLANS] if advice.principles else ()
    return [f"{each.maxim}." for each in follows] or ["No principle applies here: calculate."]
