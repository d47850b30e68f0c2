"""Proposes one side's plans, from every source at once.

Precedents and playouts go into one table of steps, and the structure's objectives and the point
count add steps of their own. Each step that has a fair chance is followed to its goal, and is
proposed if something on this board speaks for that goal.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_

import chess
import numpy as np

from tabiya.advisor.advice import Plan, PlanSource
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.planning.drafts import FIRST, Draft
from tabiya.advisor.planning.manoeuvres import LEAST_GAMES, Manoeuvre, manoeuvre_to
from tabiya.advisor.planning.reasons import GOOD_REASON, merits_of_goal, reason_for
from tabiya.advisor.planning.steps_of_plan import MAX_STEPS, steps_of
from tabiya.advisor.planning.teamwork import teamwork
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.listing import are_close
from tabiya.advisor.precedents.resemblance import Resemblance
from tabiya.advisor.precedents.step_table import MOST, NEVER, Aim, StepTable
from tabiya.advisor.precedents.track_record import model_games, score_of
from tabiya.casebase.index.cases import positions_in
from tabiya.casebase.index.metric import Reals
from tabiya.common.geometry import with_turn
from tabiya.common.hops import Hop, hops_along, played_alone, spelled
from tabiya.common.preconditions import Need
from tabiya.engine import exchange_gain
from tabiya.fuzzy_tables.patterns import swap_colours

#: The playouts' share of the vote on routes and preparations, beside precedents.
PLAYOUT_SHARE = 0.55
#: A step with less of a chance is not looked at, unless it is usual.
LEAST_CHANCE = 0.18
#: A plan is likely from this chance on, by the man that leads it. Pieces go to and fro, and so make
#: many steps that are no plan. An interest of 1 needs just this, and a greater one less.
LIKELY = {
    chess.PAWN: 0.3,
    chess.KNIGHT: 0.29,
    chess.BISHOP: 0.28,
    chess.ROOK: 0.29,
    chess.QUEEN: 0.35,
    chess.KING: 0.3,
}
#: Chances are weighed by this power of the interest.
TASTE = 0.5
#: And the structure's own plans go before others that are worth up to so many times as much.
#: The classic slow ones go further, since short playouts seldom get round to them.
STRATEGIC, CLASSIC = 1.35, 1.8
#: A plan is usual if this share of close precedents had it, and it is of this interest.
USUAL, NOTABLE = 0.22, 1.1
#: A plan of less interest than this is a routine move.
WEIGHTY = 1
#: Teamwork gives way to a part of it that has so many times its interest.
OUTSHINES = 1.35
#: A source is named if this share of its games had the step.
SOURCE_SHARE = 0.1


class Proposer:
    """`chances` and `wanted` are by step, with the side seen as White."""

    def __init__(
        self,
        evidence: Evidence,
        colour: chess.Color,
        playouts: Sequence[Sequence[chess.Move]],
        chances: Reals,
        wanted: Collection[Aim],
    ) -> None:
        self.colour, self.chances = colour, chances
        self._evidence, self._wanted = evidence, wanted
        self._board = with_turn(evidence.board, colour)
        self._precedents = self._table = StepTable(evidence, colour)
        self._playouts, self._are_close = len(playouts), are_close(evidence)
        if playouts:
            places = [*evidence.cases.places, *positions_in(evidence.board, playouts)]
            shares = np.r_[
                evidence.plan_shares * (1 - PLAYOUT_SHARE),
                np.full(len(playouts), PLAYOUT_SHARE / len(playouts)),
            ]
            self._table = StepTable(
                Evidence.of_games(evidence.board, places), colour, shares / shares.sum()
            )

    @cached_property
    def manoeuvres(self) -> list[Manoeuvre]:
        """The best first."""
        table = self._table
        is_usual = self._precedents.support >= USUAL
        enough = min(LEAST_GAMES, 1 + len(table.shares) // 10)
        aims = (
            aim
            for aim in table.aims(np.maximum(self.chances, LEAST_CHANCE * is_usual), LEAST_CHANCE)
            if (aim.piece != chess.KING or table.is_ending)
            and (aim in self._wanted or table.games(aim).sum() >= enough)
        )
        found = filter(None, (manoeuvre_to(table, aim, self._wanted, self.chances) for aim in aims))
        return sorted(found, key=self._rank)

    def drafts(self) -> Iterator[Draft]:
        """The best first. No two move the same man or have one name. Only a pawn's and a piece's
        may end on one square, since either may turn out to fail."""
        is_played_out = self._playouts and self._evidence.phase == "middlegame"
        found = teamwork(self._table, self.chances) if is_played_out else ()
        teams = [team for team in found if not self._is_outshone(team)]
        taken: set[object] = set()
        for lead in sorted([*self.manoeuvres, *teams], key=self._rank):
            is_pawn = lead.aim.piece == chess.PAWN
            marks = {("man", lead.route[0]), ("square", lead.route[-1], is_pawn), lead.kind.name}
            if not (self._odds(lead) >= FIRST or self._is_usual(lead)) or marks & taken:
                continue
            if draft := self._of_team(lead) if lead.team else self._of_one_man(lead):
                # Teamwork fails more easily than a step of it, which is kept in reserve.
                taken |= {lead.kind.name} if lead.team else marks
                yield draft

    def _of_team(self, lead: Manoeuvre) -> Draft | None:
        hops = tuple(hop for each in lead.team for hop in hops_along(self.colour, *each))
        if len(hops) > MAX_STEPS or not self._board.is_legal(hops[0].move):
            return None
        main = hops_along(self.colour, lead.aim.piece, lead.route)[-1]
        plan = self._plan(lead, hops, main, self._said(lead.kind.why))
        targets = lead.targets if self.colour else chess.flip_vertical(lead.targets)
        is_weighty = lead.kind.interest >= WEIGHTY
        return Draft(
            plan, (), hops, main, is_weighty, self._odds(lead), targets=targets, is_teamwork=True
        )

    def _of_one_man(self, lead: Manoeuvre) -> Draft | None:
        # In an opening, every piece is about to come out somewhere. That is no plan.
        is_routine = lead.kind.interest < WEIGHTY and len(lead.route) == 2
        if is_routine and self._evidence.phase == "opening":
            return None
        before, journey = steps_of(self._table, lead) or ((), ())
        hops, board = before + journey, self._board
        if not (hops and board.is_legal(hops[0].move)):
            return None
        merits = merits_of_goal(board, hops)
        # In an ending, most games have some pawn move or other.
        is_expected = self._is_wanted(lead) or (self._is_usual(lead) and not self._table.is_ending)
        own = self._said(lead.kind.words_for(lead.goal)[1])
        if not (reason := own or reason_for(lead.goal, merits, is_expected, self.colour)):
            return None

        def explain(later: chess.Board) -> str:
            if played_alone(later, hops) is None:
                return reason  # The verdict will say what is in its way.
            return reason_for(lead.goal, merits_of_goal(later, hops), is_expected, self.colour)

        is_mere_space = not (own or is_expected or lead.goal.pieces_hit) and all(
            each.kind in ("space", "centre") for each in merits[:1]
        )
        to_main = journey[: lead.aims.index(lead.aim) + 1]
        if to_main != journey and not self._is_wanted(lead) and _ends_en_prise(board, hops):
            return None  # No verdict looks beyond the main step.
        draft = Draft(
            self._plan(lead, hops, to_main[-1], reason),
            before,
            to_main,
            journey[-1],
            lead.kind.interest >= WEIGHTY and not is_mere_space,
            self._odds(lead),
            self._is_usual(lead),
            self._is_strategic(lead),
            _targets(board, lead, merits),
            is_exchange=bool(lead.goal.victim),
            is_classic=self._is_classic(lead),
            explain=None if own else explain,
        )
        breaks = [each for each in merits if each.kind == "pawn_break"]
        pawns = _targets(board, lead, breaks)
        if breaks and draft.targets & ~board.pawns and not pawns & ~board.pawns:
            plan = replace(draft.plan, reason=own or f"This {breaks[0].does}.")
            return replace(draft, plainer=replace(draft, plan=plan, targets=pawns, explain=None))
        return draft

    def _is_outshone(self, lead: Manoeuvre) -> bool:
        """Whether one piece's part in a team is a greater plan by itself."""
        ends = {(piece, route[-1]) for piece, route in lead.team}
        least = OUTSHINES * max(lead.kind.interest, WEIGHTY)
        return any(
            (each.aim.piece, each.route[-1]) in ends and each.kind.interest > least
            for each in self.manoeuvres
        )

    def _rank(self, lead: Manoeuvre) -> float:
        return -self._worth(lead) * self._precedence(lead)

    def _odds(self, lead: Manoeuvre) -> float:
        return self._worth(lead) / LIKELY[lead.aim.piece]

    def _worth(self, lead: Manoeuvre) -> float:
        return float(self.chances[lead.aim.number] * lead.kind.interest**TASTE)

    def _precedence(self, lead: Manoeuvre) -> float:
        if self._is_classic(lead):
            return CLASSIC
        return STRATEGIC if self._is_strategic(lead) else 1

    def _is_classic(self, lead: Manoeuvre) -> bool:
        is_standard = self._is_wanted(lead) or self._precedents.support[lead.aim.number] > MOST
        return self._is_usual(lead) and bool(is_standard and lead.kind.why)

    def _is_usual(self, lead: Manoeuvre) -> bool:
        support = self._precedents.support[lead.aim.number]
        is_notable = lead.kind.interest >= NOTABLE and not lead.team
        return bool(self._are_close and support >= USUAL and is_notable)

    def _is_strategic(self, lead: Manoeuvre) -> bool:
        return self._is_usual(lead) and (self._is_wanted(lead) or bool(lead.kind.why))

    def _is_wanted(self, lead: Manoeuvre) -> bool:
        return not set(lead.aims).isdisjoint(self._wanted)

    def _said(self, text: str) -> str:
        return text if self.colour == chess.WHITE else swap_colours(text)

    def _sources(self, lead: Manoeuvre) -> Iterator[PlanSource]:
        if self._precedents.support[lead.aim.number] >= SOURCE_SHARE:
            yield "precedents"
        if (
            self._playouts
            and (self._table.when[-self._playouts :, lead.aim.number] < NEVER).mean()
            >= SOURCE_SHARE
        ):
            yield "playouts"
        if self._is_wanted(lead):
            yield "structure"

    def _plan(self, lead: Manoeuvre, hops: Sequence[Hop], main: Hop, reason: str) -> Plan:
        evidence, table = self._evidence, self._precedents
        games = table.games(lead.aim)
        aims = [Aim(hop.piece, hop.target ^ chess.A8 * (not self.colour)) for hop in hops]
        shown = {
            case: [table.action(case, aim) for aim in aims] for case in games.nonzero()[0].tolist()
        }
        models = model_games(
            evidence,
            self.colour,
            {
                c: made
                for c, made in shown.items()
                if lead.kind.interest >= WEIGHTY and table.shows(c, lead.aims[-1], lead.route[0])
            },
        )
        actions = [table.action(case, lead.aim) for case in models][:1]
        needs = [
            need
            for action in actions
            for need in evidence.cases.preconditions(action, evidence.board.turn)
        ]
        resemblance = Resemblance(evidence, games, hops) if shown else None
        return Plan(
            name=lead.kind.name,
            moves=spelled(evidence.board, hops),
            idea=self._said(lead.kind.words_for(lead.goal)[0]),
            steps=tuple(hop.step for hop in hops),
            route=tuple(hop.move.uci() for hop in hops),
            main_step=main.step,
            support=round(float(table.support[lead.aim.number]), 3),
            games=len(shown),
            score=score_of(evidence, self.colour, games),
            precedents=tuple(model.id for model in models.values()),
            models=tuple(models.values()),
            # That the square is free, and that there is a man to go to it, needs no saying.
            preconditions=tuple(
                str(each) for each in needs if each.need not in (Need.NO_PAWN_ON, Need.PIECE_FOR)
            ),
            shared=resemblance.shared() if resemblance else (),
            difference=resemblance.difference() if resemblance else None,
            chance=round(float(self.chances[lead.aim.number]), 3),
            sources=tuple(self._sources(lead))
            or (("playouts",) if self._playouts else ("precedents",)),
            reason=reason,
        )


def _ends_en_prise(board: chess.Board, hops: Sequence[Hop]) -> bool:
    """Of a piece."""
    *earlier, last = hops
    then = with_turn(played_alone(board, earlier) or board, last.colour)
    is_legal = last.piece != chess.PAWN and then.is_valid() and then.is_legal(last.move)
    return is_legal and exchange_gain(then, last.move) < 0


def _targets(board: chess.Board, lead: Manoeuvre, merits: Sequence[Merit]) -> chess.Bitboard:
    """The other side's men that a reason made of these merits may speak of."""
    told = (each for each in merits if each.weight >= GOOD_REASON or each.kind == "gains_time")
    # A piece's reason names no pieces but one that it offers to trade: they will not wait for it.
    is_trade = any(each.kind == "trade" for each in merits[:1]) and not lead.goal.victim
    men = ~board.kings if lead.aim.piece == chess.PAWN or is_trade else board.pawns
    return reduce(or_, (each.squares for each in told), 0) & board.occupied_co[not board.turn] & men
