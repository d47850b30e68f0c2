"""The pawn structures that an opening led to in the games like it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import chess

from tabiya.advisor.advice import Prospect
from tabiya.advisor.features.index import describe_structure
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.casebase.index.cases import Cases
from tabiya.casebase.index.features import index_position
from tabiya.fuzzy_tables.structures import Structure, naming_fit

#: So many of the nearest games are followed, for so many plies.
FOLLOWED, LATER = 50, 12
#: A structure is worth naming if this share of them reached it, and at least so many.
LEAST_SHARE, LEAST_GAMES = 0.2, 3


def prospects(evidence: Evidence, own: Sequence[Structure]) -> tuple[Prospect, ...]:
    """The likeliest first. `own` are the structures that users have added."""
    going_on = [
        (case, replace(place, ply=place.ply + LATER))
        for case, place in enumerate(evidence.cases.places[:FOLLOWED])
        if place.game.plies > place.ply + LATER
    ]
    later = Cases([place for _, place in going_on])
    shares = evidence.plan_shares[[case for case, _ in going_on]]
    reached = [
        fit and (fit.ours.structure, fit.ours.usually_white)
        for ours, theirs in later.snapshots["pawns"].tolist()
        for fit in [naming_fit(tuple(ours), tuple(theirs), own)]
    ]
    found = []
    for name, games in Counter(filter(None, reached)).items():
        share = float(shares[[each == name for each in reached]].sum() / shares.sum())
        if share >= LEAST_SHARE and games >= LEAST_GAMES:
            board = chess.Board(later.fens[reached.index(name)])
            board = board if board.turn == evidence.board.turn else board.mirror()
            if structure := describe_structure(index_position(board, None, own), board):
                found.append(Prospect(structure, round(share, 2)))
    return tuple(sorted(found, key=lambda each: -each.share))
