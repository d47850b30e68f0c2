"""Cuts a game into the opening, the ending, and a middlegame stretch for each pawn structure."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import chess

from tabiya.casebase.index.features import Phase, index_position
from tabiya.casebase.index.skeletons import fit_of
from tabiya.fuzzy_tables.structures import Structure

#: A structure that lasts fewer plies than this was only passed through. So was an ending.
LASTING = 6

#: More plies than this without a structure are a stretch of their own.
LONGEST_GAP = 7

#: A structure's name, and whether White has the pawns that are usually White's.
Name = tuple[str, bool]


@dataclass(frozen=True)
class Stretch:
    phase: Phase
    start: int
    end: int
    name: Name | None = None
    #: The plies at which the position has that very structure, if any: the first may be in the
    #: opening.
    plies: tuple[int, ...] = ()
    #: Whether it stands for several, all after the game was decided.
    is_rest: bool = False


def stretches_of(boards: Sequence[chess.Board], own: Sequence[Structure]) -> list[Stretch]:
    """Of every position of a game. They cover its moves, in order."""
    last = len(boards) - 1
    middlegame = bisect_left(boards, True, hi=last, key=lambda board: _phase(board) != "opening")
    ending = bisect_left(boards, True, middlegame, last, key=lambda b: _phase(b) == "endgame")
    if ending > middlegame and last - ending < LASTING:
        ending = last
    stretches = [
        Stretch("opening", 0, middlegame),
        *_middlegames(_names(boards[:ending], own), middlegame),
        Stretch("endgame", ending, last),
    ]
    return [stretch for stretch in stretches if stretch.start < stretch.end]


def _phase(board: chess.Board) -> Phase:
    return index_position(board).phase


def _names(boards: Sequence[chess.Board], own: Sequence[Structure]) -> list[Name | None]:
    names: list[Name | None] = []
    for _, alike in groupby(boards, lambda b: (b.pawns, b.pawns & b.occupied_co[chess.WHITE])):
        first, *rest = alike
        fit = fit_of(first, own)
        name = None
        if fit:
            name = fit.ours.structure, fit.ours.usually_white or fit.ours.table == fit.theirs.table
        names += [name] * (1 + len(rest))
    return names


def _middlegames(names: Sequence[Name | None], start: int) -> list[Stretch]:
    """A short gap between structures goes to the stretch before it."""
    end = len(names)
    lasting = [
        name if len(plies) >= LASTING and plies[-1] > start + 1 else None
        for name, plies in _runs(names)
        for _ in plies
    ]
    runs = [
        (name, plies)
        for name, plies in _runs(lasting)
        if name or plies[-1] - max(plies[0], start) >= LONGEST_GAP
    ]
    joined = [
        (name, tuple(ply for _, plies in same for ply in plies))
        for name, same in groupby(runs, lambda run: run[0])
    ] or [(None, tuple(range(start, end)))]
    starts = [start, *(plies[0] for _, plies in joined[1:]), end]
    return [
        Stretch("middlegame", starts[number], starts[number + 1], name, plies)
        for number, (name, plies) in enumerate(joined)
    ]


def _runs(names: Sequence[Name | None]) -> list[tuple[Name | None, list[int]]]:
    return [(name, list(plies)) for name, plies in groupby(range(len(names)), names.__getitem__)]
