"""Who stands better, by how much, and why."""

from collections.abc import Sequence
from typing import Literal

import chess

from tabiya import engine
from tabiya.advisor.advice import Assessment, Size, side_named
from tabiya.advisor.diagnosis.edges import GRAVE, KING_EDGES, WEIGHTY, Edge, Edges, causes_of
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.features.squares import passed_pawns
from tabiya.common.english import listed, side
from tabiya.common.geometry import after, rank_for
from tabiya.common.material import in_pawns, lead_words, surplus
from tabiya.common.notation import man_on
from tabiya.engine.consequences import loot

#: In centipawns: from these a side is slightly better, clearly better, and winning.
SLIGHT, CLEAR, WINNING = 45, 120, 320
#: In pawns: with so much more material a win needs no technique.
OVERWHELMING = 8
#: In plies: what a tactic wins later than this is not counted yet.
SOON = 7
#: An edge must last for so many.
LASTING = 4
#: Where none is found, an attack is looked for so many plies on.
COMING = 8
#: In centipawns: a lead in material that exceeds the score by so much may not last.
DOUBTFUL = 200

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


def _borne_out(line: PlayedLine, plies: int, score: int) -> int:
    """A lead in material that is far more than the score is counted once it is given back."""

    def excess(end: int) -> int:
        lead = 100 * in_pawns(surplus(line.boards[end], line.colour))
        return abs(lead) - (score if lead > 0 else -score)

    later = (
        end
        for end in range(plies, min(COMING + 1, len(line.moves)))
        if not line.takes_back(end) and excess(end) <= DOUBTFUL and excess(end) < excess(plies)
    )
    return next(later, plies) if abs(score) < WINNING and excess(plies) >= DOUBTFUL else plies


def _doomed(line: PlayedLine, plies: int) -> str:
    """A sentence on the piece that the side to move has to leave to its fate."""
    board = line.boards[0]
    for ply in range(1, min(plies, 4), 2):
        at = line.moves[ply].to_square
        is_piece = (line.victims[ply] or 0) > chess.PAWN and not line.takes_back(ply)
        if is_piece and board.color_at(at) == board.turn and not line.takes_back(ply + 1):
            return f"The {man_on(board, at)} will fall. "
    return ""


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
        if played.takes_back(1) and not played.victims[0]:
            plies = 0  # What is put in the way of a capture is offered, and not lost.
        plies = _borne_out(played, plies, line.score.centipawns)
        self._board, self._wins, self._gain, self._line = board, wins, gain, played
        self._rest = after(board, line.moves[:plies])
        now, then = (in_pawns(surplus(each, board.turn)) for each in (board, self._rest))
        # A side that is well ahead already need not be told of all that it will pick up.
        is_small = not (wins and played.victims[0]) or abs(now) >= 3 * abs(then - now)
        is_moot = abs(now) > 1 and (then - now) * now >= 0 and is_small
        self._changes = then != now and not is_moot
        # A single pawn is not worth a word if it is about to come and go.
        self._is_passing = (
            self._changes
            and abs(then) == 1
            and (then * now <= 0 or size_of(line.score.centipawns) == "level")
            and not any(surplus(self._rest, board.turn)[1:])
            and (
                size_of(line.score.centipawns) == "level"
                or loot(self._rest, board.turn == (then < 0)).most >= 100
            )
        )
        self._doomed = (
            _doomed(played, plies) if self._changes and then < now - 1 and not wins else ""
        )
        self._edges = Edges(board, after(board, line.moves[: max(plies, LASTING)]))
        #: Small things do not matter while men hang.
        self._least = WEIGHTY if is_sharp and not played.victims[0] else 0

    def told(self, leader: chess.Color, score: int) -> str:
        size = size_of(score)
        if size == "level":
            return self._doomed + self._level() + self._imbalance()
        lead = in_pawns(self._men(leader))
        text = self._doomed + self._why(leader, _STANDINGS[size], lead, size)
        return (
            f"{text} {self._way_on(leader, lead)}".strip()
            if size == "winning" and not self._wins
            else text
        )

    def _why(self, leader: chess.Color, standing: str, lead: int, size: Size) -> str:
        name = side(leader)
        if lead >= OVERWHELMING and sum(map(bool, self._men(leader))) > 2:
            return f"{name} is {standing}, {'and will be ' * self._changes}far ahead in material."
        is_unlike = not lead and any(self._men(leader))
        if lead > 0 or (is_unlike and self._has_the_pieces() == leader):
            edges = self._edges.of(leader, GRAVE if size == "winning" else WEIGHTY)
            also = f", helped by {edges[0].cause}" if edges and lead < OVERWHELMING else ""
            return f"{name} {self._lead(leader)} and is {standing}{also}."
        # Unlike men of equal worth explain a lead better than a weak pawn does.
        needs_more = size == "winning" or is_unlike
        least = (
            GRAVE if needs_more else max(self._least, WEIGHTY if lead < 0 or size == "clear" else 0)
        )
        edges = self._edges.of(leader, least)
        coming = self._gain.pawns * (1 if leader == self._board.turn else -1)
        if self._wins and leader == self._board.turn and not self._changes:
            edges = [Edge.plain("tactic", GRAVE, "a tactic")]
        elif not edges and coming > 1 and size != "slight" and not self._changes:
            return f"{name} is {standing}: {side(not leader)} cannot avoid losing material."
        elif not edges and size != "slight" and (attack := self._coming_attack(leader)):
            edges = attack
        elif not edges and not lead and not needs_more and (size == "clear" or not self._least):
            edges = self._edges.of(leader) or self._edges.faintest(leader)
        thanks = f", thanks to {causes_of(edges[:2])}" if edges else ""
        although = (
            f", although {side(not leader)} {self._lead(not leader)}" if lead or is_unlike else ""
        )
        return f"{name} is {standing}{thanks}{although}."

    def _coming_attack(self, colour: chess.Color) -> list[Edge]:
        """One that shows only further down the line."""
        later = self._line.boards[: COMING + 1][-3:]
        king = chess.square_name(self._board.king(not colour) or 0)
        edges = Edges(later[0], later[-1]).of(colour)
        is_attack = any(edge.name in KING_EDGES for edge in edges)
        return [
            Edge.plain("king_attack", GRAVE, f"attacking chances against the king on {king}")
        ] * is_attack

    def _has_the_pieces(self) -> chess.Color:
        """Of unlike men, the side that has more of the lightest kind of piece that differs."""
        return next((count > 0 for count in self._men(chess.WHITE)[1:] if count), chess.WHITE)

    def _men(self, colour: chess.Color) -> Sequence[int]:
        if self._is_passing:
            return 0, 0, 0, 0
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
        colour = self._has_the_pieces()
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
        is_exchanging = self._changes and bool(self._line.victims[0] or not self._is_passing)
        start = f"The game is about level{' once the captures are made' * is_exchanging}"
        if white and black and white[0].name != black[0].name:
            return f"{start}: White has {white[0].asset}, and Black has {black[0].asset}."
        return f"{start}."

    def _way_on(self, leader: chess.Color, lead: int) -> str:
        """How the side to move converts, or what gives it chances."""
        board, rest = self._board, self._rest
        edges = {edge.name: edge for edge in self._edges.of(board.turn)}
        if leader != board.turn:
            hopes = [edges[each].asset for each in (*KING_EDGES, "passed_pawn") if each in edges]
            if hopes and lead < OVERWHELMING:
                return f"{side(board.turn)}'s best chance is {hopes[0]}."
            is_hunted = any(edge.name in KING_EDGES for edge in self._edges.of(leader))
            if (
                is_hunted
                or lead >= OVERWHELMING
                or self._line.takes_back(1)
                or not rest.pieces(chess.QUEEN, board.turn)
            ):
                return f"{side(board.turn)} can only hope for a mistake."
            return f"{side(board.turn)}'s hope is to keep the queens on and complicate."
        if lead >= OVERWHELMING:
            return "Leave nothing loose, and the extra material will decide."
        if lead < 2 and rest.pieces(chess.QUEEN, leader) and edges.keys() & KING_EDGES:
            return "Keep up the attack."
        passers = chess.scan_forward(passed_pawns(rest, leader) & passed_pawns(board, leader))
        best = max(passers, key=lambda pawn: rank_for(leader, pawn), default=None)
        push = "" if best is None else f"push the passed {chess.square_name(best)[0]}-pawn"
        if lead >= 2 and rest.occupied_co[not leader] & ~rest.pawns & ~rest.kings:
            return (
                f"To convert, trade pieces{f' and then {push}' if push else ' rather than pawns'}."
            )
        return f"To convert, {push}." if push else ""
