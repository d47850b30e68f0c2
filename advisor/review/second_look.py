"""Asks `advise` itself about the few positions of which a review speaks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Advice, Ending, Precedent
from tabiya.advisor.advisor import Advisor
from tabiya.advisor.checks.chosen_move import decide
from tabiya.advisor.endings.theory import FOR_THE_OTHER
from tabiya.advisor.principles.guidance import guidance
from tabiya.advisor.review.first_pass import Turn, outsees
from tabiya.advisor.review.result import Worth
from tabiya.advisor.review.scores import POINTS, as_known, worth_of
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.lines import for_the_other, read_line
from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.positions import Position
from tabiya.common.geometry import after

#: In centipawns: how far the search's score of a draw may be from 0.
_DRAWN = 2


class SecondLook:
    """Each position is asked about once, and what is found there replaces the first pass's."""

    def __init__(
        self, advisor: Advisor, searcher: engine.Engine, settings: Settings, turns: Sequence[Turn]
    ) -> None:
        self._advisor, self._searcher, self._settings = advisor, searcher, settings
        self.turns = turns
        self._advice: dict[int, Advice] = {}
        self._outseen: set[int] = set()
        self._lines: dict[int, engine.Line] = {}

    def advice(self, turn: Turn) -> Advice:
        """With the move that was played as its idea, as by `advise --try`."""
        if turn.ply not in self._advice:
            advice = self._advisor.answer(Position(turn.board), self._settings, turn.move.uci())
            self._advice[turn.ply] = advice
            if advice.move and advice.move.line:
                self._keep(turn.ply, read_line(turn.board, advice.move.line))
        return self._advice[turn.ply]

    def unchecked_advice(self, turn: Turn) -> Advice:
        """As by `advise --no-engine`: the same plans, without their verdicts."""
        return self._advice.get(turn.ply) or self._advisor.answer(
            Position(turn.board), replace(self._settings, engine=False)
        )

    def better(self, turn: Turn) -> engine.Line:
        """The line of the move that `advise` recommends."""
        self.advice(turn)
        return self._lines.get(turn.ply, turn.best)

    def line_at(self, ply: int) -> engine.Line:
        """The search by which `advise` chooses its move, without the rest of an answer."""
        if ply not in self._lines:
            board = self.turns[ply - 1].after if ply else self.turns[0].board
            if board.is_game_over():
                played = self.turns[ply - 1].played
                return engine.Line((), for_the_other(played.score))
            consultation = self._advisor.consult(board, self._settings)
            analyst = Analyst(self._searcher, self._settings.time)
            self._keep(ply, decide(analyst, consultation, self._settings.margin).line)
        return self._lines[ply]

    def extended(self, board: chess.Board, line: engine.Line) -> engine.Line:
        """Long enough to count material in. A line that scores nothing may end in a repetition."""
        if abs(line.score.centipawns) <= _DRAWN or after(board, line.moves).is_game_over():
            return line
        return Analyst(self._searcher, self._settings.time).extended(board, line)

    def is_outseen(self, ply: int) -> bool:
        """Whether the game showed more of that position than its longer search finds."""
        self.line_at(ply)
        return ply in self._outseen

    def _keep(self, ply: int, line: engine.Line) -> None:
        for turn in self.turns[ply : ply + 1]:
            if turn.best.moves[0] == turn.move and outsees(turn.played, line):
                line = turn.played
                self._outseen.add(ply)
        self._lines[ply] = line

    def precedents(self) -> Iterator[Precedent]:
        """The nearest game to each position that was asked about."""
        return (game for advice in self._advice.values() for game in advice.precedents[:1])

    def scores(self) -> list[Worth]:
        """Of every position, by the longest search that it has had."""
        turns, last = self.turns, self.turns[-1]
        scores = [turn.best.score for turn in turns] + [for_the_other(last.played.score)]
        for ply, line in self._lines.items():
            if ply < len(turns) or scores[ply].centipawns:  # A final draw stays one.
                scores[ply] = line.score
        results = [turn.known[0] for turn in turns] + [FOR_THE_OTHER[last.known[1]]]
        worths = []
        for ply, (score, result) in enumerate(zip(scores, results, strict=True)):
            # A side has at least what it got by its move, or what the other's move left it.
            beside = results[max(ply - 1, 0) : ply] + results[ply + 1 : ply + 2]
            floor = max(
                filter(None, map(FOR_THE_OTHER.get, beside)), key=POINTS.__getitem__, default=None
            )
            colour = turns[0].colour == (ply % 2 == 0)
            worths.append(worth_of(as_known(score, result, floor), colour, result))
        return worths

    def ending_at(self, turn: Turn) -> Ending | None:
        """As `advise` names it."""
        return guidance(turn.board, "endgame", self._settings.syzygy).ending
