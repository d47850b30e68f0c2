"""Whether a plan goes with the recommended move, and is safe as it is told."""

from itertools import pairwise

import chess

from tabiya import engine
from tabiya.advisor.advice import Verdict
from tabiya.advisor.checks.examiner import Examiner
from tabiya.advisor.diagnosis.settle import IN_DANGER
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.planning.drafts import Draft, service
from tabiya.common.geometry import after, with_turn
from tabiya.common.hops import Hop, played_alone
from tabiya.common.material import VALUES
from tabiya.common.notation import read_moves
from tabiya.engine.consequences import loot


def needs_the_reply(draft: Draft, forced: PlayedLine, main: PlayedLine) -> bool:
    """Whether a plan that is to follow the move is safe only thanks to the reply, or is aimed
    at the piece that made it, though the other side is free to make another."""
    if not forced.moves:
        is_next = not (draft.is_strategic or service(draft.plan.route, main.moves[0]))
        is_free = not main.boards[1].is_check()
        return is_next and is_free and _loosens(with_turn(main.boards[1], main.colour), draft)
    if forced.victims[-1] or forced.boards[-2].is_check():
        return False
    replied = 1 << forced.moves[-1].to_square & ~forced.boards[-1].pawns
    unanswered = with_turn(forced.boards[-2], forced.colour)
    return bool(draft.targets & replied) or _loosens(unanswered, draft)


def fits(
    examiner: Examiner, draft: Draft, verdict: Verdict, board: chess.Board, move: chess.Move
) -> bool:
    """Whether a plan that works also goes with the recommended move: one of ours must still work
    after it, and one of theirs must need no more than its own first moves."""
    if draft.goal.colour != board.turn:
        return verdict.status == "playable" or len(verdict.preparation) == len(draft.preparations)
    first = Hop.of(board, move)
    if service(draft.plan.route, move) or verdict.preparation[:1] == (board.san(move),):
        return True
    steps = [first, *draft.preparations, *draft.lead]
    return played_alone(board, steps) is not None and examiner.attempt(steps).works


def sheds_material(board: chess.Board, draft: Draft, verdict: Verdict) -> bool:
    """Whether a piece's step leaves something to be taken. It may be sound, but it is no plan."""
    line = PlayedLine(board, read_moves(board, verdict.line.moves))
    steps = {hop.move for hop in draft.lead if hop.piece != chess.PAWN}
    return any(
        move in steps
        and not line.victims[ply]
        and engine.exchange_gain(line.boards[ply + 1], answer) > 0
        and not any(line.victims[ply + 2 : ply + 3])
        for ply, (move, answer) in enumerate(pairwise(line.moves))
    )


def _loosens(board: chess.Board, draft: Draft) -> bool:
    """Whether its first move leaves more to be taken than before. A pawn may be offered."""
    move = (*draft.preparations, *draft.lead)[0].move
    if not board.is_legal(move) or board.pawns >> move.from_square & 1:
        return False
    before, then = (loot(each, not board.turn).most for each in (board, after(board, [move])))
    return then > before and not board.is_capture(move)


def hangs(board: chess.Board, draft: Draft) -> bool:
    """Whether it begins by putting a piece where that is simply taken, or by exposing one."""
    move = draft.lead[0].move
    return (
        not draft.plan.curated
        and board.is_legal(move)
        and (
            engine.exchange_gain(board, move) <= -IN_DANGER
            or loot(after(board, [move]), not board.turn).most >= 100 * VALUES[chess.KNIGHT]
        )
    )
