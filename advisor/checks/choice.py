"""Puts the choice of a move, and the reason for it, into the answer."""

import chess

from tabiya import engine
from tabiya.advisor.advice import Move, Plan
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.precedents.track_record import precedents_for
from tabiya.advisor.search.guard import Decision
from tabiya.advisor.search.lines import written
from tabiya.common.geometry import after
from tabiya.common.hops import Hop
from tabiya.common.notation import man_on

#: A move that fewer of the precedents made is not said to be theirs in numbers.
NOTABLE_SHARE = 0.05

_NO_CASES = "No precedent offers a move here."


def unchecked_move(consultation: Consultation) -> Move:
    board = consultation.board
    if consultation.candidates:
        move = consultation.candidates[0]
        why = _why(consultation, consultation.plans.of(board.turn), move)
    else:
        move, why = max(board.legal_moves, key=lambda each: _glance(board, each)), _NO_CASES
    source = consultation.source_of(move)
    risk = "." if source == "bitbase" else ", so it may be a blunder."
    reason = f"{why} The move is unchecked: no search ran{risk}"
    return Move(move.uci(), board.san(move), source, reason, checked=False)


def searched_move(consultation: Consultation, plans: tuple[Plan, ...], decision: Decision) -> Move:
    """Given the plans of the side to move, with their verdicts, or none if tactics come first."""
    board, move = consultation.board, decision.line.moves[0]
    source = consultation.source_of(move)
    if decision.overruled:
        planned = board.san(decision.overruled.moves[0])
        fault = _fault(decision.overruled, decision.line)
        reason = f"The search overrules {planned}, the best move {whose(consultation)}, {fault}."
    elif source == "search":
        reason = f"{_NO_CASES} This is the search's choice."
    elif source == "bitbase":
        reason = _why(consultation, plans, move)
    else:
        reason = f"{_why(consultation, plans, move)} {search_verdict(board, decision)}"
    return Move(
        move.uci(),
        board.san(move),
        source,
        reason,
        checked=True,
        depth=decision.depth,
        line=written(board, decision.line),
        overruled=written(board, decision.overruled) if decision.overruled else None,
    )


def whose(consultation: Consultation) -> str:
    """Where the candidates come from."""
    return "by the principles" if consultation.guidance else "from the precedents"


def search_verdict(board: chess.Board, decision: Decision) -> str:
    """Of a move that the guard let stand."""
    gap = decision.best.score.centipawns - decision.line.score.centipawns
    if decision.leeway and decision.line.score.mate is None:
        return f"The search finds nothing more than {decision.leeway / 100:.2f} better."
    if gap <= 0:
        return "The search finds nothing better."
    return f"The search rates {board.san(decision.best.moves[0])} {gap / 100:.2f} higher."


def _why(consultation: Consultation, plans: tuple[Plan, ...], move: chess.Move) -> str:
    if consultation.guidance:
        return consultation.guidance.assess(move).reason
    return _from_cases(consultation, plans, move)


def _from_cases(consultation: Consultation, plans: tuple[Plan, ...], move: chess.Move) -> str:
    board, san = consultation.board, consultation.board.san(move)
    hop = Hop.of(board, move)
    if engine.exchange_gain(board, move) > 0:
        is_taken = board.color_at(move.to_square) is not None
        return (
            f"It takes the {man_on(board, move.to_square)}." if is_taken else "It gains material."
        )
    for number, plan in enumerate(plans):
        draft = consultation.drafts[board.turn][number]
        verdict = plan.verdict
        if verdict and verdict.status == "refuted":
            continue
        if hop in draft.lead[:1]:
            verb = "begins" if len(plan.steps) > 1 else "carries out"
            return f'It {verb} the plan "{plan.name}".'
        # A capture may have to come first, but it is made for its own sake.
        comes_first = verdict and verdict.preparation[:1] == (san,) and not board.is_capture(move)
        if hop in draft.preparations or comes_first:
            return f"It prepares {draft.lead[-1]}."
    if move in consultation.coached_moves:
        return "A curated case recommends it."
    evidence = consultation.evidence
    share = evidence.plan_shares[list(precedents_for(evidence, [hop]))].sum()
    how_many = f"{share:.0%}" if share >= NOTABLE_SHARE else "a few"
    return f"It was played in {how_many} of the similar games."


def _fault(candidate: engine.Line, best: engine.Line) -> str:
    if (best.score.mate or 0) > 0:
        return f"since there is a mate in {best.score.mate}"
    if (candidate.score.mate or 0) < 0:
        return "which is mated sooner" if best.score.mate else "which allows mate"
    return f"which is {(best.score.centipawns - candidate.score.centipawns) / 100:.2f} worse"


def _glance(board: chess.Board, move: chess.Move) -> tuple[bool, int, int]:
    """With neither cases nor search: a mate, else the exchange on its square, else the looks."""
    then = after(board, [move])
    return then.is_checkmate(), engine.exchange_gain(board, move), -engine.evaluate(then)
