"""Test my idea: who tried it, how they fared, and what becomes of the pawns."""

from collections.abc import Iterator, Sequence

import chess

from tabiya.advisor.advice import Aftermath, Trial, Verdict
from tabiya.advisor.features.point_count import PAWN_POINTS, count_points, with_article
from tabiya.advisor.precedents.evidence import Evidence
from tabiya.advisor.precedents.track_record import record_of
from tabiya.casebase.index.features import index_position
from tabiya.common.english import side
from tabiya.common.geometry import with_turn
from tabiya.common.hops import Hop, played_alone, spelled
from tabiya.fuzzy_tables.structures import Structure


def trial_of(
    evidence: Evidence, hops: Sequence[Hop], verdict: Verdict | None, own: Sequence[Structure]
) -> Trial:
    board = evidence.board
    steps = [hop for hop in hops if hop.colour == board.turn]
    return Trial(
        moves=spelled(board, hops),
        steps=tuple(hop.step for hop in steps),
        route=tuple(hop.move.uci() for hop in steps),
        verdict=verdict,
        becomes=_aftermath(board, _end_of(board, hops, verdict), own),
        **record_of(evidence, steps)._asdict(),
    )


def _end_of(board: chess.Board, hops: Sequence[Hop], verdict: Verdict | None) -> chess.Board:
    """Where the search's line comes to rest after the last step; or, if there is no line that
    gets so far, after the steps alone."""
    end, left = board.copy(stack=False), list(hops)
    for san in verdict.line.moves if verdict else ():
        move = end.parse_san(san)
        if not left and not end.is_capture(move) and not end.is_check():
            break
        if left and Hop.of(end, move).step == left[0].step and end.turn == left[0].colour:
            left.pop(0)
        end.push(move)
    if not left:
        return end
    end = played_alone(board, hops) or board
    return end if end.is_valid() else with_turn(end, not end.turn)


def _aftermath(before: chess.Board, after: chess.Board, own: Sequence[Structure]) -> Aftermath:
    if not after.is_valid():
        return Aftermath(after.fen(), None, ())
    fit = index_position(after, None, own).structure
    return Aftermath(
        after.fen(), fit.ours.structure if fit else None, tuple(_changes(before, after))
    )


def _changes(before: chess.Board, after: chess.Board) -> Iterator[str]:
    counts = count_points(before), count_points(after)
    for colour in chess.COLORS:
        accounts = (count.of(colour) for count in counts)
        old, new = (
            {p.name: p for p in (*a.assets, *a.weaknesses) if p.name in PAWN_POINTS}
            for a in accounts
        )
        for name, point in new.items():
            if name not in old or {s[0] for s in point.squares} - {s[0] for s in old[name].squares}:
                yield f"{side(colour)} has {with_article(point)}"
        yield from (f"{side(colour)} no longer has the {old[n].text}" for n in old if n not in new)
    for name, file in zip(chess.FILE_NAMES, chess.BB_FILES, strict=True):
        if before.pawns & file and not after.pawns & file:
            yield f"the {name}-file is open"
