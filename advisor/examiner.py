"""Plays a side's steps against the engine's best answers, and says whether they work.

Plans, doubtful outposts and the user's own ideas are all judged here, and against one measure: the
line of the recommended move.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Verdict
from tabiya.advisor.analyst import Analyst
from tabiya.advisor.hops import Hop, after, with_turn
from tabiya.advisor.notation import in_san, numbered, value_on, with_number, written

#: Steps work if they cost no more centipawns than this, plus this share of either side's lead.
TOLERANCE = 70
LEAD_TOLERANCE = 0.2

#: A preparation must save this much, or the two searches may differ by chance.
LEAST_GAIN = 25

#: Before a step, a side may first have to answer this many captures or threats.
INTERRUPTIONS = 2

#: Of the moves that may stop a refutation, the best so many are tried.
REMEDIES = 2

#: A line goes on for this many plies after the last step, and a refutation is quoted as far.
PLIES_AFTER = 5
PLIES_QUOTED = 3

#: The first step of a plan is searched this many times as long as the later ones.
FIRST_STEP_EFFORT = 2


@dataclass(frozen=True)
class Attempt:
    """How far some steps got."""

    #: From the position that was asked about, and on past the last step that was played.
    moves: tuple[chess.Move, ...]
    #: Where in `moves` each step was played.
    played: tuple[int, ...]
    #: For the side to move in that position.
    score: engine.Score
    #: To the side that made the steps. None if the next one was not legal.
    cost: int | None
    works: bool

    @property
    def answer(self) -> chess.Move | None:
        rest = self.moves[self.played[-1] + 1 :] if self.played else ()
        return rest[0] if rest else None


@dataclass(frozen=True)
class _Walk:
    """A way from the position, with the engine's line from where it has got to."""

    board: chess.Board
    moves: tuple[chess.Move, ...]
    ahead: tuple[chess.Move, ...]
    #: For the side that was to move at the start.
    score: engine.Score

    def seen_by(self, colour: chess.Color) -> int:
        is_mover = (colour == self.board.turn) == (len(self.moves) % 2 == 0)
        return self.score.centipawns if is_mover else -self.score.centipawns

    def going_on(self, plies: int) -> "_Walk":
        played = self.ahead[:plies]
        return _Walk(after(self.board, played), self.moves + played, self.ahead[plies:], self.score)

    def taking(self, line: engine.Line) -> "_Walk":
        """With the first move of another line played."""
        score = line.score
        if len(self.moves) % 2:
            score = engine.Score(-score.centipawns, score.mate and -score.mate)
        return _Walk(self.board, self.moves, line.moves, score).going_on(1)

    def must_answer(self, is_sharp: bool) -> bool:
        """Whether the last move forces matters, and the line says how they go on."""
        if not self.moves or len(self.ahead) < 2:
            return False
        board, last = self.board, self.moves[-1].to_square
        attacked = board.attacks_mask(last) & board.occupied_co[board.turn] & ~board.kings
        return (
            is_sharp
            or board.is_check()
            or board.is_capture(self.ahead[0])
            or any(
                value_on(board, square) > value_on(board, last)
                or not board.is_attacked_by(board.turn, square)
                for square in chess.scan_forward(attacked)
            )
        )


class Examiner:
    """The other side's steps are tried after the recommended move."""

    def __init__(
        self, analyst: Analyst, board: chess.Board, recommended: engine.Line, is_sharp: bool
    ) -> None:
        self._analyst, self._board, self._recommended = analyst, board, recommended
        self._is_sharp = is_sharp
        self.tolerance = TOLERANCE + LEAD_TOLERANCE * abs(recommended.score.centipawns)
        if recommended.score.mate is not None:
            self.tolerance = 0

    def judge(
        self,
        steps: Sequence[Hop],
        preparations: Sequence[Hop] = (),
        effort: float = 1,
    ) -> Verdict:
        direct = self.attempt(steps, effort=effort)
        if direct.works:
            return self._verdict(direct, steps)
        nearest, tried = direct, steps
        for before in self._preparations(direct, steps, preparations):
            prepared = self.attempt([*before, *steps], effort=effort)
            if prepared.cost is None:
                continue
            if prepared.works and (
                direct.cost is None or direct.cost - prepared.cost >= LEAST_GAIN
            ):
                return self._prepared(direct, steps, prepared, len(before))
            # Unless the steps had a fair trial already, they are refuted after the preparation.
            is_fairer = self._is_sharp and len(prepared.played) > len(before)
            if not prepared.works and (
                nearest.cost is None or (is_fairer and prepared.cost < nearest.cost)
            ):
                nearest, tried = prepared, [*before, *steps]
        if steps[0].colour == self._board.turn and steps[0].move == self._recommended.moves[0]:
            return self._begun(direct, steps)
        return self._verdict(nearest, tried)

    def attempt(
        self, steps: Sequence[Hop], opening: engine.Line | None = None, effort: float = 1
    ) -> Attempt:
        """A step of the other colour stands in for the engine's answer. If the first is not of the
        side to move, the first move of `opening` comes before it."""
        opening = opening or self._recommended
        walk = _Walk(self._board, (), opening.moves, opening.score)
        colour, played = steps[0].colour, list[int]()
        worth = walk.seen_by(colour)

        def outcome(works: bool, is_legal: bool = True) -> Attempt:
            cost = max(worth - walk.seen_by(colour), 0) if is_legal else None
            moves = (*walk.moves, *walk.ahead[: PLIES_AFTER + 1])
            return Attempt(moves, tuple(played), walk.score, cost, works)

        for hop in steps:
            if hop.colour != walk.board.turn:
                walk = walk.going_on(1)
            if walk.board.is_game_over():
                return outcome(works=bool(played), is_legal=bool(played))
            least = worth - self.tolerance if hop.colour == colour else -math.inf
            tries = list(self._tries(walk, hop, least, effort))
            if not tries:
                return outcome(works=False, is_legal=False)
            walk = max(tries, key=lambda each: each.seen_by(hop.colour))
            played.append(len(walk.moves) - 1)
            if walk.seen_by(hop.colour) < least:
                return outcome(works=False)
        return outcome(works=True)

    def _tries(self, walk: _Walk, hop: Hop, least: float, effort: float) -> Iterator[_Walk]:
        """The step played at once; and while that fails, after each forced answer."""
        for _ in range(INTERRUPTIONS + 1):
            if line := self._line(walk, hop, effort):
                yield walk.taking(line)
                if line.score.centipawns >= least:
                    return
            if not walk.must_answer(self._is_sharp):
                return
            walk = walk.going_on(2)

    def _line(self, walk: _Walk, hop: Hop, effort: float) -> engine.Line | None:
        """None if the step is not legal there."""
        board = walk.board
        if hop.colour != board.turn or not (move := hop.legal_on(board)):
            return None
        line = self._analyst.line_of(board, move, effort * (1 if walk.moves else FIRST_STEP_EFFORT))
        if len(line.moves) > 1:
            return line
        # A search that had next to no time gives no answer.
        answer = self._analyst.lines(after(board, [move]))[0]
        return engine.Line((move, *answer.moves), line.score)

    def _preparations(
        self, direct: Attempt, steps: Sequence[Hop], own: Sequence[Hop]
    ) -> Iterator[Sequence[Hop]]:
        """What might make the steps work, the likeliest first."""
        board, is_sharp = self._board, self._is_sharp
        is_ours = steps[0].colour == board.turn
        best = Hop.of(board, self._recommended.moves[0])
        tactic = (
            [best] if is_ours and (is_sharp or direct.cost is None) and best != steps[0] else []
        )
        if is_sharp and tactic:
            yield tactic
        if own:
            yield [*tactic, *own] if is_sharp and best not in own else own
        if tactic and not is_sharp:
            yield tactic
        if direct.cost is None or direct.answer is None or (is_sharp and is_ours):
            return
        before = after(board, direct.moves[: direct.played[0]])
        failed = direct.moves[direct.played[-1]]
        movers = {step.source for step in steps}
        remedies = [
            move
            for move in counters(before, direct.answer, guarding=failed.to_square)
            if move.from_square not in movers and [Hop.of(before, move)] != list(own)
        ]
        if direct.answer.to_square == failed.to_square:  # Its man is simply taken.
            remedies = [move for move in remedies if _makes_safe(before, move, failed)] or remedies
        for line in self._analyst.lines(before, count=REMEDIES, among=remedies) if remedies else ():
            worth = (
                line.score.centipawns - (1 if is_ours else -1) * self._recommended.score.centipawns
            )
            if worth >= -self.tolerance:
                yield [Hop.of(before, line.moves[0])]

    def _verdict(self, attempt: Attempt, steps: Sequence[Hop]) -> Verdict:
        line = written(self._board, engine.Line(attempt.moves, attempt.score))
        reply = attempt.played[0 if attempt.works else -1] + 1 if attempt.played else 0
        answer = line.moves[reply] if attempt.cost is not None and reply < len(line.moves) else None
        if not attempt.works:
            text = f"Not now: {self._fault(attempt, steps)}."
            return Verdict("refuted", text, line, attempt.cost, answer)
        is_taken = "x" in "".join(line.moves[attempt.played[-1] + 1 :][:1])
        cost = attempt.cost or 0
        though = f", though it costs {cost / 100:.1f}" if cost > self.tolerance / 2 else ""
        text = (
            f"Playable now{though}: {self._quoted(attempt, PLIES_QUOTED + 1 if is_taken else 1)}."
        )
        return Verdict("playable", text, line, cost, answer)

    def _prepared(
        self, direct: Attempt, steps: Sequence[Hop], prepared: Attempt, preparing: int
    ) -> Verdict:
        now = self._verdict(direct, steps)
        line = written(self._board, engine.Line(prepared.moves, prepared.score))
        first = tuple(line.moves[at] for at in prepared.played[:preparing])
        is_tactic = self._is_sharp and steps[0].colour == self._board.turn
        needs = f"{'Playable after' if is_tactic else 'Needs preparing by'} {' and '.join(first)}"
        text = f"{needs}: for now, {self._fault(direct, steps)}."
        unprepared = None if now.cost is None else now.line
        return Verdict("prepare", text, line, now.cost, now.answer, first, unprepared)

    def _begun(self, attempt: Attempt, steps: Sequence[Hop]) -> Verdict:
        """Steps that start with the recommended move, and fail later."""
        text = f"The first step is playable, but the rest must wait: {self._fault(attempt, steps)}."
        return replace(self._verdict(self.attempt(steps[:1]), steps[:1]), text=text)

    def _fault(self, attempt: Attempt, steps: Sequence[Hop]) -> str:
        if attempt.cost is None:
            stuck = steps[len(attempt.played)]
            is_at_once = not attempt.played and stuck.colour == self._board.turn
            when = "yet" if is_at_once else f"after {self._quoted(attempt, 1)}"
            return f"{stuck} cannot be played {when}"
        sign = 1 if steps[0].colour == self._board.turn else -1
        if sign * (attempt.score.mate or 0) < 0:
            harm = "ends in mate"
        elif sign * (self._recommended.score.mate or 0) > 0:
            harm = "misses the quickest mate"
        else:
            harm = f"costs {attempt.cost / 100:.1f}"
        return f"{self._quoted(attempt, PLIES_QUOTED)} {harm}"

    def _quoted(self, attempt: Attempt, beyond: int) -> str:
        """The line through the last step, and so many plies more."""
        end = attempt.played[-1] + 1 + beyond if attempt.played else 1
        return numbered(self._board, in_san(self._board, attempt.moves[:end]))

    def named(self, move: chess.Move) -> str:
        """Of the side to move."""
        return with_number(self._board.ply(), self._board.san(move))


def _makes_safe(board: chess.Board, remedy: chess.Move, move: chess.Move) -> bool:
    board = after(board, [remedy])
    if board.is_check():
        return False
    board = with_turn(board, not board.turn)
    return board.is_legal(move) and engine.exchange_gain(board, move) >= 0


def counters(
    board: chess.Board, move: chess.Move, guarding: chess.Square | None = None
) -> list[chess.Move]:
    """The legal moves that might spoil a move of the other side: they take or attack its man,
    block it, cover its square, or get out of its way. Or they guard another square."""
    path = chess.between(move.from_square, move.to_square)
    hit = path | chess.BB_SQUARES[move.from_square] | chess.BB_SQUARES[move.to_square]
    watched = [move.to_square, *([] if guarding is None else [guarding])]
    board = board.copy(stack=False)
    colour = board.turn

    def guards() -> int:
        return sum(board.attackers_mask(colour, square).bit_count() for square in watched)

    found, guards_before = [], guards()
    for own in list(board.legal_moves):
        is_cheaper = value_on(board, own.from_square) < value_on(board, move.from_square)
        board.push(own)
        if (
            hit >> own.to_square & 1
            or own.from_square == move.to_square
            or guards() > guards_before
            or (is_cheaper and board.attacks_mask(own.to_square) >> move.from_square & 1)
        ):
            found.append(own)
        board.pop()
    return found
