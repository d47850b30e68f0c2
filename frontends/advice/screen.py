"""The answer as a few sentences on one screen of 80 by 24. The evidence is in `details`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import chess
from rich.console import Console
from rich.text import Text

from tabiya.advisor.advice import Advice, Move, Plan, Precedent, Threat
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.precedents.step_table import MOST
from tabiya.common.english import side
from tabiya.common.geometry import after, reach, with_turn
from tabiya.common.material import in_pawns, surplus
from tabiya.common.notation import numbered, read_moves
from tabiya.frontends.advice.details import trial_lines
from tabiya.frontends.console.diagram import diagram
from tabiya.frontends.console.layout import MARGIN, folded, hanging, show
from tabiya.frontends.console.streams import printable
from tabiya.frontends.wording import (
    aims,
    game_title,
    next_structure,
    plan_text,
    played_text,
    prospect_text,
    score,
    timing,
    warning_text,
)
from tabiya.fuzzy_tables.patterns import swap_colours

#: The last line of the screen is the prompt's.
ROWS = 23

#: With less closeness, a structure is named only in an even game.
_TYPICAL = 90
#: In centipawns: a greater score says no more than the words do.
_ROUT = 1000
_COMMONEST = 3
_BOARD_ROWS = 9
_BESIDE_BOARD = 20


class _Row(NamedTuple):
    label: str
    text: str
    #: Where the screen is full, the row with the highest number goes. None with 0 does.
    spare: int = 0
    bold: str = ""
    most_lines: int | None = None


def show_advice(advice: Advice, console: Console) -> None:
    board = chess.Board(advice.fen)
    summary = _summary(advice, board, console.width - _BESIDE_BOARD)
    top = [
        Text.assemble(left, " " * (_BESIDE_BOARD - len(left)), right)
        for left, right in zip_longest(
            diagram(board, board.turn, console), summary, fillvalue=Text()
        )
    ]
    rows = list(_rows(advice, advice.move, board)) if advice.move else []
    trial = list(trial_lines(advice, advice.trial, console.width)) if advice.trial else []
    while True:
        body = [line for row in rows for line in _lines(row, console.width - MARGIN)] + trial
        spare = max(reversed(rows), key=lambda row: row.spare, default=None)
        if len(top + body) <= ROWS or not (spare and spare.spare):
            break
        rows.remove(spare)
    show(top + body, console)


def _lines(row: _Row, width: int) -> Iterator[Text]:
    return hanging(row.label, folded(row.text, width, row.bold, row.most_lines))


def _summary(advice: Advice, board: chess.Board, width: int) -> list[Text]:
    if advice.move is None:
        return folded(advice.notices[-1], width, bold=advice.notices[-1])
    lines = folded(advice.assessment.text, width) if advice.assessment else []
    lines.append(Text(f"{side(board.turn)} to move.", "dim"))
    if advice.opening and advice.phase != "endgame":
        lines += folded(f"{advice.opening}.", width)
    lines.append(Text())
    for sentence, bold in _structure(advice, board):
        more = folded(sentence, width, bold)
        if len(lines + more) > _BOARD_ROWS:
            break
        lines += more
    return lines


def _structure(advice: Advice, board: chess.Board) -> Iterator[tuple[str, str]]:
    """It is left out where tactics decide, where the position is not typical of it, and where
    none of its objectives holds."""
    structure, assessment = advice.structure, advice.assessment
    is_sharp = (
        assessment
        and assessment.character != "quiet"
        and (len(advice.forced) != 2 or assessment.size == "clear")
    )
    if (
        not structure
        or is_sharp
        or advice.phase == "endgame"
        or _changes_pawns(board, advice.forced)
        or _exchanges_pawns(board, advice.move)
    ):
        return
    is_even = not in_pawns(surplus(board, chess.WHITE)) and not (
        assessment and assessment.size == "clear"
    )
    is_played = (
        not assessment
        or assessment.size != "clear"
        or any("structure" in plan.sources for plan in advice.plans.of(board.turn)[:1])
    )
    if advice.phase == "middlegame" and not (
        advice.has_precedent and (is_even or (structure.closeness >= _TYPICAL and is_played))
    ):
        return
    if wishes := aims(structure, board.turn):
        name = printable(structure.name)
        yield f"Structure: {name}{', colours reversed' * structure.reversed}.", name
        yield from ((f"{who} wants {printable(aim)}.", who) for who, aim in wishes)


def _exchanges_pawns(board: chess.Board, move: Move | None) -> bool:
    return move is not None and bool(board.pawns >> chess.Move.from_uci(move.uci).to_square & 1)


def _changes_pawns(board: chess.Board, sans: Sequence[str]) -> bool:
    return (
        after(board, read_moves(board, sans[:1] if len(sans) == 2 else sans)).pawns != board.pawns
    )


def _reply_matters(board: chess.Board, plan: Plan) -> bool:
    """Whether a plan's reason may speak of what the reply changes: it moves a pawn near the goal,
    castles, or takes other than by the only way of taking back."""
    line = PlayedLine(board, read_moves(board, plan.after))
    if len(line.moves) < 2:
        return False
    then, reply, goal = line.boards[1], line.moves[1], chess.parse_square(plan.steps[-1].to)
    if line.takes_back(1):
        return len(then.attackers(then.turn, reply.to_square)) > 1
    is_near = abs(chess.square_file(reply.to_square) - chess.square_file(goal)) <= 1
    lines = reach(chess.PIECE_NAMES.index(plan.steps[-1].piece), goal, 0)
    is_felt = is_near or lines >> reply.from_square & 1
    return bool(
        line.victims[1]
        or then.is_castling(reply)
        or (then.pawns >> reply.from_square & 1 and is_felt)
    )


def _is_news(threat: Threat, advice: Advice, move: Move, board: chess.Board) -> bool:
    """Not if the move's reason tells of it, or a capture changes the matter, or it is too small."""
    is_told = any(
        each.kind == "defends" and each.squares == threat.squares for each in move.purposes[:2]
    )
    if is_told or threat.kind == "mate":
        return not is_told
    is_a_pawn = all(
        board.piece_type_at(chess.parse_square(each)) == chess.PAWN for each in threat.squares
    )
    is_decided = advice.assessment is not None and advice.assessment.size == "winning"
    played = chess.Move.from_uci(move.uci)
    attacker = with_turn(board, not board.turn).parse_san(threat.moves[0]).from_square
    is_put_off = (
        any(each.kind == "trade" for each in move.purposes[:1])
        and played.to_square != attacker
        and chess.square_name(played.from_square) not in threat.squares
    )
    return not (is_a_pawn or is_decided or (board.is_capture(played) and not is_put_off))


def _rows(advice: Advice, move: Move, board: chess.Board) -> Iterator[_Row]:
    is_mating = move.line is not None and move.line.mate is not None
    for threat in advice.threats[:1]:
        is_perpetual = any(each.kind == "perpetual" for each in move.purposes)
        if not (is_mating or is_perpetual) and _is_news(threat, advice, move, board):
            yield _Row("Threat", threat.text)
    written = numbered(board, [move.san])
    is_drawn = advice.assessment is not None and advice.assessment.chances.draws == 1
    is_telling = move.line and not (is_mating or is_drawn) and abs(move.line.centipawns) < _ROUT
    worth = f" ({score(board, move.line)})" if move.line and is_telling else ""
    yield _Row("Move", f"{written}{worth}  {move.reason}", bold=written)
    if advice.trial:
        return
    if move.alternative:
        yield _Row("", move.alternative, 2)
    is_calm = not advice.assessment or (
        advice.assessment.character == "quiet" and advice.assessment.size != "clear"
    )
    if advice.kpk:
        yield from (_Row("" if n else "Goals", line) for n, line in enumerate(advice.kpk.lines))
    elif ending := advice.ending:
        yield _Row("Ending", f"{ending.name}. {ending.method}", bold=ending.name)
    ours = _shown(advice, board)
    yield from _plans(advice, ours, move, board)
    if advice.phase == "opening":
        yield from _opening(advice, board, is_calm)
    yield from _games(advice, ours, move)


def _opening(advice: Advice, board: chess.Board, is_calm: bool) -> Iterator[_Row]:
    if is_calm and (prospect := next_structure(advice)):
        yield _Row("Ahead", prospect_text(board, prospect), 2, prospect.structure.name)
    if advice.played:
        yield _Row("Played", played_text(board, advice.played, _COMMONEST))
    elif len(advice.candidates) > 1 and is_calm and not advice.precedents:
        moves = ", ".join(candidate.san for candidate in advice.candidates)
        yield _Row("Moves", f"The principles allow {moves}.", most_lines=2)


def _shown(advice: Advice, board: chess.Board) -> list[Plan]:
    """Of the side to move. A second one that has to wait must be what most games had, or the
    structure's own and sound once it is prepared."""
    return [
        plan
        for number, plan in enumerate(advice.plans.of(board.turn)[:2])
        if not (number and timing(advice, plan))
        or plan.curated
        or (not plan.after and (plan.support > MOST or _is_due(plan)))
    ]


def _is_due(plan: Plan) -> bool:
    return "structure" in plan.sources and not (plan.verdict and plan.verdict.status == "refuted")


def _plans(advice: Advice, ours: Sequence[Plan], move: Move, board: chess.Board) -> Iterator[_Row]:
    theirs = advice.plans.of(not board.turn)
    # A plan that is the move itself has been explained with it.
    to_come = [plan for plan in ours if plan.route != (move.uci,) or plan.curated or plan.after]
    for number, plan in enumerate(to_come):
        text = plan_text(advice, plan)
        if (plan.after[2:] or _reply_matters(board, plan)) and not number:
            is_listed = plan.route[0] == move.uci
            line = PlayedLine(board, read_moves(board, plan.after))
            text = f"After {line.written(is_listed)}. {text}"
        label = (
            "Also"
            if number
            else "Then"
            if move.uci not in plan.route and plan.verdict and not timing(advice, plan)
            else "Plan"
        )
        yield _Row(label, text, 3 * number, plan.moves)
    for plan in advice.warnings.of(board.turn):
        yield _Row("Avoid", warning_text(plan), 2, plan.moves)
    for plan in theirs[:1]:
        if any(_is_twin(plan, each) for each in to_come):
            plan = replace(plan, reason="")
        yield _Row(side(not board.turn), plan_text(advice, plan), 1, plan.moves)


def _is_twin(theirs: Plan, ours: Plan) -> bool:
    """Whether its reason has just been given. Each pawn break has its own."""
    is_alike = theirs.main_step.piece != "pawn" or swap_colours(theirs.reason) == ours.reason
    return theirs.name == ours.name and is_alike


def _games(advice: Advice, ours: Sequence[Plan], move: Move) -> Iterator[_Row]:
    """A coach's or an annotator's words, and a game that shows a plan."""
    games: dict[str, Precedent] = {game.id: game for game in advice.precedents}
    noted = [
        game for game in games.values() if game.curated or (game.comment and advice.has_precedent)
    ]
    for game in noted[:1]:
        comment = f': "{printable(game.comment)}"' if game.comment else ""
        yield _Row(
            "Coach" if game.curated else "Note", f"{game_title(game)}{comment}", most_lines=3
        )
    for plan in [plan for plan in ours if plan.models][:1]:
        game = games[plan.models[0].id]
        is_clear = plan is ours[0] and (len(ours) == 1 or move.uci in plan.route)
        shown = "the idea" if is_clear else f'the plan "{printable(plan.name)}"'
        shown += " with colours reversed" * game.reversed
        yield _Row("Game", f"{game_title(game)}, shows {shown}: {plan.models[0].moves}.", 2)
    if ours and not advice.has_precedent and not any(plan.models for plan in ours):
        whose = (
            "the plans are the engine's" if advice.assessment else "take these plans as hints only"
        )
        yield _Row("Games", f"No master game is close, so {whose}.", 1)
