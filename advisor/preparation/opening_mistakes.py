"""Searches the lines that an opponent repeats, for the mistakes of either side."""

from collections.abc import Iterator, Sequence
from itertools import islice

import chess

from tabiya.advisor.preparation.result import Pointer
from tabiya.advisor.preparation.tree import OpeningLine
from tabiya.advisor.review.first_pass import Turn, positions_of, turns_of
from tabiya.advisor.review.mistakes import mistake_at
from tabiya.advisor.review.player_games import record_of
from tabiya.advisor.review.player_report import LEAST_GAMES
from tabiya.advisor.review.reviewer import Reviewer
from tabiya.advisor.review.scores import INACCURACY, lead, standing
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.notation import in_san, numbered

#: So many lines are searched, the commonest, each position for this share of a review's time.
LINES, HASTE = 12, 0.4

#: At most so many mistakes are told, out of so many that get a second look.
MISTAKES, SUSPECTS = 2, 3

#: A move is a habit if it was the choice in this share of the games that had its position.
HABITUAL = 0.2

#: In centipawns: a mistake is worth preparing for if it leaves the reader so far ahead.
WORTHWHILE = 90

#: In plies.
QUOTED = 3


class LineChecker:
    """For an opponent who has that colour."""

    def __init__(self, reviewer: Reviewer, colour: chess.Color) -> None:
        self._reviewer, self._colour = reviewer, colour
        self._turns: dict[tuple[chess.Move, ...], Sequence[Turn]] = {}

    def is_sound(self, line: OpeningLine) -> bool:
        """Whether the reader can enter it without an inaccuracy of their own."""
        return all(t.loss < INACCURACY for t in self._turns_of(line) if t.colour != self._colour)

    def mistakes_in(self, root: OpeningLine, player: str) -> list[Pointer]:
        """The costliest first, counting every game that had it. No line has two."""
        habits = {
            line: before
            for before, line in root.walk(LEAST_GAMES)
            if before.board.turn == self._colour and len(line.games) >= HABITUAL * len(before.games)
        }
        ends = [line for line in habits if not any(_leads_to(line, other) for other in habits)]
        ends = sorted(ends, key=lambda line: -len(line.games))[:LINES]
        for end in ends:
            self._turns_of(end)
        suspects = [
            line
            for line in habits
            if any(line is end or _leads_to(line, end) for end in ends)
            and self._turns_of(line)[-1].loss >= INACCURACY
            and self.is_sound(line)
        ]
        firsts = [line for line in suspects if not any(_leads_to(s, line) for s in suspects)]
        firsts.sort(key=lambda line: -len(line.games) * self._turns_of(line)[-1].loss)
        found = (p for line in firsts[:SUSPECTS] for p in self._told(habits[line], line, player))
        return list(islice(found, MISTAKES))

    def _told(self, before: OpeningLine, line: OpeningLine, player: str) -> Iterator[Pointer]:
        """Nothing unless `advise` confirms the mistake."""
        turns = self._turns_of(line)
        look = self._reviewer.second_look(turns)
        moment = mistake_at(turns[-1], look, INACCURACY)
        if not moment or lead(moment.after, not self._colour) < WORTHWHILE:
            return
        answer = moment.refutation or in_san(line.board, look.line_at(len(turns)).moves[:QUOTED])
        if not answer:
            return
        games, chances = len(line.games), len(before.games)
        often = f"all {games}" if games == chances else f"{games} of the {chances}"
        yield Pointer(
            kind="opening mistake",
            topic=line.written() + moment.glyph,
            text=(
                f"{player} played {moment.moves} in {often} games that came here. "
                f"After {numbered(line.board, answer)} {standing(moment.after)}."
            ),
            record=record_of(line.games),
            fen=line.board.fen(),
            source=f"After {moment.moves}",
            answer=answer,
        )

    def _turns_of(self, line: OpeningLine) -> Sequence[Turn]:
        if line.moves not in self._turns:
            analyst = Analyst(self._reviewer.engine, HASTE * self._reviewer.settings.time)
            turns = turns_of(positions_of(line.board), analyst)
            for plies in range(1, len(turns) + 1):
                self._turns.setdefault(line.moves[:plies], turns[:plies])
        return self._turns[line.moves]


def _leads_to(line: OpeningLine, longer: OpeningLine) -> bool:
    return line is not longer and longer.moves[: len(line.moves)] == line.moves
