"""An opponent's openings with one colour, as a tree of the lines that recur."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import chess

from tabiya.advisor.preparation.result import Branch
from tabiya.advisor.review.player_games import PlayerGame, record_of, verdict_on
from tabiya.casebase.openings import Opening, opening_of
from tabiya.common.notation import in_san, numbered

#: In plies: the longest line, and the longest that a single game had.
DEEPEST, DEEPEST_ALONE = 20, 6

#: In plies: a longer stretch without a fork goes on in a branch of its own.
LONGEST = 6

#: A branch goes on for as long as this share of its games do.
TOGETHER = 0.85

#: A tree has at most so many branches. The rarest are left out until it does.
BRANCHES = 18

#: Among no more games than this, a line is shown even if only one of them had it.
A_HANDFUL = 4


@dataclass(frozen=True, eq=False)
class OpeningLine:
    """The games that began with the same moves, in the same order."""

    moves: tuple[chess.Move, ...]
    games: Sequence[PlayerGame]

    @classmethod
    def root(cls, player_games: Sequence[PlayerGame]) -> "OpeningLine":
        """A game from a set-up position has no opening."""
        return cls((), [each for each in player_games if not each.game.start_fen])

    @cached_property
    def board(self) -> chess.Board:
        """With the moves on its stack."""
        return self.games[0].game.board(len(self.moves)) if self.moves else chess.Board()

    @cached_property
    def continuations(self) -> list["OpeningLine"]:
        """One move longer, the commonest first."""
        ply = len(self.moves)
        groups: defaultdict[bytes, list[PlayerGame]] = defaultdict(list)
        for each in self.games:
            if ply < min(each.game.plies, DEEPEST):
                groups[each.game.moves[2 * ply : 2 * ply + 2]].append(each)
        return [
            OpeningLine((*self.moves, games[0].game.board(ply + 1).peek()), games)
            for games in sorted(groups.values(), key=len, reverse=True)
        ]

    def walk(self, least: int) -> Iterator[tuple["OpeningLine", "OpeningLine"]]:
        """Each longer line that so many games had, after the line that is one move shorter."""
        for line in self.continuations:
            if len(line.games) >= least:
                yield self, line
                yield from line.walk(least)

    def written(self, start: int = 0) -> str:
        """Numbered, from that ply."""
        board = self.games[0].game.board(start)
        return numbered(board, in_san(board, self.moves[start:]))


def tree_of(root: OpeningLine) -> tuple[Branch, ...]:
    least = 1 if len(root.games) <= A_HANDFUL else 2
    while _size(root, least) > BRANCHES:
        least += 1
    return _branches(root, least, root, None)


def _forks(line: OpeningLine, least: int) -> Iterator[OpeningLine]:
    """Each continuation, followed for as long as nearly all of its games stay together."""
    for first in line.continuations:
        is_alone = len(first.games) == 1
        deepest = DEEPEST_ALONE if is_alone else len(line.moves) + LONGEST
        if len(first.games) >= least and len(first.moves) <= deepest:
            end, together = first, max(TOGETHER * len(first.games), least)
            while len(end.moves) < deepest and (
                same := [each for each in end.continuations if len(each.games) >= together]
            ):
                end = same[0]
            yield end


def _size(line: OpeningLine, least: int) -> int:
    return sum(1 + _size(end, least) for end in _forks(line, least))


def _branches(
    line: OpeningLine, least: int, root: OpeningLine, known: Opening | None
) -> tuple[Branch, ...]:
    branches = []
    for end in _forks(line, least):
        opening = opening_of(end.board)
        is_new = opening is not None and (known is None or opening.name != known.name)
        branch = Branch(
            moves=end.written(len(line.moves)),
            line=in_san(chess.Board(), end.moves),
            opening=opening if is_new else None,
            record=record_of(end.games),
            verdict=verdict_on(end.games, root.games),
            branches=_branches(end, least, root, opening),
        )
        branches.append(branch)
    return tuple(branches)
