"""Who stands better, by how much, and why."""

from typing import Literal

import chess

from tabiya import engine
from tabiya.advisor.advice import Assessment, Outcomes, Result, Size, side_named
from tabiya.advisor.diagnosis.conversion import OVERWHELMING, hope_in, way_to_win
from tabiya.advisor.diagnosis.edges import (
    DYNAMIC,
    GRAVE,
    KING_EDGES,
    WEIGHTY,
    Edge,
    Edges,
    causes_of,
)
from tabiya.advisor.diagnosis.material_count import DOUBTFUL, MaterialCount
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.features.squares import king_attackers
from tabiya.common.english import listed, side
from tabiya.common.geometry import after, shade_of
from tabiya.common.material import VALUES, in_pawns, lead_words, surplus
from tabiya.common.notation import man_on

#: In centipawns: from these a side is slightly better, clearly better, and winning.
SLIGHT, CLEAR, WINNING = 45, 120, 320
#: An edge must last for so many plies.
LASTING = 4
#: Where none is found, an attack is looked for so many plies on.
COMING = 8

_STANDINGS: dict[Size, str] = {
    "slight": "slightly better",
    "clear": "clearly better",
    "winning": "winning",
}


def size_of(centipawns: int) -> Size:
    lead = abs(centipawns)
    return (
        "level"
        if lead < SLIGHT
        else "slight"
        if lead < CLEAR
        else "clear"
        if lead < WINNING
        else "winning"
    )


def standing_of(whites: int, verb: str = "is") -> str:
    """Of a score from White's side. For example "White is clearly better"."""
    size = size_of(whites)
    return (
        f"the game {verb} level"
        if size == "level"
        else f"{side(whites > 0)} {verb} {_STANDINGS[size]}"
    )


def assess(
    board: chess.Board,
    line: engine.Line,
    is_sharp: bool,
    wins: bool = False,
    known: Result | None = None,
    has_method: bool = False,
) -> Assessment:
    """Given the best line, and whether that `wins` material by a tactic.

    What is `known` from a table or from theory outranks the score. An ending that `has_method`
    needs no word on how to go on.
    """
    score = line.score.centipawns
    if known == "draw":
        score = 0
    elif known:
        is_winning = (known == "white wins") == board.turn
        score = max(score, WINNING) if is_winning else min(score, -WINNING)
    leader, size = board.turn == (score >= 0), size_of(score)
    character: Literal["quiet", "tactical", "decided"] = (
        "tactical" if is_sharp or line.score.mate else "quiet"
    )
    if known or (
        size == "winning"
        and (_is_won_already(board, leader) or leader != board.turn or character == "quiet")
    ):
        character = "decided"
    if line.score.mate:
        text = f"{side(leader)} has a mate in {abs(line.score.mate)}."
    elif known == "draw":
        text = "The position is a draw with best play."
    else:
        text = _Account(board, line, wins, is_sharp).told(leader, score, has_method)
    name = None if size == "level" else side_named(leader)
    return Assessment(name, size, character, text, _outcomes(board, line.score, known))


def _is_won_already(board: chess.Board, colour: chess.Color) -> bool:
    return in_pawns(surplus(board, colour)) >= WINNING // 100


def _outcomes(board: chess.Board, score: engine.Score, known: Result | None) -> Outcomes:
    if known:
        return Outcomes(*(float(known == each) for each in ("white wins", "draw", "black wins")))
    chances = engine.chances(board, score)
    white, black = (
        round(each, 2) for each in (chances.win, chances.loss)[:: 1 if board.turn else -1]
    )
    return Outcomes(white, round(1 - white - black, 2), black)


class _Account:
    def __init__(self, board: chess.Board, line: engine.Line, wins: bool, is_sharp: bool) -> None:
        played, score = PlayedLine(board, line.moves), line.score.centipawns
        self._board, self._wins, self._line = board, wins, played
        self._count = MaterialCount(played, score, wins, size_of(score))
        self._edges = Edges(board, after(board, line.moves[: max(self._count.plies, LASTING)]))
        #: Small things do not matter while men hang.
        self._least = WEIGHTY if is_sharp and not played.victims[0] else 0

    def told(self, leader: chess.Color, score: int, has_method: bool) -> str:
        size, doomed = size_of(score), self._count.doomed
        loss = "" if doomed is None else f"The {man_on(self._board, doomed)} will fall. "
        if not score and (checker := self._line.perpetual_checker()) is not None:
            return f"The game is level: {side(checker)} has a perpetual check."
        if size == "level":
            return loss + self._level() + (self._imbalance() or self._drawishness())
        lead = in_pawns(self._count.men(leader))
        text = loss + self._why(leader, lead, abs(score))
        # Where a tactic wins the game, that is all there is to say.
        is_by_tactic = self._wins and not _is_won_already(self._board, leader)
        if size != "winning" or is_by_tactic or has_method:
            return text
        if leader != self._board.turn:
            return f"{text} {hope_in(self._line, self._edges, lead, -score)}"
        return (
            f"{text} {way_to_win(self._line, self._count.rest, self._edges, lead, score)}".strip()
        )

    def _why(self, leader: chess.Color, lead: int, score: int) -> str:
        name, size = side(leader), size_of(score)
        standing = _STANDINGS[size]
        if lead >= OVERWHELMING and sum(map(bool, self._count.men(leader))) > 2:
            soon = "and will be " * (in_pawns(surplus(self._board, leader)) < OVERWHELMING)
            return f"{name} is {standing}, {soon}far ahead in material."
        is_uncounted = self._count.changes and score - 100 * lead >= 2 * WINNING
        is_by_tactic = self._wins and leader == self._board.turn
        if is_by_tactic and is_uncounted and not _is_won_already(self._board, leader):
            return f"{name} is {standing}."  # A count so early would understate it.
        is_unlike = not lead and any(self._count.men(leader))
        if lead > 0 or (is_unlike and self._has_the_pieces() == leader):
            edges = self._edges.of(leader, GRAVE if size == "winning" else WEIGHTY)
            edges = [each for each in edges if lead < VALUES[chess.ROOK] or each.name in KING_EDGES]
            also = f", helped by {edges[0].cause}" if edges and lead < OVERWHELMING else ""
            play = self._edges.of(not leader, WEIGHTY) if 100 * lead - score >= DOUBTFUL else []
            if play and size != "winning":
                also = f", though {side(not leader)} has {play[0].asset}"
            return f"{name} {self._lead(leader)} and is {standing}{also}."
        # Unlike men of equal worth explain a lead better than a weak pawn does.
        needs_more = score >= 2 * CLEAR or is_unlike
        least = (
            GRAVE if needs_more else max(self._least, WEIGHTY if lead < 0 or size == "clear" else 0)
        )
        edges = self._edges.of(leader, least)
        coming = self._count.gain.pawns * (1 if leader == self._board.turn else -1)
        if is_by_tactic and not (self._count.changes and (lead or size != "winning")):
            edges = [Edge.plain("tactic", GRAVE, "a tactic")]
        elif not edges and coming > 1 and size != "slight" and not self._count.changes:
            return f"{name} is {standing}: {side(not leader)} cannot avoid losing material."
        elif not edges and size == "clear" and not lead and (pawn := self._falling(not leader)):
            return f"{name} is {standing}: {side(not leader)}'s {pawn} is likely to fall."
        elif not edges and size != "slight" and (attack := self._coming_attack(leader)):
            edges = attack
        elif not edges and not lead and not needs_more and (size == "clear" or not self._least):
            edges = self._edges.of(leader) or self._edges.faintest(leader)
        elif not edges and not lead and not is_unlike and needs_more:
            edges = self._edges.faintest(leader, DYNAMIC)
        thanks = f", thanks to {causes_of(edges[:2])}" if edges else ""
        although = (
            f", although {side(not leader)} {self._lead(not leader)}" if lead or is_unlike else ""
        )
        return f"{name} is {standing}{thanks}{although}."

    def _falling(self, colour: chess.Color) -> str:
        """The pawn that a side is down at the end of the line, if that is all that it loses."""
        line = self._line
        if in_pawns(surplus(line.boards[self._count.gain.plies], colour)) != -1:
            return ""
        for ply in range(self._count.gain.plies):
            at = line.moves[ply].to_square
            is_there = self._board.pieces_mask(chess.PAWN, colour) >> at & 1
            if (
                is_there
                and line.victims[ply] == chess.PAWN
                and engine.exchange_gain(line.boards[ply], line.moves[ply]) > 0
            ):
                return man_on(self._board, at)
        return ""

    def _coming_attack(self, colour: chess.Color) -> list[Edge]:
        """One that shows only further down the line."""
        later = self._line.boards[: COMING + 1][-3:]
        king = chess.square_name(self._board.king(not colour) or 0)
        edges = Edges(later[0], later[-1]).of(colour)
        checks = (each.is_check() and each.turn != colour for each in self._line.boards)
        is_attack = any(edge.name in KING_EDGES for edge in edges) and any(checks)
        return [
            Edge.plain("king_attack", GRAVE, f"attacking chances against the king on {king}")
        ] * is_attack

    def _has_the_pieces(self) -> chess.Color:
        """Of unlike men, the side that has more of the lightest kind of piece that differs."""
        return next((count > 0 for count in self._count.men(chess.WHITE)[1:] if count), chess.WHITE)

    def _lead(self, colour: chess.Color) -> str:
        pawns, *pieces = self._count.men(colour)
        is_beside_the_point = in_pawns([0, *pieces]) >= 5 and abs(pawns) <= 2
        is_so_now = is_beside_the_point and list(surplus(self._board, colour)[1:]) == pieces
        men = [0 if is_beside_the_point else pawns, *pieces]
        return lead_words(men, self._count.changes and not is_so_now)

    def _imbalance(self) -> str:
        """Of material that is worth the same, but is not the same."""
        men = self._count.men(chess.WHITE)
        if in_pawns(men) or not any(men):
            return ""
        colour = self._has_the_pieces()
        return f" {side(colour)} {self._lead(colour)}."

    def _drawishness(self) -> str:
        rest = self._count.rest
        white, black = (rest.pieces_mask(chess.BISHOP, colour) for colour in chess.COLORS)
        is_pair = white.bit_count() == black.bit_count() == 1 and not rest.knights
        is_opposite = is_pair and not black & shade_of(chess.lsb(white))
        is_thin = (rest.rooks | rest.queens).bit_count() == 2
        return " With bishops of opposite colours, a draw is likely." * (is_opposite and is_thin)

    def _level(self) -> str:
        for colour in chess.COLORS:
            if in_pawns(self._count.men(colour)) > 0:
                play = listed(edge.asset for edge in self._edges.of(not colour, WEIGHTY)[:2])
                lead = f"{side(colour)} {self._lead(colour)}"
                if not play:
                    return f"The game is about level, although {lead}."
                return f"The game is about level: {lead}, but {side(not colour)} has {play}."
        white, black = (self._in_level_game(colour)[:1] for colour in chess.COLORS)
        is_exchanging = self._count.changes and bool(
            self._line.victims[0] or (any(self._line.victims[:2]) and not self._count.is_passing)
        )
        start = f"The game is about level{' once the captures are made' * is_exchanging}"
        if white and black and white[0].name != black[0].name:
            return f"{start}: White has {white[0].asset}, and Black has {black[0].asset}."
        for colour, edges in ((chess.WHITE, white), (chess.BLACK, black)):
            if edges and edges[0].weight >= WEIGHTY and not (white and black):
                return f"{start}, although {side(colour)} has {edges[0].asset}."
        return f"{start}."

    def _in_level_game(self, colour: chess.Color) -> list[Edge]:
        """With no score to bear it out, a king is weak only if two pieces are at it."""
        is_manned = king_attackers(self._board, colour).bit_count() > 1
        edges = self._edges.of(colour, self._least)
        return [edge for edge in edges if is_manned or edge.name not in KING_EDGES]
