"""The recommended move, with its reason: what it does, and then the plan and the evidence."""

from collections.abc import Sequence

import chess

from tabiya import engine
from tabiya.advisor.advice import DECISIVE, Move, Plan
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.diagnosis.assessment import WINNING, size_of
from tabiya.advisor.diagnosis.foresight import WORTHWHILE
from tabiya.advisor.diagnosis.purposes import as_purposes, plain_purposes
from tabiya.advisor.diagnosis.tactics import NEED, RECAPTURE
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.planning.drafts import service
from tabiya.advisor.precedents.track_record import precedents_for
from tabiya.advisor.search.guard import Decision
from tabiya.advisor.search.lines import written
from tabiya.advisor.tell.priority import AS_GOOD
from tabiya.common.geometry import after
from tabiya.common.hops import Hop

#: That masters made a move is worth saying if this share of them did.
NOTABLE_SHARE = 0.3
#: A second purpose is told if it has this weight.
WORTH_ADDING = 30
#: In an opening or an ending, the principles explain a move that has no purpose of this weight.
TELLING = 25
#: In centipawns: a side that is so far behind has no use for a small merit.
HOPELESS = 800


def unchecked_move(consultation: Consultation, plans: Sequence[Plan]) -> Move:
    board = consultation.board
    move = next(iter(consultation.candidates), None) or max(
        board.legal_moves, key=lambda each: _at_a_glance(board, each)
    )
    merits, source = plain_purposes(board, move), consultation.source_of(move)
    risk = "." if source == "bitbase" else ", so it may be a blunder."
    why = _why(consultation, plans, move, merits) or (
        "" if consultation.candidates else "No precedent offers a move here."
    )
    reason = f"{why} The move is unchecked: no search ran{risk}".strip()
    return Move(move.uci(), board.san(move), source, reason, False, purposes=as_purposes(merits))


def searched_move(
    consultation: Consultation,
    plans: Sequence[Plan],
    decision: Decision,
    merits: Sequence[Merit] = (),
    otherwise: str = "",
    more: str = "",
) -> Move:
    """Given the plans of the side to move, what to say if the move has no merits, and a sentence
    to end with."""
    board, move = consultation.board, decision.line.moves[0]
    why = _why(
        consultation, plans, move, merits, otherwise, decision.line.score.centipawns, bool(more)
    )
    return Move(
        move.uci(),
        board.san(move),
        consultation.source_of(move),
        f"{why} {more}".strip(),
        checked=True,
        depth=decision.depth,
        line=written(board, decision.line),
        overruled=written(board, decision.overruled) if decision.overruled else None,
        purposes=as_purposes(merits),
    )


def _why(
    consultation: Consultation,
    plans: Sequence[Plan],
    move: chess.Move,
    merits: Sequence[Merit],
    otherwise: str = "",
    score: int = 0,
    is_continued: bool = False,
) -> str:
    is_decided = size_of(score) == "winning"
    is_table = consultation.guidance and consultation.guidance.decided
    # In a lost game, a move that saves no more than a pawn is not forced.
    is_forced = bool(merits) and merits[0].weight > NEED + 1 and merits[0].kind != "sacrifice"
    if score <= -DECISIVE and otherwise and not is_table:
        return f"{told(merits[:1]) * is_forced} {otherwise}".strip()
    has_point = bool(merits) and merits[0].weight >= WORTHWHILE
    if -DECISIVE < score <= -(HOPELESS if has_point else 1.5 * WINNING) and not (
        is_forced or is_table
    ):
        return "Nothing saves the game, and this resists as well as any move."
    plan = _plan_served(plans, move)
    coach = "A curated case recommends it." * (move in consultation.coached_moves)
    if guidance := consultation.guidance:
        remarks = guidance.assess(move)
        is_telling = bool(merits) and merits[0].weight >= TELLING
        is_apt = not (merits or otherwise) or (
            remarks.follows and not remarks.breaks and not is_decided
        )
        is_method = guidance.decided or move == guidance.method_move
        if is_method or (is_apt and not (is_telling or plan)):
            return f"{remarks.reason} {coach}".strip()
    is_concrete = bool(merits) and merits[0].weight >= NEED
    if plan and plans[0].route[1:]:  # The plan says where the man is going.
        merits = [
            each
            for each in merits
            if each.squares >> move.to_square & 1 or each.kind != "improves_piece"
        ]
    if plan:
        merits = [m for m in merits[:1] if m.weight >= WORTH_ADDING or not plans[0].route[1:]]
    if (
        merits
        and merits[0].kind == "prepares"
        and service(plans[0].route if plans else (), move) == "prepares"
    ):
        plan = ""  # That has been said.
    sentences = [told(merits), plan] if merits or plan else [otherwise]
    is_even = size_of(score) in ("level", "slight")
    if (
        plans
        and merits
        and is_even
        and not (plan or is_concrete or any(each.kind == "prepares" for each in merits[:2]))
    ):
        sentences.append(_why_not_the_plan(plans[0]))
    is_bare = not (coach or guidance or is_concrete or is_decided or plans or is_continued)
    if is_bare and is_even and consultation.has_precedent:
        sentences.append(_evidence(consultation, move))
    return " ".join(filter(None, [*sentences, coach]))


def _evidence(consultation: Consultation, move: chess.Move) -> str:
    evidence, board = consultation.evidence, consultation.board
    share = evidence.plan_shares[list(precedents_for(evidence, [Hop.of(board, move)]))].sum()
    is_notable = share >= NOTABLE_SHARE and not board.is_capture(move)
    return (
        f"Masters played it, now or soon, in {share:.0%} of the similar games."
        if is_notable
        else ""
    )


def _why_not_the_plan(plan: Plan) -> str:
    """One that has to be prepared says so itself."""
    verdict = plan.verdict
    if not verdict or verdict.status != "playable" or (verdict.cost or 0) <= 3 * AS_GOOD:
        return ""
    return f"That is stronger than {verdict.line.moves[0]} at once."


def _plan_served(plans: Sequence[Plan], move: chess.Move) -> str:
    for plan in plans:
        how = service(plan.route, move)
        # A plan that has to wait can still be prepared.
        if how == "prepares" or (how and not (plan.verdict and plan.verdict.status == "refuted")):
            if plan.route[1:] or plan.curated:
                how = "begins" if how == "prepares" and move.uci()[2:] == plan.main_step.to else how
                return f'It {how} the plan "{plan.name}".'
            return "It is the usual idea in such positions." * (plan is plans[0])
    return ""


def _at_a_glance(board: chess.Board, move: chess.Move) -> tuple[bool, int, int]:
    """With neither cases nor search: a mate, else the exchange on its square, else the looks."""
    then = after(board, [move])
    return then.is_checkmate(), engine.exchange_gain(board, move), -engine.evaluate(then)


def told(merits: Sequence[Merit]) -> str:
    """The first in a sentence, and the second if it adds something of weight."""
    if not merits:
        return ""
    first, *rest = merits
    least = WORTHWHILE if first.kind in ("escapes_check", "takes", "sacrifice") else WORTH_ADDING
    second = [
        each
        for each in rest[:1]
        if each.weight >= least and (first.weight <= RECAPTURE or each.kind == "defends")
    ]
    return " ".join([f"It {first.does}.", *(f"It also {each.does}." for each in second)])
