"""Groups one side's manoeuvres into plans.

A plan is led by one manoeuvre. Before it go the moves that clear its way and those that the
precedents prepared it with, and after it what they followed it up with.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import chess

from tabiya.advisor.advice import Plan
from tabiya.advisor.planning.manoeuvres import (
    LEAST_GAMES,
    Manoeuvre,
    is_free,
    manoeuvres_in,
    route_to,
)
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.resemblance import Resemblance
from tabiya.advisor.precedents.step_table import NEVER, Aim, StepTable
from tabiya.advisor.precedents.track_record import model_games, score_of
from tabiya.common.geometry import reach
from tabiya.common.hops import Hop, hops_along, played_alone, spelled
from tabiya.common.preconditions import Need, Precondition
from tabiya.common.routes import squares_of
from tabiya.fuzzy_tables.patterns import swap_colours

MAX_PLANS = 5
MAX_STEPS = 5
MOST_PREPARATIONS = 2

#: After the first, a manoeuvre must be worth this to lead a plan.
LEAST_WORTH = 0.06

#: Of the games that had a plan, this share must have had a companion step before it, or after
#: it; and it must be this much more common among them than among the rest.
COMPANY = 0.3
COMPANY_LIFT = 1.35

#: A manoeuvre of this interest is a plan of its own, and no companion to another of another name.
INDEPENDENT = 1.2

#: A manoeuvre of less interest than this is listed only to make up the first few plans.
ROUTINE = 0.75
FEW = 3

#: A name is given twice only to plans of this interest, such as two different breaks.
REPEATABLE = 1.5

_MINORS = chess.KNIGHT, chess.BISHOP


@dataclass(frozen=True)
class Draft:
    """A plan, with the moves by which a search can try it."""

    plan: Plan
    preparations: tuple[Hop, ...]
    #: Up to the main step.
    lead: tuple[Hop, ...]
    #: The step that it is named for, and whether it is more than a routine move.
    goal: Hop
    is_weighty: bool = True


@dataclass(frozen=True)
class _Move:
    """A companion: one move by another man."""

    aim: Aim
    source: chess.Square

    def hops(self, colour: chess.Color) -> tuple[Hop, ...]:
        return hops_along(colour, self.aim.piece, (self.source, self.aim.square))


def draft_plans(evidence: Evidence, colour: chess.Color) -> list[Draft]:
    """Best first. No two are led by the same step."""
    return _Planner(evidence, colour).drafts() if len(evidence.cases) else []


class _Planner:
    def __init__(self, evidence: Evidence, colour: chess.Color) -> None:
        self._evidence, self._colour = evidence, colour
        self._step_table = StepTable(evidence, colour)
        self._board = self._step_table.board
        self._manoeuvres = manoeuvres_in(self._step_table)
        self._used: set[Aim] = set()

    def drafts(self) -> list[Draft]:
        drafts: list[Draft] = []
        journeys: Counter[chess.Square] = Counter()
        for lead in self._manoeuvres:
            if len(drafts) == MAX_PLANS or (drafts and lead.worth < LEAST_WORTH):
                break
            if len(drafts) >= FEW and lead.kind.interest < ROUTINE:
                continue
            is_named = any(draft.plan.name == lead.kind.name for draft in drafts)
            if (
                self._used.intersection(lead.aims)
                or journeys[lead.route[0]] > (lead.aim.piece == chess.KNIGHT)
                or (is_named and lead.kind.interest < REPEATABLE)
            ):
                continue
            if draft := self._draft(lead):
                drafts.append(draft)
                journeys[lead.route[0]] += 1
        return drafts

    def _draft(self, lead: Manoeuvre) -> Draft | None:
        before = self._clearances(lead)
        after: list[_Move] = []
        if not self._is_playable(before, lead, after):
            return None
        is_plain = lead.kind.interest < 1 or lead.aim.piece == chess.KING
        for company, early in () if is_plain else ((before, True), (after, False)):
            for move in self._companions(lead, early):
                is_full = len(before) >= MOST_PREPARATIONS if early else bool(after)
                is_new = move.source not in (lead.route[0], *(m.source for m in before + after))
                if not is_full and is_new:
                    company.append(move)
                    if not self._is_playable(before, lead, after):
                        company.pop()
        timed = sorted(before, key=lambda move: self._mean_delay(lead, move.aim))
        before = timed if self._is_playable(timed, lead, after) else before
        self._used.update(lead.aims, (move.aim for move in before + after))

        hops = self._hops(before, lead, after)
        main = len(before) + lead.aims.index(lead.aim)
        aims = [move.aim for move in before] + lead.aims + [move.aim for move in after]
        plan = self._plan(lead, aims, hops, hops[main], len(after))
        goal = hops[len(hops) - len(after) - 1]
        return Draft(plan, hops[: len(before)], hops[len(before) : main + 1], goal, not is_plain)

    def _hops(self, before: list[_Move], lead: Manoeuvre, after: list[_Move]) -> tuple[Hop, ...]:
        first, last = (
            [hop for move in moves for hop in move.hops(self._colour)] for moves in (before, after)
        )
        return (*first, *hops_along(self._colour, lead.aim.piece, lead.route), *last)

    def _is_playable(self, before: list[_Move], lead: Manoeuvre, after: list[_Move]) -> bool:
        hops = self._hops(before, lead, after)
        return len(hops) <= MAX_STEPS and played_alone(self._evidence.board, hops) is not None

    def _clearances(self, lead: Manoeuvre) -> list[_Move]:
        """For each of our pieces in the way, where it most often went first."""
        board, step_table = self._board, self._step_table
        way = squares_of(lead.route)
        if lead.aim.piece == chess.KING:
            way |= chess.between(
                lead.route[0], chess.A1 if lead.aim.square < chess.E1 else chess.H1
            )
        in_the_way = way & board.occupied_co[chess.WHITE] & ~board.pawns
        games = step_table.games(lead.aim)
        earlier = step_table.when[games] < step_table.when[games, lead.aim.number, None]
        votes = step_table.shares[games] @ earlier
        moves = []
        for square in chess.scan_forward(in_the_way):
            piece = board.piece_type_at(square) or chess.PAWN
            exits = board.attacks_mask(square) & ~board.occupied & ~way
            aims = [Aim(piece, to) for to in chess.scan_forward(exits) if is_free(board, to)]
            best = max(aims, key=lambda aim: votes[aim.number], default=None)
            if best and votes[best.number] > 0:
                moves.append(_Move(best, square))
        return moves

    def _companions(self, lead: Manoeuvre, early: bool) -> Iterator[_Move]:
        """Moves that went with the lead, before it or after it, and have to do with it."""
        board, step_table = self._board, self._step_table
        anchor = lead.aim if early else lead.aims[-1]
        games = step_table.games(anchor)
        when, main = step_table.when[games], step_table.when[games, anchor.number, None]
        in_order = when < main if early else (when > main) & (when < NEVER)
        support = step_table.support[anchor.number]
        rates = step_table.shares[games] @ in_order / support
        together = step_table.shares[games] @ (when < NEVER)
        apart = (step_table.support - together) / max(1 - support, 1e-9)
        sure = (in_order.sum(axis=0) >= LEAST_GAMES) & (together / support >= COMPANY_LIFT * apart)
        independent = {
            aim
            for other in self._manoeuvres
            if other.kind.interest >= INDEPENDENT and other.kind.name != lead.kind.name
            for aim in other.aims
        }
        for aim in step_table.aims(rates * sure, COMPANY):
            if aim in self._used or aim.piece == chess.KING:
                continue
            if not early and aim.piece in _MINORS and aim.square in lead.route[:-1]:
                # It takes over a square that the lead has left.
                for source in board.pieces(aim.piece, chess.WHITE):
                    if reach(aim.piece, source, board.pawns) >> aim.square & 1:
                        yield _Move(aim, source)
            elif aim not in independent and _supports(board, aim, lead):
                route = route_to(step_table, aim)[0]
                if route and len(route) == 2:
                    yield _Move(aim, route[0])

    def _mean_delay(self, lead: Manoeuvre, aim: Aim) -> float:
        both = self._step_table.games(lead.aim) & self._step_table.games(aim)
        return float(self._step_table.when[both, aim.number].mean())

    def _plan(
        self, lead: Manoeuvre, aims: Sequence[Aim], hops: Sequence[Hop], main: Hop, follow_ups: int
    ) -> Plan:
        evidence, step_table = self._evidence, self._step_table
        games = step_table.games(lead.aim)
        shown = {
            case: [step_table.action(case, aim) for aim in aims]
            for case in games.nonzero()[0].tolist()
        }
        models = model_games(evidence, self._colour, shown)
        action = step_table.action(next(iter(models)), lead.aim)
        needs = evidence.cases.preconditions(action, evidence.board.turn)
        resemblance = Resemblance(evidence, games, hops)
        idea, moves = lead.kind.idea_for(lead.goal), spelled(evidence.board, hops)
        return Plan(
            name=lead.kind.name,
            moves=", then ".join(moves.rsplit(", ", follow_ups)),
            idea=idea if self._colour == chess.WHITE else swap_colours(idea),
            steps=tuple(hop.step for hop in hops),
            route=tuple(hop.move.uci() for hop in hops),
            main_step=main.step,
            support=round(float(step_table.support[lead.aim.number]), 3),
            games=len(shown),
            score=score_of(evidence, self._colour, games),
            precedents=tuple(model.id for model in models.values()),
            models=tuple(models.values()),
            preconditions=tuple(str(each) for each in needs if _is_telling(each)),
            shared=resemblance.shared(),
            difference=resemblance.difference(),
        )


def _is_telling(precondition: Precondition) -> bool:
    """That the square is free, and that there is a man to go to it, needs no saying."""
    return precondition.need not in (Need.NO_PAWN_ON, Need.PIECE_FOR)


def _supports(board: chess.Board, aim: Aim, lead: Manoeuvre) -> bool:
    """Whether a man there guards the route, stands behind the pawn, or marches beside it."""
    if board.occupied >> aim.square & 1 or not (
        aim.piece == chess.PAWN or is_free(board, aim.square)
    ):
        return False
    files_apart = abs(chess.square_file(aim.square) - chess.square_file(lead.route[-1]))
    if lead.aim.piece == chess.PAWN:
        if aim.piece == chess.ROOK:
            return files_apart == 0
        if aim.piece == chess.PAWN and files_apart == 1 and aim.square >= chess.A4:
            return True
    elif aim.piece not in (chess.PAWN, *_MINORS):
        return False
    stops = int(chess.SquareSet(lead.route[1:]))
    return bool(stops & reach(aim.piece, aim.square, board.pawns & ~(1 << lead.route[0])))
