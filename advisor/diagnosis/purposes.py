"""What a move does. Nothing is claimed from its shape alone.

A tactic is shown by its line, a defence by the threat that no longer works, a preparation by the
step that failed before it and works after it, and a merit on the board by its lasting.
"""

from collections.abc import Sequence
from itertools import chain, islice

import chess

from tabiya import engine
from tabiya.advisor.advice import Purpose
from tabiya.advisor.diagnosis.assessment import CLEAR, WINNING
from tabiya.advisor.diagnosis.defences import defences, escapes, protections, rescues, retreats
from tabiya.advisor.diagnosis.foresight import backings, parries, preparations, preventions
from tabiya.advisor.diagnosis.ideas import GRAVE_THREAT, deep_threats, destinations, threats_made
from tabiya.advisor.diagnosis.lasting import POSTS, is_apt, lasting_merits
from tabiya.advisor.diagnosis.tactics import (
    NEED,
    RECAPTURE,
    TACTIC,
    if_taken,
    onslaught,
    tactics_of,
)
from tabiya.advisor.diagnosis.threats import Situation, dangers_in, free_moves
from tabiya.advisor.features.merits.merit import WORTHWHILE, Merit
from tabiya.advisor.features.merits.of_move import merits_of
from tabiya.advisor.features.played_line import PlayedLine, recapture_in
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.notation import man_on, square_names

MOST = 3


def as_purposes(merits: Sequence[Merit]) -> tuple[Purpose, ...]:
    return tuple(
        Purpose(each.kind, square_names(each.squares), f"It {each.does}.") for each in merits[:MOST]
    )


def plain_purposes(board: chess.Board, move: chess.Move) -> list[Merit]:
    """What can be said of a move with no search."""
    line = PlayedLine(board, [move])
    if line.boards[1].is_checkmate():
        return tactics_of(board, engine.Line((move,), engine.Score(0, 1)))
    gain, at = engine.exchange_gain(board, move), move.to_square
    found = list(escapes(line))
    if gain > 0 and line.victims[0] and not board.is_en_passant(move):
        found.insert(0, Merit("takes", NEED, 1 << at, f"takes the {man_on(board, at)}"))
    elif gain == 0:
        found += merits_of(board, move, recapture_in(line) if line.victims[0] else None)
    return _distinct(found, move)


class Purposes:
    """Of the moves in one position, which has the score `worth` with best play."""

    def __init__(self, analyst: Analyst, board: chess.Board, worth: int) -> None:
        free = free_moves(analyst, board)
        #: The other side's threats, the gravest first.
        self.dangers = dangers_in(board, free, worth)
        self._here = Situation(analyst, board, free, self.dangers)

    def of(
        self,
        searched: engine.Line,
        planned: Sequence[chess.Move] = (),
        feared: Sequence[chess.Move] = (),
    ) -> list[Merit]:
        """Of a line's first move, the weightiest first. `planned` and `feared` are the steps that
        the plans of its side, and of the other, begin with."""
        here = self._here
        searched = here.analyst.extended(here.board, searched)
        line = PlayedLine(here.board, searched.moves)
        found = tactics_of(here.board, searched)
        if found and found[0].kind == "mate":
            return found
        found = if_taken(here, line, searched, found) or found
        found = found or list(onslaught(line, searched))
        found += escapes(line)
        if found and found[0].kind == "recapture":
            source = line.moves[0].from_square
            threats = [] if line.takes_back(1) else _threat(here, line, searched)
            found += _grave(threats)
            found += (each for each in rescues(here, line) if each.squares >> source & 1)
        elif found and found[0].weight >= RECAPTURE:
            found += islice(rescues(here, line), 1)
            # A pawn alone seldom accounts for a great lead.
            is_a_pawn = line.victims[0] == chess.PAWN and not line.takes_back(1)
            if is_a_pawn and len(found) == 1 and searched.score.centipawns >= 2 * CLEAR:
                found += (e for e in _grave(_threat(here, line, searched)) if e.weight < TACTIC)
        else:
            needs = (
                defences(here, line, searched),
                retreats(line),
                protections(here, line, searched),
            )
            found += islice(chain(*needs), 1)
            found += (
                each
                for each in lasting_merits(here, line, searched.score.centipawns < 0)
                if is_apt(here, each, searched)
            )
            found += _threat(here, line, searched)
            found += destinations(here, line, searched)
            if not line.is_forcing(0) and not here.board.is_check():
                found += islice(preparations(here, line, searched, planned), 1)
                found += backings(line, planned)
                stops = chain(
                    preventions(here, line, searched, feared), parries(here, line, searched)
                )
                found += islice(stops, 1)
        found.sort(key=lambda merit: -merit.weight)
        if abs(searched.score.centipawns) >= WINNING:  # Small things no longer count.
            found.sort(key=lambda merit: merit.weight < GRAVE_THREAT or merit.kind in POSTS)
            found[1:] = [
                each
                for each in found[1:]
                if each.weight >= WORTHWHILE
                and each.kind not in (*POSTS, "pawn_break")
                and searched.score.centipawns > -2 * WINNING
            ]
        return _distinct(found, line.moves[0])


def _threat(here: Situation, line: PlayedLine, searched: engine.Line) -> list[Merit]:
    plain = list(islice(threats_made(here, line, searched), 1))
    is_exchange = line.victims[0] and line.takes_back(1)
    if is_exchange or any(each.weight >= GRAVE_THREAT for each in plain):
        return plain
    return [*deep_threats(here, line, searched)] or plain


def _grave(threats: Sequence[Merit]) -> list[Merit]:
    return [each for each in threats if each.weight >= GRAVE_THREAT]


def _distinct(merits: Sequence[Merit], move: chess.Move) -> list[Merit]:
    """Without what only says again, of the same men, what a weightier one has said."""
    kept: list[Merit] = []
    for merit in merits:
        others = merit.squares & ~(1 << move.to_square)
        if merit.kind == "takes" and any(each.squares == merit.squares for each in kept):
            continue
        if merit.kind == "escapes_check" and kept and merit.squares == 1 << move.to_square:
            continue  # That it takes the man has been said.
        if merit.kind == "trade" and any(each.kind == "escapes_check" for each in kept[:1]):
            kept += [merit] * (merit.squares != kept[0].squares)
            continue
        if merit.kind == "avoids_trade" and any(each.kind == "defends" for each in kept):
            continue
        is_said = any(
            each.kind == merit.kind or (others and not others & ~each.squares) for each in kept
        )
        if merit.weight >= TACTIC or not (
            is_said
            or (merits[0].weight >= TACTIC > NEED > merit.weight and merit.kind != "threatens")
        ):
            kept.append(merit)
    return kept
