"""What to steer for, expect and avoid against an opponent who has one colour."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import chess

from tabiya.advisor.advice import side_named
from tabiya.advisor.preparation.opening_mistakes import LineChecker
from tabiya.advisor.preparation.result import Pointer
from tabiya.advisor.preparation.tree import OpeningLine
from tabiya.advisor.preparation.typical_positions import illustrated
from tabiya.advisor.review.chapters import structure_title
from tabiya.advisor.review.player_games import (
    LEAST_TO_JUDGE,
    SURE,
    Camp,
    PlayerGame,
    record_of,
    standard_errors,
    structure_groups,
)
from tabiya.advisor.review.player_report import LEAST_GAMES
from tabiya.advisor.review.reviewer import Reviewer
from tabiya.casebase.openings import opening_of, opening_of_game

#: A score that is this many standard errors low is worth a hint, which says that it may be chance.
HINT = 1.65

#: The commonest structure is told if this share of the games had it.
EXPECTED = 0.05

Group = Sequence[PlayerGame]


def pointers_for(
    player: str, root: OpeningLine, games: Group, colour: chess.Color, reviewer: Reviewer
) -> Iterator[Pointer]:
    """The most useful first."""
    checker = LineChecker(reviewer, colour)
    yield from checker.mistakes_in(root, player)
    choices = [line for before, line in root.walk(LEAST_TO_JUDGE) if before.board.turn != colour]
    groups = structure_groups(games, reviewer.structures)
    lines = {line: standard_errors(line.games, root.games) for line in choices}
    camps = {camp: standard_errors(some, games) for camp, some in groups.items()}
    show = partial(illustrated, reviewer=reviewer)

    weak = (line for line in sorted(lines, key=lines.__getitem__) if lines[line] <= -HINT)
    if line := next(filter(checker.is_sound, weak), None):
        yield show(_scored(player, _name_of(line), line.games, root.games), line.games, None)
    worst = min(camps, key=camps.__getitem__, default=None)
    worst = worst if worst and camps[worst] <= -HINT else None
    if worst:
        pointer = _scored(player, _title(worst, colour), groups[worst], games)
        yield show(
            replace(pointer, text=pointer.text + _way_in(groups[worst])), groups[worst], worst
        )
    usual = max(groups, key=lambda camp: len(groups[camp]), default=None)
    if usual and usual != worst and len(groups[usual]) >= max(LEAST_GAMES, EXPECTED * len(games)):
        yield show(
            _expected(player, _title(usual, colour), groups[usual], games), groups[usual], usual
        )

    if (line := max(lines, key=lines.__getitem__, default=None)) and lines[line] > SURE:
        yield _scored(player, _name_of(line), line.games, root.games)
    if (best := max(camps, key=camps.__getitem__, default=None)) and camps[best] > SURE:
        yield _scored(player, _title(best, colour), groups[best], games)


def _title(camp: Camp, colour: chess.Color) -> str:
    return structure_title(camp[0], camp[1] in (None, side_named(colour)))


def _name_of(line: OpeningLine) -> str:
    opening = opening_of(line.board)
    return f"{line.written()} ({opening.name})" if opening else line.written()


def _scored(player: str, topic: str, some: Group, among: Group) -> Pointer:
    errors = standard_errors(some, among)
    record, rest = record_of(some), record_of(set(among) - set(some))
    is_tentative = abs(errors) <= SURE
    is_plain = ((record.points or 0) - (rest.points or 0)) * errors > 0
    text = (
        f"{player} scores {record.points:.0%} in {record.games:,} games, against {rest.points:.0%} "
        f"in the other {rest.games:,} with this colour"
    )
    if not is_plain:
        text += f", but against {'weaker' if errors < 0 else 'stronger'} opponents"
    text += ". The gap may be chance." if is_tentative else "."
    return Pointer("steer for" if errors < 0 else "avoid", topic, text, record, is_tentative)


def _expected(player: str, topic: str, some: Group, among: Group) -> Pointer:
    text = f"{player} reached it in {len(some):,} of {len(among):,} games.{_way_in(some)}"
    return Pointer("expect", topic, text, record_of(some))


def _way_in(some: Group) -> str:
    """The family of openings that led to a structure, if most of its games had the same."""
    openings = filter(None, (opening_of_game(each.game) for each in some))
    families = Counter(opening.name.partition(":")[0] for opening in openings)
    for family, games in families.most_common(1):
        if 2 * games > len(some):
            return (
                f" {'All' if games == len(some) else 'Most'} of its games came from the {family}."
            )
    return ""
