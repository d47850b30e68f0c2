"""From the main line to the plans that are told: play out, propose, check, and look further."""

from collections.abc import Callable
from dataclasses import replace

import chess

from tabiya.advisor.advice import Advice
from tabiya.advisor.checks.chosen_move import ChosenMove
from tabiya.advisor.checks.plans import ONE_SIDED, Drafts, Planner, as_plans
from tabiya.advisor.consultation import Consultation, Playouts
from tabiya.advisor.diagnosis.assessment import WINNING
from tabiya.advisor.diagnosis.purposes import Purposes
from tabiya.advisor.diagnosis.settle import forced_plies, is_drawn_by_force
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.planning.drafts import Draft
from tabiya.advisor.planning.forecast import Forecast
from tabiya.advisor.precedents.step_table import steering_by
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.playouts import GAMES, playouts
from tabiya.common.geometry import after
from tabiya.common.notation import in_san
from tabiya.engine import Line, exchange_gain

#: In centipawns: up to this lead, the side that is winning an ending is shown a plan.
CONVERTING = 700
FEW_GAMES = 12


class Planning:
    """It may change the `chosen` to a move that serves the first plan."""

    def __init__(
        self,
        analyst: Analyst,
        consultation: Consultation,
        chosen: ChosenMove,
        consult: Callable[[chess.Board], Consultation],
    ) -> None:
        self._analyst, self._root, self._chosen = analyst, consultation, chosen
        self._board, self._consult = consultation.board, consult
        self.told: Drafts = {colour: [] for colour in chess.COLORS}
        #: Of the position that the last of the plans belongs to.
        self.settled = consultation

    def applied_to(self, advice: Advice, forced: int | None, purposes: Purposes) -> Advice:
        board, root, chosen, line = self._board, self._root, self._chosen, self._chosen.line
        # Where there will hardly be a plan, the playouts serve only to forecast steps.
        count = GAMES if forced is not None and forced <= 2 and self._is_open(forced) else FEW_GAMES
        games = self._playouts(line, forced, count) if root.applies else ()
        forecast = root.by_precedents
        if games:
            forecast = root.forecast(games, line)
            advice = replace(advice, steps=forecast.likely_steps())
        else:  # A coach's plans are all that there is, and they start from here.
            forced = 0
        if forced is None or not self._is_open(forced):
            return advice
        planner = Planner(root, line, forced, self._consult, forecast, games)
        self.settled, is_threatened = planner.consultation, bool(purposes.dangers)
        if not forced:
            chosen.favour(planner.proposals(board.turn), purposes.of)
        self.told, warnings = planner.checked(self._analyst, chosen.line, is_threatened)
        first = None if forced else next(iter(self.told[board.turn]), None)
        if first and chosen.prepare(first.plan, purposes.of):
            self.told, warnings = planner.checked(self._analyst, chosen.line, is_threatened)
        if games and not (forced or self.looks_ahead or is_drawn_by_force(board, chosen.line)):
            self.told[board.turn] += self._follow_up(forecast)
        sans = in_san(board, line.moves[:forced]) if any(self.told.values()) else ()
        return replace(advice, plans=as_plans(self.told), warnings=as_plans(warnings), forced=sans)

    @property
    def looks_ahead(self) -> bool:
        """Whether the side to move has a plan that is more than its move."""
        move = self._chosen.line.moves[0].uci()
        return any(draft.plan.route != (move,) for draft in self.told[self._board.turn])

    def _follow_up(self, forecast: Forecast) -> list[Draft]:
        """A plan of the position after the move and the reply, if that is calm."""
        line, plies = self._analyst.extended(self._board, self._chosen.line), 2
        rest = line.moves[plies:]
        if not rest or forced_plies(after(self._board, line.moves[:plies]), rest) != 0:
            return []
        played = PlayedLine(self._board, line.moves[:plies])
        if min(map(exchange_gain, played.boards, played.moves)) < 0:
            return []  # What follows a sacrifice is no plan, but calculation.
        games = self._playouts(line, plies, FEW_GAMES)
        planner = Planner(self._root, line, plies, self._consult, forecast, games)
        self.settled = planner.consultation
        return planner.follow_up(self._analyst, line)

    def _playouts(self, line: Line, forced: int | None, games: int) -> Playouts:
        steering = steering_by(self._root.evidence)
        return playouts(self._board, line.moves, forced, steering, self._analyst.seconds, games)

    def _is_open(self, forced: int) -> bool:
        """Whether plans still matter. An ending has to be won by one, and a coach may have shown
        how."""
        line = self._chosen.line
        # A player can picture a second forced move, if it ends in an exchange.
        is_exchange = forced == 4 and any(PlayedLine(self._board, line.moves[:4]).victims[2:])
        if forced > 2 and not is_exchange:
            return False
        lead = line.score.centipawns
        if self._root.index.phase == "endgame" and forced <= 2:
            return bool(self._root.coachings) or -WINNING < lead < CONVERTING
        return abs(lead) < (WINNING if forced <= 2 else ONE_SIDED)
