"""Builds one side's plans from how the precedents went on.

A plan starts from a step that many of them made. It takes the way by which a man of this position
gets there, what that man usually did next, and the steps that usually prepared it.

The work is done for White; Black's plans are found on a mirrored board and translated back.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import chess

from tabiya.advisor.advice import Plan, PlanStep
from tabiya.advisor.plan_kinds import Goal, PlanKind, kind_of
from tabiya.advisor.reuse import Witness
from tabiya.advisor.routes import LONGEST_ROUTE, Route, is_passable, prepares, shortest_route
from tabiya.casebase.case import Action
from tabiya.fuzzy_tables.patterns import swap_colours

MAX_PLANS = 5
MAX_STEPS = 5
MODEL_GAMES = 3

#: A step that had less of the vote than this is no plan.
LEAST_SUPPORT = 0.07

#: Of the games that made a step, this share must have gone on with the same man to the next ...
FOLLOW_UP = 0.3

#: ... and this share must have prepared it with another, this much more often than the rest did.
PREPARATION = 0.45
PREPARATION_LIFT = 1.5

#: Fewer games than this in agreement may be chance.
LEAST_GAMES = 4

#: As a model, a game that the plan's side won counts this many times its share of the vote.
WON_GAME = 3

_Choice = TypeVar("_Choice")


class _Step(NamedTuple):
    piece: chess.PieceType
    square: chess.Square
    takes: bool


class _Sighting(NamedTuple):
    """A precedent making a step: the man's way there, and its next square if it went on quietly."""

    witness: Witness
    action: Action
    route: Route
    onward: list[chess.Square]


@dataclass(frozen=True)
class _Manoeuvre:
    step: _Step
    route: Route
    kind: PlanKind
    goal: Goal
    support: float

    @property
    def steps(self) -> list[_Step]:
        last = self.route[-1]
        return [_Step(self.step.piece, s, self.step.takes and s == last) for s in self.route[1:]]


def plans_for(
    board: chess.Board, colour: chess.Color, witnesses: Sequence[Witness]
) -> tuple[Plan, ...]:
    """Best first; no two send a man to the same square."""
    return _Planner(board, colour, witnesses).plans()


class _Planner:
    def __init__(
        self, board: chess.Board, colour: chess.Color, witnesses: Sequence[Witness]
    ) -> None:
        self._colour = colour
        self._board = board if colour == chess.WHITE else board.mirror()
        self._flip = 0 if colour == chess.WHITE else 56
        self._sightings: defaultdict[_Step, list[_Sighting]] = defaultdict(list)
        for witness in witnesses:
            self._watch(witness)

    def plans(self) -> tuple[Plan, ...]:
        manoeuvres = [found for step in list(self._sightings) if (found := self._manoeuvre(step))]
        manoeuvres.sort(key=lambda manoeuvre: -manoeuvre.support * manoeuvre.kind.interest)
        plans: list[Plan] = []
        taken: set[_Step] = set()
        pawns: set[chess.Square] = set()
        for manoeuvre in manoeuvres:
            if len(plans) == MAX_PLANS or taken.intersection(manoeuvre.steps):
                continue
            if manoeuvre.route[0] not in pawns:
                plans.append(self._plan(manoeuvre))
                taken.update(manoeuvre.steps)
                if manoeuvre.step.piece == chess.PAWN:
                    pawns.add(manoeuvre.route[0])
        return tuple(plans)

    def _watch(self, witness: Witness) -> None:
        latest: dict[chess.Square, _Sighting] = {}
        seen = set()
        for action in witness.actions:
            # Taking back is forced, and taking a pawn is a matter of tactics.
            if action.colour != self._colour or action.recapture or action.captured == chess.PAWN:
                continue
            source, target = action.source ^ self._flip, action.target ^ self._flip
            before = latest.get(action.origin)
            if before and before.route[-1] != source:
                before = None
            if before and not action.captured:
                before.onward.append(target)
            route = (*(before.route if before else (source,)), target)
            sighting = latest[action.origin] = _Sighting(witness, action, route, [])
            step = _Step(action.piece, target, bool(action.captured))
            if step not in seen:
                seen.add(step)
                self._sightings[step].append(sighting)

    def _manoeuvre(self, step: _Step) -> _Manoeuvre | None:
        support = _share(self._sightings[step])
        route = self._route(step) if support >= LEAST_SUPPORT else None
        if route is None:
            return None
        # The long pieces go to and fro; only pawns and knights travel by stages.
        if step.piece in (chess.PAWN, chess.KNIGHT) and not step.takes:
            route = self._carried_on(step, route)
        # The plan is named for the most telling square on the way, the further of two equals.
        goals = [
            Goal(self._board, step.piece, route[0], square, step.takes)
            for square in reversed(route[route.index(step.square) :])
        ]
        named = [(kind, goal) for goal in goals if (kind := kind_of(goal))]
        if not named:
            return None
        kind, goal = max(named, key=lambda pair: pair[0].interest)
        return _Manoeuvre(step, route[: route.index(goal.square) + 1], kind, goal, support)

    def _route(self, step: _Step) -> Route | None:
        """The shortest way, or for a knight the one that the masters took from where it stands."""
        board = self._board
        men = board.pieces_mask(step.piece, chess.WHITE)
        victims = board.occupied_co[chess.BLACK] & (board.knights | board.bishops)
        if men >> step.square & 1 or (step.takes and not victims >> step.square & 1):
            return None
        shortest = shortest_route(board, step.piece, step.square)
        if step.piece != chess.KNIGHT:
            return shortest
        taken = (
            (sighting.route, sighting.witness.share)
            for sighting in self._sightings[step]
            if men >> sighting.route[0] & 1 and is_passable(board, sighting.route)
        )
        return _favourite(taken) or shortest

    def _carried_on(self, step: _Step, route: Route) -> Route:
        while len(route) <= LONGEST_ROUTE:
            sightings = self._sightings[step]
            square = _favourite((s.onward[0], s.witness.share) for s in sightings if s.onward)
            went_on = [sighting for sighting in sightings if sighting.onward == [square]]
            if (
                square is None
                or len(went_on) < LEAST_GAMES
                or not is_passable(self._board, (*route, square))
                or self._board.pieces_mask(step.piece, chess.WHITE) >> square & 1
            ):
                break
            if _share(went_on) < FOLLOW_UP * _share(sightings):
                break
            route, step = (*route, square), step._replace(square=square)
        return route

    def _preparations(self, manoeuvre: _Manoeuvre) -> Iterator[tuple[_Step, Route]]:
        """Single moves of other men that came before this step, and seldom without it."""
        when = {s.witness.case.game_id: s.action.delay for s in self._sightings[manoeuvre.step]}
        busy = set(manoeuvre.route[:1])
        for step, sightings in sorted(self._sightings.items(), key=lambda item: -_share(item[1])):
            before = [s for s in sightings if s.action.delay < when.get(s.witness.case.game_id, -1)]
            if len(before) < LEAST_GAMES or step.takes or step.piece == chess.KING:
                continue
            rate = _share(before) / manoeuvre.support
            without = _share(s for s in sightings if s.witness.case.game_id not in when)
            if rate < PREPARATION or rate * (1 - manoeuvre.support) < PREPARATION_LIFT * without:
                continue
            route = self._route(step)
            if (
                not route
                or len(route) > 2
                or busy.intersection(route)
                or step.square in manoeuvre.route
            ):
                continue
            if prepares(step.piece, route, manoeuvre.route):
                busy.update(route)
                yield step, route

    def _plan(self, manoeuvre: _Manoeuvre) -> Plan:
        own = manoeuvre.steps
        preparations = list(self._preparations(manoeuvre))[: min(2, MAX_STEPS - len(own))]
        steps = [step for step, _ in preparations] + own
        parts = [*preparations, (manoeuvre.step, manoeuvre.route)]

        models = self._models(manoeuvre, steps)

        def translated(text: str) -> str:
            return swap_colours(text) if self._flip else text

        return Plan(
            name=manoeuvre.kind.name,
            moves=translated(", ".join(self._written(step, route) for step, route in parts)),
            idea=translated(manoeuvre.kind.idea_for(manoeuvre.goal)),
            steps=tuple(
                PlanStep(chess.piece_name(step.piece), chess.square_name(step.square ^ self._flip))
                for step in steps
            ),
            support=round(manoeuvre.support, 3),
            precedents=tuple(model.witness.case.id for model in models[:MODEL_GAMES]),
            preconditions=tuple(sorted(map(str, models[0].action.preconditions))),
        )

    def _models(self, manoeuvre: _Manoeuvre, steps: list[_Step]) -> list[_Sighting]:
        """The games that made the most of the plan; of those, the near and the successful first."""
        made: defaultdict[int, int] = defaultdict(int)
        for step in steps:
            for sighting in self._sightings.get(step, ()):
                made[sighting.witness.case.game_id] += 1 + (step in manoeuvre.steps)

        def worth(sighting: _Sighting) -> tuple[int, float]:
            case = sighting.witness.case
            won = case.game.result == ("1-0" if self._colour != case.reversed else "0-1")
            return made[case.game_id], sighting.witness.share * (WON_GAME if won else 1)

        return sorted(self._sightings[manoeuvre.step], key=worth, reverse=True)

    def _written(self, step: _Step, route: Route) -> str:
        """b4-b5, Rb1, Nd2-f1-g3, Bg5xf6 or O-O."""
        squares = [chess.square_name(square) for square in route]
        if step.piece == chess.PAWN:
            return "-".join(squares[1:])
        if step.piece == chess.KING and abs(route[0] - route[1]) == 2:
            return "O-O" if route[1] > route[0] else "O-O-O"
        letter = chess.piece_symbol(step.piece).upper()
        if step.piece != chess.KNIGHT and len(route) == 2:
            squares[0] = ""
        joint = "x" if step.takes else "-" * bool(squares[0])
        return f"{letter}{'-'.join(squares[:-1])}{joint}{squares[-1]}"


def _share(sightings: Iterable[_Sighting]) -> float:
    return sum(sighting.witness.share for sighting in sightings)


def _favourite(votes: Iterable[tuple[_Choice, float]]) -> _Choice | None:
    totals: defaultdict[_Choice, float] = defaultdict(float)
    for choice, vote in votes:
        totals[choice] += vote
    return max(totals, key=totals.__getitem__, default=None)
