"""Proposes frequent pawn structures that have no name, by clustering positions that have none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from tabiya.casebase.game import Game
from tabiya.casebase.index.skeletons import Codes, Skeletons, defined, skeletons
from tabiya.casebase.search.conditions import in_collection
from tabiya.casebase.store import bulk, records
from tabiya.casebase.store.database import Database
from tabiya.casebase.store.schema import games
from tabiya.common.progress import Progress
from tabiya.fuzzy_tables.induction import pattern_of
from tabiya.fuzzy_tables.patterns import ADVANCES, advances_in, file_codes
from tabiya.fuzzy_tables.structures import Structure, best_fit, structures

#: Enough to find a structure that arises in one game in a few hundred.
SAMPLED_GAMES = 6_000

#: With fewer pawns on the board, what is left is hardly a structure.
LEAST_PAWNS = 10

#: Far more clusters than proposals are wanted, so that each holds one structure and not several.
POSITIONS_PER_CLUSTER = 40
MOST_CLUSTERS = 300

#: How much each file counts in the distance between two positions: structures go by the centre.
FILE_WEIGHTS = (0.15, 0.3, 1, 1.2, 1.2, 0.4, 0.2, 0.1)

#: A term defines a proposal if it holds in this share of the cluster.
AGREEMENT = 0.85

#: With fewer defining terms, a pattern is a family of structures and not one.
LEAST_TERMS = 5

LEAST_GAMES = 3
EXAMPLES = 3


@dataclass(frozen=True)
class ProposedStructure:
    white_pawns: str
    black_pawns: str
    #: Of all the positions looked at, those that it would name and no earlier proposal would.
    share: float
    games: int
    #: The closest positions, in its own colours: their ids as mined cases, and their FENs.
    examples: tuple[str, ...]
    fens: tuple[str, ...]
    #: The known structure that is least far from it.
    nearest: str


@dataclass(frozen=True)
class Discovery:
    games: int
    positions: int
    named_share: float
    proposals: tuple[ProposedStructure, ...]


class _Sample:
    """The positions of some games, spread evenly over the case base. They go by their numbers."""

    def __init__(self, database: Database, collection: str | None) -> None:
        with database.reading() as connection:
            wanted = [] if collection is None else [in_collection(connection, collection)]
            (ids,) = bulk.numbers(connection, sa.select(games.c.id).where(*wanted))
            spread = np.sort(ids)[:: math.ceil(len(ids) / SAMPLED_GAMES) or 1].tolist()
            self.games: list[tuple[int, Game]] = sorted(
                records.games_by_id(connection, spread).items()
            )
        every = skeletons([game for _, game in self.games])
        self.positions: Skeletons = every[np.bitwise_count(every["pawns"]).sum(1) >= LEAST_PAWNS]
        self.codes: list[Codes] = [
            (file_codes(white), file_codes(black))
            for white, black in self.positions["pawns"].tolist()
        ]

    def named_by(self, structure: Structure, among: NDArray[np.bool_]) -> set[int]:
        likely = np.flatnonzero(among & defined(structure, self.positions)).tolist()
        return {n for n in likely if best_fit(*self.codes[n], [structure]).earns_name}

    def games_of(self, numbers: set[int]) -> int:
        return len(np.unique(self.positions["game"][list(numbers)]))


def discover(
    database: Database,
    own: Sequence[Structure],
    count: int,
    collection: str | None,
    progress: Progress,
) -> Discovery:
    """The same case base always gives the same proposals."""
    sample = _Sample(database, collection)
    known = (*structures(), *own)
    unnamed = np.ones(len(sample.codes), bool)
    with progress.task("Naming positions", len(known)) as advance:
        for structure in known:
            unnamed[list(sample.named_by(structure, unnamed))] = False
            advance(1)

    with progress.task("Clustering the rest", None):
        clusters = _clusters([sample.codes[number] for number in np.flatnonzero(unnamed)])
        reach = {
            structure: sample.named_by(structure, unnamed)
            for structure in map(_structure, dict.fromkeys(map(_patterns, clusters)))
            if _is_definite(structure)
        }

    proposals: list[ProposedStructure] = []
    while reach and len(proposals) < count:
        best = max(reach, key=lambda structure: len(reach[structure]))
        taken = reach.pop(best)
        if sample.games_of(taken) >= LEAST_GAMES:
            proposals.append(_proposal(best, sample, taken, known))
            reach = {structure: numbers - taken for structure, numbers in reach.items()}
    named_share = 1 - float(unnamed.mean()) if len(unnamed) else 0.0
    return Discovery(len(sample.games), len(unnamed), named_share, tuple(proposals))


def _clusters(positions: list[Codes]) -> list[list[Codes]]:
    if not positions:
        return []
    from sklearn.cluster import KMeans

    codes = np.array(positions, dtype=np.uint8)
    distinct, which, counts = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
    # For each way in which a file can hold pawns: which columns of a table, or that it has none.
    columns = np.array(
        [[a in advances_in(code) for a in range(ADVANCES)] + [not code] for code in range(64)]
    )
    points = (columns[distinct] * np.reshape(FILE_WEIGHTS, (8, 1))).reshape(len(distinct), -1)
    size = min(len(positions) // POSITIONS_PER_CLUSTER + 1, MOST_CLUSTERS, len(distinct))
    model = KMeans(size, n_init=1, max_iter=30, random_state=0)
    labels = model.fit_predict(points.astype(np.float32), sample_weight=counts)[which.ravel()]
    members = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return [[positions[number] for number in numbers] for numbers in members]


def _patterns(cluster: list[Codes]) -> tuple[str, str]:
    white, black = zip(*cluster, strict=True)
    return (
        pattern_of(white, black=False, agreement=AGREEMENT),
        pattern_of(black, black=True, agreement=AGREEMENT),
    )


def _structure(patterns: tuple[str, str]) -> Structure:
    blank = {"pieces": "", "objectives": (), "weaknesses": ()}
    white, black = ({"pawns": pattern, **blank} for pattern in patterns)
    return Structure.from_entry("", {"white": white, "black": black})


def _is_definite(structure: Structure) -> bool:
    terms = structure.white.definition.terms, structure.black.definition.terms
    return all(terms) and sum(terms) >= LEAST_TERMS


def _proposal(
    structure: Structure, sample: _Sample, members: set[int], known: Sequence[Structure]
) -> ProposedStructure:
    def closeness(number: int) -> float:
        white, black = sample.codes[number]
        return structure.white.table.closeness(white) * structure.black.table.closeness(black)

    closest: dict[int, int] = {}
    for number in sorted(sorted(members), key=closeness, reverse=True):
        closest.setdefault(sample.positions["game"][number], number)
    examples = [
        (*sample.games[place], int(sample.positions["ply"][number]))
        for place, number in list(closest.items())[:EXAMPLES]
    ]
    return ProposedStructure(
        white_pawns=structure.white.pattern,
        black_pawns=structure.black.pattern,
        share=len(members) / len(sample.codes),
        games=len(closest),
        examples=tuple(f"{game_id}:{ply}" for game_id, _, ply in examples),
        fens=tuple(game.board(ply).fen() for _, game, ply in examples),
        nearest=best_fit(*sample.codes[next(iter(closest.values()))], known).ours.structure,
    )
