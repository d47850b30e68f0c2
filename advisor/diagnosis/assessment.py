"""Who stands better, by how much, and why."""

from collections.abc import Sequence
from typing import Literal

import chess

from tabiya import engine
from tabiya.advisor.advice import Assessment, Size, side_named
from tabiya.advisor.diagnosis.edges import GRAVE, WEIGHTY, Edges
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.features.squares import passed_pawns
from tabiya.common.english import listed, side
from tabiya.common.geometry import after, rank_for
from tabiya.common.material import in_pawns, lead_words, surplus

#: In centipawns: from these a side is slightly better, clearly better, and winning.
SLIGHT, CLEAR, WINNING = 45, 140, 320
#: In pawns: with so much more material a win needs no technique.
OVERWHELMING = 8
#: In plies: what a tactic wins later than this is not counted yet.
SOON = 7
#: An edge must last for so many.
LASTING = 4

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
    known: str | None = None,
) -> Assessment:
    """Given the best line, and whether that `wins` material by a tactic.

    `known` is a table's result for the side to move: win, draw or loss.
    """
    score = line.score.centipawns
    if known:
        score = {"win": max(score, WINNING), "draw": 0, "loss": min(score, -WINNING)}[known]
    leader, size = board.turn == (score >= 0), size_of(score)
    is_won_already = in_pawns(surplus(board, leader)) >= WINNING // 100
    character: Literal["quiet", "tactical", "decided"] = (
        "tactical" if is_sharp or line.score.mate else "quiet"
    )
    if known or (
        size == "winning" and (is_won_already or leader != board.turn or character == "quiet")
    ):
        character = "decided"
    if line.score.mate:
        text = f"{side(leader)} has a mate in {abs(line.score.mate)}."
    elif known == "draw":
        text = "The position is a draw with best play."
    else:
        text = _Account(board, line, wins, is_sharp).told(leader, score)
    return Assessment(None if size == "level" else side_named(leader), size, character, text)


def _first_lull(line: PlayedLine) -> int:
    """The first ply, after the move itself, that neither takes what is on offer nor meets a check.

    A sacrifice in the line is the search's choice, and nothing that the position forces.
    """
    for ply, move in enumerate(line.moves[1:], 1):
        board = line.boards[ply]
        is_due = line.victims[ply] and (
            line.takes_back(ply) or engine.exchange_gain(board, move) > 0
        )
        if not (
            is_due or board.is_check() or (line.victims[0] and line.boards[ply + 1].is_check())
        ):
            return ply
    return len(line.moves)


class _Account:
    """Material is counted once the captures that are due have been made."""

    def __init__(self, board: chess.Board, line: engine.Line, wins: bool, is_sharp: bool) -> None:
        gain = gain_of(board, line.moves, board)
        played = PlayedLine(board, line.moves)
        plies = PlayedLine(board, line.moves[: gain.plies]).last_change()
        is_sacrifice = bool(played.victims[0]) and engine.exchange_gain(board, line.moves[0]) < 0
        if not ((wins or is_sacrifice) and plies <= SOON):
            lull = PlayedLine(board, line.moves[: _first_lull(played)]).last_change()
            # A lull may only put off a recapture, so the more modest count is the safer.
            ends = (lull, plies) if plies <= SOON else (lull,)
            plies = min(
                ends, key=lambda end: abs(in_pawns(surplus(played.boards[end], chess.WHITE)))
            )
        self._board, self._wins, self._gain = board, wins, gain
        self._rest = after(board, line.moves[:plies])
        now, then = (in_pawns(surplus(each, board.turn)) for each in (board, self._rest))
        # A side that is well ahead already need not be told of all that it will pick up.
        is_moot = abs(now) > 1 and (then - now) * now >= 0 and not played.victims[0]
        self._changes = then != now and not is_moot
        self._edges = Edges(board, after(board, line.moves[: max(plies, LASTING)]))
        #: Small things do not matter while men hang.
        self._least = WEIGHTY if is_sharp and not played.victims[0] else 0

    def told(self, leader: chess.Color, score: int) -> str:
        size = size_of(score)
        if size == "level":
            return self._level() + self._imbalance()
        lead = in_pawns(self._men(leader))
        text = self._why(leader, _STANDINGS[size], lead, size) + self._imbalance()
        return (
            f"{text} {self._way_on(leader, lead)}".strip()
            if size == "winning" and not self._wins
            else text
        )

    def _why(self, leader: chess.Color, standing: str, lead: int, size: Size) -> str:
        name = side(leader)
        if lead >= OVERWHELMING and sum(map(bool, self._men(leader))) > 2:
            return f"{name} is {standing}, far ahead in material."
        if lead > 0:
            edges = self._edges.of(leader, GRAVE if size == "winning" else WEIGHTY)
            also = f", helped by {edges[0].cause}" if edges and lead < OVERWHELMING else ""
            return f"{name} {self._lead(leader)} and is {standing}{also}."
        # Unlike men of equal worth explain a clear lead better than a weak pawn does.
        needs_more = size == "winning" or (size == "clear" and not lead and any(self._men(leader)))
        least = (
            GRAVE if needs_more else max(self._least, WEIGHTY if lead < 0 or size == "clear" else 0)
        )
        causes = [edge.cause for edge in self._edges.of(leader, least)[:2]]
        coming = self._gain.pawns * (1 if leader == self._board.turn else -1)
        if self._wins and leader == self._board.turn and not self._changes:
            causes = ["a tactic"]
        elif not causes and coming > 1 and size != "slight" and not self._changes:
            return f"{name} is {standing}: {side(not leader)} cannot avoid losing material."
        elif not causes and not lead and not needs_more and not self._least:
            causes = [
                edge.cause for edge in self._edges.of(leader)[:2] or self._edges.faintest(leader)
            ]
        although = f", although {side(not leader)} {self._lead(not leader)}" if lead else ""
        return f"{name} is {standing}{f', thanks to {listed(causes)}' * bool(causes)}{although}."

    def _men(self, colour: chess.Color) -> Sequence[int]:
        return surplus(self._rest if self._changes else self._board, colour)

    def _lead(self, colour: chess.Color) -> str:
        pawns, *pieces = self._men(colour)
        is_beside_the_point = in_pawns([0, *pieces]) >= 5 and abs(pawns) <= 2
        return lead_words([0 if is_beside_the_point else pawns, *pieces], self._changes)

    def _imbalance(self) -> str:
        """Of material that is worth the same, but is not the same."""
        men = self._men(chess.WHITE)
        if in_pawns(men) or not any(men):
            return ""
        colour = next(count for count in men[1:] if count) > 0
        return f" {side(colour)} {self._lead(colour)}."

    def _level(self) -> str:
        for colour in chess.COLORS:
            if in_pawns(self._men(colour)) > 0:
                play = listed(edge.asset for edge in self._edges.of(not colour, WEIGHTY)[:2])
                lead = f"{side(colour)} {self._lead(colour)}"
                if not play:
                    return f"The game is about level, although {lead}."
                return f"The game is about level: {lead}, but {side(not colour)} has {play}."
        white, black = (self._edges.of(colour, self._least)[:1] for colour in chess.COLORS)
        start = f"The game is about level{' once the captures are made' * self._changes}"
        if white and black and white[0].name != black[0].name:
            return f"{start}: White has {white[0].asset}, and Black has {black[0].asset}."
        return f"{start}."

    def _way_on(self, leader: chess.Color, lead: int) -> str:
        """How the side to move converts, or what gives it chances."""
        board, rest = self._board, self._rest
        edges = {edge.name: edge for edge in self._edges.of(board.turn)}
        if leader != board.turn:
            hopes = [
                edges[each].asset
                for each in ("king_attack", "king_shelter", "passed_pawn")
                if each in edges
            ]
            if hopes and lead < OVERWHELMING:
                return f"{side(board.turn)}'s best chance is {hopes[0]}."
            return f"{side(board.turn)} can only hope for a mistake."
        if lead >= OVERWHELMING:
            return "Leave nothing loose, and the extra material will decide."
        if (
            lead < 2
            and rest.pieces(chess.QUEEN, leader)
            and edges.keys() & {"king_attack", "king_shelter"}
        ):
            return "Keep up the attack."
        passers = chess.scan_forward(passed_pawns(rest, leader) & passed_pawns(board, leader))
        best = max(passers, key=lambda pawn: rank_for(leader, pawn), default=None)
        push = "" if best is None else f"push the passed {chess.square_name(best)[0]}-pawn"
        if lead >= 2 and rest.occupied_co[not leader] & ~rest.pawns & ~rest.kings:
            return (
                f"To convert, trade pieces{f' and then {push}' if push else ' rather than pawns'}."
            )
        return f"To convert, {push}." if push else ""
