"""The recommended move, with its reason: what it does, and then the plan and the evidence."""

from collections.abc import Sequence
from itertools import pairwise

import chess

from tabiya import engine
from tabiya.advisor.advice import DECISIVE, Move, Plan
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.diagnosis.assessment import WINNING, size_of
from tabiya.advisor.diagnosis.lasting import POSTS
from tabiya.advisor.diagnosis.purposes import as_purposes, plain_purposes
from tabiya.advisor.diagnosis.tactics import NEED, RECAPTURE
from tabiya.advisor.features.merits.merit import WORTHWHILE, Merit
from tabiya.advisor.planning.drafts import Service, service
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
TELLING = 22
#: In centipawns: a side that is so far behind has no use for a small merit.
HOPELESS = 800

#: These kinds of purpose are never worth adding to another.
_SLIGHT = ("supports", "check", "restrains")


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
    plan = _plan_served(plans, move, False)
    coach = "A curated case recommends it." * (move in consultation.coached_moves)
    if guidance := consultation.guidance:
        remarks = guidance.assess(move)
        is_telling = bool(merits) and merits[0].weight >= TELLING
        is_apt = not (merits or otherwise) or (
            remarks.follows and not remarks.breaks and not is_decided
        )
        is_method = guidance.decided or move == guidance.method_move
        is_by_principle = is_apt and not (is_telling or plan)
        if is_by_principle and remarks.follows and not (is_method or remarks.breaks):
            return f"It {remarks.follows[0].fact}. {remarks.follows[0].maxim}. {coach}".strip()
        if is_method or is_by_principle:
            return f"{remarks.reason} {coach}".strip()
    is_concrete = bool(merits) and merits[0].weight >= NEED
    if plan and plans[0].route[1:]:  # The plan says where the man is going.
        merits = [
            each
            for each in merits
            if each.squares >> move.to_square & 1 or each.kind != "improves_piece"
        ]
    if plan and plans[0].route[1:]:
        merits = [each for each in merits[:1] if each.weight >= WORTH_ADDING]
        plan = _plan_served(plans, move, bool(merits))
    if merits and plans and _foretells(merits[0], plans[0], move):
        plan = ""  # That has been said.
    if not (merits or plan) and plans and _waits_for(plans[0], consultation.board.san(move)):
        otherwise = f"It prepares {plans[0].moves}."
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


def _waits_for(plan: Plan, san: str) -> bool:
    verdict = plan.verdict
    return bool(verdict and verdict.preparation == (san,) and verdict.unprepared and not plan.after)


def _foretells(merit: Merit, plan: Plan, move: chess.Move) -> bool:
    """Whether it speaks of a later step of the plan."""
    later = (chess.Move.from_uci(each).to_square for each in plan.route if each != move.uci())
    is_ahead = merit.kind in ("prepares", "threatens", "supports") and plan.route[1:]
    return bool(is_ahead) and any(merit.squares >> each & 1 for each in later)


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


def _plan_served(plans: Sequence[Plan], move: chess.Move, is_added: bool) -> str:
    """A sentence, which `is_added` to another reason only if the plan's moves do not say it."""
    for plan in plans:
        how = service(plan.route, move)
        # A plan that has to wait can still be prepared.
        if not how or (how != "prepares" and plan.verdict and plan.verdict.status == "refuted"):
            continue
        if not (plan.route[1:] or plan.curated):
            return "It is the usual idea in such positions." * (plan is plans[0])
        does, is_news = _step_toward(plan, move, how)
        return f"It {'also ' * is_added}{does}." * (is_news or not is_added)
    return ""


def _step_toward(plan: Plan, move: chess.Move, how: Service) -> tuple[str, bool]:
    """What the move does for the plan, and whether that is worth saying beside another reason."""
    goal, others = plan.steps[-1], [each for each in plan.route if each != move.uci()]
    is_journey = all(one[2:4] == other[:2] for one, other in pairwise(others))
    is_teamwork = how == "prepares" and (move.uci()[2:] == plan.main_step.to or not is_journey)
    if plan.curated or how == "carries out" or is_teamwork:
        return f'{"begins" if is_teamwork else how} the plan "{plan.name}"', plan.curated
    if goal.piece == "pawn":
        is_first = how == "begins"
        return f"{'begins the advance to' if is_first else 'prepares'} {goal.to}", not is_first
    if how == "begins":
        return f"starts the {goal.piece} on its way to {goal.to}", True
    return f"prepares to bring the {goal.piece} to {goal.to}", False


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
    if first.kind == "threatens" and first.weight < NEED - 2:  # That is seldom the whole point.
        least = 0
    second = [each for each in rest[:1] if each.weight >= least and _adds_to(first, each)]
    return " ".join([f"It {first.does}.", *(f"It also {each.does}." for each in second)])


def _adds_to(first: Merit, second: Merit) -> bool:
    if first.weight > RECAPTURE:  # Only a plain capture leaves room for a threat.
        is_capture = first.squares.bit_count() == 1
        return second.kind == "defends" or (second.kind == "threatens" and is_capture)
    shared = (first.squares & second.squares).bit_count()
    if first.kind == "threatens":
        is_idle = second.kind in POSTS and (shared or second.weight < WORTH_ADDING)
        return second.kind not in (*_SLIGHT, "pressure") and not is_idle
    if first.kind == "diagonal" and second.kind == "prepares" and shared:
        return False  # The same bishop.
    return second.kind not in _SLIGHT and not (shared > 1 and second.kind in ("pressure", *POSTS))
