"""Says what was wrong with a move that the search condemns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from operator import sub

import chess

from tabiya import engine
from tabiya.advisor.advice import Advice, Purpose
from tabiya.advisor.diagnosis.assessment import CLEAR, SLIGHT, WINNING
from tabiya.advisor.diagnosis.threats import kind_of
from tabiya.advisor.endings.forcing import wins_a_piece
from tabiya.advisor.features.concessions import concessions
from tabiya.advisor.features.gains import A_ROOK, Gain, before_the_exchange, gain_of
from tabiya.advisor.features.motifs import motifs_in
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.review.first_pass import Turn, is_break, kind_of_move
from tabiya.advisor.review.plans_offered import lower_case
from tabiya.advisor.review.result import Kind
from tabiya.advisor.review.scores import (
    standing,
    worth_of,
)
from tabiya.common.english import side
from tabiya.common.geometry import after
from tabiya.common.material import surplus, value_on
from tabiya.common.notation import in_san, man_on, numbered
from tabiya.common.rules import drawn_by

#: To miss a mate in so many moves is a mistake, however far ahead one stays.
SHORT_MATE = 2

#: A line that wins nothing is quoted for this many plies.
QUOTED = 4

#: Material explains a fall in the score if each pawn of it need stand for no more centipawns.
PAWN_AT_MOST = 260

#: A fall of this many centipawns is tactics, even if no man is lost within the line.
SHARP = 250

#: A weakness or the bishop pair explains a fall of no more centipawns than this.
STRUCTURAL = 180


@dataclass(frozen=True)
class Fault:
    kind: Kind
    text: str
    #: How many plies to quote of the better line, and of the answer to the move.
    better: int = QUOTED - 1
    refutation: int = 0
    theme: str | None = None
    squares: int = 0


class LineComparison:
    """Sets the line of the move that was played against that of the better one."""

    def __init__(
        self, turn: Turn, advice: Advice, better: engine.Line, played: engine.Line
    ) -> None:
        self._turn, self._advice, self._better, self._played = turn, advice, better, played
        self._answer = played.moves[1:]
        self._right = numbered(turn.board, in_san(turn.board, better.moves[:1]))
        self._reply = numbered(turn.after, in_san(turn.after, self._answer[:1]))
        self._fall = better.score.centipawns - played.score.centipawns

    def fault(self) -> Fault:
        fault = self._mate() or self._draw() or self._material() or self._perpetual()
        fault = fault or self._quiet()
        if fault.kind == "tactical mistake" and fault.theme != "draw":
            return replace(fault, text=fault.text + self._win_thrown())
        return fault

    def tactic(self) -> Fault | None:
        """In a known ending: only one that is over within a move or two."""
        mates = (self._better.score.mate or 0, -(self._played.score.mate or 0))
        if 0 < max(mates) <= SHORT_MATE:
            return self._mate()
        return self._draw() or (self._material() if wins_a_piece(self._turn.after) else None)

    def _mate(self) -> Fault | None:
        board, colour = self._turn.board, self._turn.colour
        theirs, ours = -(self._played.score.mate or 0), self._better.score.mate or 0
        if theirs > 0:
            how = f"mate in {theirs}, starting with {self._reply}" if theirs > 1 else self._reply
            king = self._turn.after.pieces_mask(chess.KING, colour)
            text = f"This allows {how}.{self._warning()}"
            return Fault("tactical mistake", text, QUOTED - 1, 2 * theirs - 1, "mate", king)
        if ours > 0:
            how = f"mates in {ours}" if ours > 1 else "is mate"
            text = f"{self._right.rstrip('#')} {how}.{self._instead()}"
            king = board.pieces_mask(chess.KING, not colour)
            return Fault("missed tactic", text, 2 * ours - 1, 0, "mate", king)
        return None

    def _draw(self) -> Fault | None:
        """The move draws at once, or lets the answer do so."""
        then = self._turn.after
        rule = drawn_by(then) or (drawn_by(after(then, self._answer[:1])) if self._answer else None)
        if not rule or abs(self._played.score.centipawns) > SLIGHT:
            return None
        how = "is stalemate" if then.is_stalemate() else f"allows a draw by {rule}"
        return Fault("tactical mistake", f"This {how}. {self._with_the_better()}", theme="draw")

    def _instead(self) -> str:
        return f" {self._turn.label} is stalemate." * self._turn.after.is_stalemate()

    def _win_thrown(self) -> str:
        if (mate := self._better.score.mate or 0) > 0:
            return f" {self._right.rstrip('#')} would have mated{f' in {mate}' * (mate > 1)}."
        board, right = self._turn.board, self._better.moves[0]
        is_left = board.piece_at(right.to_square) and right.to_square != self._turn.move.to_square
        if is_left and engine.exchange_gain(board, right) >= A_ROOK:
            return f" The {man_on(board, right.to_square)} was there to be taken, by {self._right}."
        is_gone = self._better.score.centipawns >= WINNING > self._played.score.centipawns
        return f" {self._right} would have kept the win." * is_gone

    def _perpetual(self) -> Fault | None:
        if all(each.kind != "perpetual" for each in self._purposes()):
            return None
        now = standing(worth_of(self._played.score, self._turn.colour))
        text = f"This misses {self._right}, which draws by perpetual check. Now {now}."
        return Fault("missed tactic", text, QUOTED + 1, 0, "combination")

    def _material(self) -> Fault | None:
        board = self._turn.board
        since = before_the_exchange(board, (self._better.moves[0], self._turn.move))
        won, lost = (gain_of(board, line.moves, since) for line in (self._better, self._played))
        at_stake = won.pawns - lost.pawns
        more = ", with more to come" * (self._fall > PAWN_AT_MOST * max(at_stake, 1) + SHARP / 2)
        is_missed = 2 * at_stake >= won.pawns > max(-lost.pawns, 0) and won.is_plain
        if is_missed and (fault := self._missed(won, more)):
            return fault
        if at_stake <= 0 or lost.pawns >= 0 or not lost.is_plain:
            return self._dropped(lost)
        square = self._better.moves[0].to_square
        had_to_take_back = since.ply() < board.ply() and self._turn.move.to_square != square
        if had_to_take_back and not self._turn.after.is_capture(self._answer[0]):
            text = f"{side(board.turn)} had to take back with {self._right}, and now loses {lost}."
            return Fault("missed tactic", text, 1, 0, "loose piece", 1 << square)
        # What was taken before the move is not in the line that is shown for it.
        from_here = gain_of(board, self._played.moves, board)
        return self._allowed(from_here if from_here.pawns < 0 else lost, more)

    def _dropped(self, in_the_end: Gain) -> Fault | None:
        """The answer takes something for nothing, whatever changes hands later in either line."""
        board, moves = self._turn.board, self._played.moves
        if not self._answer or not self._turn.after.is_capture(moves[1]) or in_the_end.pawns > 0:
            return None
        lost, anyway = (_first_skirmish(board, line) for line in (moves, self._better.moves))
        is_the_mover = moves[1].to_square == moves[0].to_square
        if lost.pawns < 0 and (lost.pawns < anyway.pawns or is_the_mover):
            return self._allowed(lost, "")
        return None

    def _missed(self, won: Gain, more: str) -> Fault | None:
        """None if the line only drifts into its gain."""
        board, moves = self._turn.board, self._better.moves[: won.plies]
        theme, squares, how = _motif(board, moves)
        target, plies = moves[0].to_square, _to_last_capture(board, self._better, won)
        line = PlayedLine(board, moves)
        is_all = abs(won.pawns - value_on(board, target)) <= 1 and not more
        is_great = value_on(board, target) > 1 and won.pawns >= value_on(board, target) - 1
        if line.victims[0] and self._turn.move.to_square == target:
            text = f"The way to take the {man_on(board, target)} was {self._right}."
        elif theme == "loose piece" and (is_all or is_great):
            plies = _exchange_length(line, 0)
            text = f"The {man_on(board, target)} was there to be taken, by {self._right}."
        elif _queens(line, 0):
            text = f"This misses {self._right}, which queens a pawn."
        elif how or line.is_forcing(0) or (won.is_simple and won.pawns > 1):
            theme = "combination" if theme == "loose piece" and won.pawns > 2 else theme
            text = f"This misses {self._right}, which wins {won}{' by ' * bool(how)}{how}{more}."
        else:
            return None
        return Fault("missed tactic", text, plies, 0, theme, squares)

    def _allowed(self, lost: Gain, more: str) -> Fault:
        turn, reply = self._turn, self._reply
        theme, squares, how = _motif(turn.after, self._answer[: max(lost.plies - 1, 1)])
        plies = max(_to_last_capture(turn.board, self._played, lost) - 1, 1)
        line = PlayedLine(turn.board, self._played.moves[: lost.plies])
        square = self._answer[0].to_square
        is_pawn = turn.after.piece_type_at(square) == chess.PAWN
        if theme == "loose piece" and is_pawn and lost.pawns < -1 and plies > 1:
            theme, how = "combination", ""  # The pawn is only the way in.
        is_trade = -lost.pawns < value_on(turn.after, square) - 1
        is_taken, is_the_mover = (
            theme == "loose piece" and not is_trade,
            square == turn.move.to_square,
        )
        if is_the_mover and turn.board.is_capture(turn.move):
            given = f"the {man_on(turn.after, square)}" if self._answer[0].promotion else lost
            text = f"This gives up {given} after {reply}."
        elif is_taken:
            plies = _exchange_length(PlayedLine(turn.board, self._played.moves), 1)
            text = (
                f"The {chess.piece_name(turn.hop.piece)} can be taken there, by {reply}{more}."
                if is_the_mover
                else f"This leaves the {man_on(turn.after, square)} to be taken by {reply}{more}."
            )
        elif theme != "loose piece" and _queens(line, 1):
            when = "by" if self._answer[0].promotion else "after"
            text = f"This lets a pawn queen, {when} {reply}."
        else:
            to = "to" if how or PlayedLine(turn.after, self._answer[:1]).is_forcing(0) else "after"
            text = f"This loses {lost} {to} {reply}{', ' * bool(how)}{how}{more}."
        return Fault("tactical mistake", text + self._warning(), QUOTED - 1, plies, theme, squares)

    def _warning(self) -> str:
        """If the refutation was a threat already."""
        reply = in_san(self._turn.after, self._answer[:1])
        was_there = any(threat.moves[:1] == reply for threat in self._advice.threats)
        return " The threat was already on the board." * was_there

    def _quiet(self) -> Fault:
        """No material is plainly won or lost within the lines."""
        board, right = self._turn.board, self._better.moves[0]
        now = standing(worth_of(self._played.score, self._turn.colour))
        ours, theirs = self._better.score.centipawns, -self._played.score.centipawns
        if self._fall >= SHARP and ours > theirs and _is_forcing(board, self._better.moves):
            then = standing(worth_of(self._better.score, self._turn.colour))
            text = f"This misses {self._right}, after which {then}. Now {now}."
            return Fault("missed tactic", text, QUOTED + 3, 0, "combination")
        if self._fall >= SHARP and theirs >= CLEAR:
            text = f"This allows {self._reply}, after which {now}."
            return Fault("tactical mistake", text, QUOTED - 1, QUOTED + 3, "combination")
        if is_break(board, right) and not is_break(board, self._turn.move):
            kind = kind_of_move(board, right)
            name = f" ({lower_case(kind.name)})" if kind else ""
            then = standing(worth_of(self._better.score, self._turn.colour))
            text = f"This was the moment for {self._right}{name}, after which {then}."
            return Fault("missed break", text, QUOTED + 1)
        lost, kept = (gain_of(board, line.moves, board) for line in (self._played, self._better))
        if lost.pawns < min(kept.pawns, 0):
            text = f"This costs {lost} in the end: after {self._reply} {now}."
            plies = _to_last_capture(board, self._played, lost) - 1
            return Fault("tactical mistake", text, QUOTED - 1, max(plies, 1), "combination")
        is_whole = min(lost.pawns, _first_skirmish(board, self._played.moves).pawns) >= 0
        gains = (
            concessions(board, self._played.moves, self._better.moves)
            if is_whole and self._fall <= STRUCTURAL
            else ""
        )
        start = f"This {gains}, and after" if gains else "After"
        text = f"{start} {self._reply} {now}. {self._principle()}{self._with_the_better()}"
        return Fault("positional error", text, QUOTED, QUOTED - 1)

    def _principle(self) -> str:
        """In an opening or an ending: one that the move breaks, and the better move does not."""
        ours, better = self._advice.trial and self._advice.trial.principles, self._advice.principles
        excused = {remark.principle for remark in better.breaks} if better else set()
        broken = (each for each in ours.breaks if each.principle not in excused) if ours else ()
        return next((f"{self._turn.label} {remark.fact}. " for remark in broken), "")

    def _with_the_better(self) -> str:
        before, after = (
            worth_of(line.score, self._turn.colour) for line in (self._better, self._played)
        )
        if standing(before) == standing(after) or self._better.score.centipawns <= -SLIGHT:
            return f"{self._right} was stronger.{self._its_purpose()}"
        return f"With {self._right} {standing(before, 'would be')}.{self._its_purpose()}"

    def _its_purpose(self) -> str:
        return "".join(f" {each.text}" for each in self._purposes()[:1] if each.kind != "recapture")

    def _purposes(self) -> tuple[Purpose, ...]:
        """Of the better move."""
        move = self._advice.move
        return move.purposes if move and move.uci == self._better.moves[0].uci() else ()


def _motif(board: chess.Board, moves: Sequence[chess.Move]) -> tuple[str, chess.Bitboard, str]:
    """A tactic's theme, the men that it is aimed at, and how its first move works."""
    line, at = PlayedLine(board, moves), moves[0].to_square
    theirs = board.occupied_co[not board.turn]
    motif = next((each for each in motifs_in(line) if each.ply == 0), None)
    if motif and motif.kind != "hanging_piece":
        return kind_of(motif), motif.squares & theirs, motif.how
    if theirs >> at & 1 and engine.exchange_gain(board, moves[0]) > 0:
        return "loose piece", 1 << at, ""
    return (
        "combination",
        sum(1 << s for s in chess.scan_forward(theirs) if line.taken_at(s, 0) is not None),
        "",
    )


def _to_last_capture(board: chess.Board, line: engine.Line, gain: Gain) -> int:
    return PlayedLine(board, line.moves[: gain.plies]).last_change()


def _first_skirmish(board: chess.Board, moves: Sequence[chess.Move]) -> Gain:
    """What has changed hands after a move, the answer, and the captures and checks that follow."""
    line = PlayedLine(board, moves)
    lulls = (
        ply
        for ply in range(2, len(moves))
        if not (line.is_forcing(ply) or line.boards[ply].is_check())
    )
    end = next(lulls, len(moves))
    before, then = (surplus(each, board.turn) for each in (board, line.boards[end]))
    return Gain(tuple(map(sub, then, before)), end)


def _exchange_length(line: PlayedLine, ply: int) -> int:
    """In plies: the capture at that ply, and those that follow on its square."""
    return next(length for length in count(1) if not line.takes_back(ply + length))


def _queens(line: PlayedLine, first: int) -> bool:
    """Whether the side that has that ply gets a queen, and keeps it."""
    return any(
        line.moves[ply].promotion == chess.QUEEN and not line.takes_back(ply + 1)
        for ply in range(first, len(line.moves), 2)
    )


def _is_forcing(board: chess.Board, moves: Sequence[chess.Move]) -> bool:
    """Whether the side to move checks or takes within its first three moves."""
    line = PlayedLine(board, moves[:5])
    return any(map(line.is_forcing, range(0, len(line.moves), 2)))
