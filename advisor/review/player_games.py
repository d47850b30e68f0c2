"""Finds one player's games in a file, and tallies the results by structure."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Literal

import chess

from tabiya.advisor.advice import Side, side_named
from tabiya.advisor.precedents.evidence import WHITES_EDGE
from tabiya.advisor.precedents.track_record import LEAST_SPREAD
from tabiya.advisor.review.result import Record, StructureRecord
from tabiya.advisor.review.stretches import Name, Stretch
from tabiya.casebase.game import UNKNOWN_PLAYER, Game
from tabiya.casebase.players import bare_name, is_called, is_spelled
from tabiya.common.english import listed
from tabiya.common.errors import InputError, quoted
from tabiya.fuzzy_tables.structures import Structure, find_structure

#: A structure's score gets a verdict only with this many finished games in it, and outside it.
LEAST_TO_JUDGE = 8

#: And only if it is this many standard errors off. Among twenty structures, two would be chance.
SURE = 2.5

_WHITES_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}

#: A structure's name, and whose pawns the player had in it.
Camp = tuple[str, Side | None]


@dataclass(frozen=True, eq=False)
class PlayerGame:
    """One of the player's games."""

    #: Its place in the file, from 1.
    number: int
    game: Game
    colour: chess.Color
    stretches: Sequence[Stretch]

    @property
    def opponent(self) -> str:
        return self.game.black if self.colour == chess.WHITE else self.game.white

    @property
    def points(self) -> float | None:
        whites = _WHITES_POINTS.get(self.game.result)
        return whites if whites is None or self.colour == chess.WHITE else 1 - whites

    @property
    def expected(self) -> float:
        """By the colour, and by the ratings if both are known."""
        white, black = self.game.white_elo, self.game.black_elo
        whites = 1 / (1 + 10 ** (-((white - black if white and black else 0) + WHITES_EDGE) / 400))
        return whites if self.colour == chess.WHITE else 1 - whites

    @property
    def date(self) -> tuple[int, ...]:
        """As much of it as is known, and only if the year comes first."""
        tags = self.game.tags
        text = tags.get("UTCDate") or tags.get("Date", "")
        parts = re.match(r"\d{4}\D(\d\d?)\D(\d\d?)?", text)
        return (self.game.year or 0, *(map(int, filter(None, parts.groups())) if parts else ()))

    @property
    def has_middlegame(self) -> bool:
        return any(stretch.phase == "middlegame" for stretch in self.stretches)

    def camp(self, name: Name, own: Sequence[Structure]) -> Camp:
        structure = find_structure(name[0], own)
        is_alike = structure.white.table == structure.black.table
        return name[0], None if is_alike else side_named(self.colour == name[1])


def spellings_meant(typed: str, names: Counter[str]) -> list[str]:
    """Of the names in a file, those of the one player who is meant, the commonest first.

    Raises `InputError` if that is nobody, or several people.
    """
    fitting = [name for name, _ in names.most_common() if is_called(name, typed)]
    if not fitting:
        known = [quoted(name) for name, _ in names.most_common(4) if name != UNKNOWN_PLAYER][:3]
        hint = f"; the commonest names are {listed(known)}" if known else ""
        raise InputError(f"no game is by {quoted(typed)}{hint}")
    if all(_are_one(one, other) for one in fitting for other in fitting):
        return fitting
    if exact := [name for name in fitting if is_spelled(name, typed)]:
        return exact
    raise InputError(f"{quoted(typed)} fits several players: {listed(map(quoted, fitting[:6]))}")


def record_of(player_games: Iterable[PlayerGame]) -> Record:
    results = Counter(player_game.points for player_game in player_games)
    wins, draws, losses = results[1], results[0.5], results[0]
    finished = wins + draws + losses
    points = round((wins + draws / 2) / finished, 3) if finished else None
    return Record(results.total(), wins, draws, losses, points)


def by_structure(
    player_games: Sequence[PlayerGame], own: Sequence[Structure]
) -> list[StructureRecord]:
    """The commonest first."""
    records = (
        StructureRecord(*camp, record_of(some), verdict_on(some, player_games))
        for camp, some in structure_groups(player_games, own).items()
    )
    return sorted(records, key=lambda each: (-each.record.games, each.name))


def structure_groups(
    player_games: Sequence[PlayerGame], own: Sequence[Structure]
) -> dict[Camp, list[PlayerGame]]:
    """A game counts for each structure that lasted in its middlegame."""
    groups: defaultdict[Camp, list[PlayerGame]] = defaultdict(list)
    for each in player_games:
        for camp in dict.fromkeys(each.camp(s.name, own) for s in each.stretches if s.name):
            groups[camp].append(each)
    return dict(groups)


def verdict_on(
    some: Sequence[PlayerGame], among: Sequence[PlayerGame]
) -> Literal["better", "worse"] | None:
    """None if it may be chance."""
    errors = standard_errors(some, among)
    return "better" if errors > SURE else "worse" if errors < -SURE else None


def standard_errors(some: Sequence[PlayerGame], among: Sequence[PlayerGame]) -> float:
    """By how much some games went better than the rest of those that they are among, allowing for
    ratings and colour. It is 0 where either has too few to judge."""
    inside, outside = (
        [each.points - each.expected for each in group if each.points is not None]
        for group in (some, set(among) - set(some))
    )
    if min(len(inside), len(outside)) < LEAST_TO_JUDGE:
        return 0
    spread = max(stdev(inside + outside), LEAST_SPREAD)
    gap = fmean(inside) - fmean(outside)
    return gap / spread / math.sqrt(1 / len(inside) + 1 / len(outside))


def _are_one(name: str, other: str) -> bool:
    """ "Tal, M" is "Tal, Mikhail", but the account "anna_2" is not "anna"."""
    is_account = not re.search(r"[\s,]", bare_name(name) + bare_name(other))
    if is_account:
        return is_spelled(name, other)
    return is_called(name, other) or is_called(other, name)
