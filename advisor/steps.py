"""The steps that the side to move is likely to make, and the legal moves that begin them."""

from collections import defaultdict
from collections.abc import Sequence

import chess

from tabiya.advisor.advice import Step
from tabiya.advisor.reuse import Witness, same_man
from tabiya.engine import exchange_gain

#: A step counts if it is made within this many of the side's moves.
STEP_HORIZON = 10

MAX_STEPS = 10
MAX_CANDIDATES = 8

#: What a precedent's action counts for when the piece that made it stands elsewhere here.
OTHER_PIECE = 0.5

#: As evidence for a move now, an action counts this much less for each move that it waited.
DELAY_DISCOUNT = 0.65

#: A move that simply loses material on its square keeps this share of its votes; one that simply
#: wins some has them multiplied by as much for each pawn's worth.
LOSING_MOVE = 0.02
WINNING_MOVE = 4


def likely_steps(board: chess.Board, witnesses: Sequence[Witness]) -> tuple[Step, ...]:
    votes: defaultdict[tuple[int, int], float] = defaultdict(float)
    for witness in witnesses:
        made: dict[tuple[int, int], float] = {}
        for action in witness.actions:
            if action.colour == board.turn and action.delay < STEP_HORIZON:
                step = action.piece, action.target
                made[step] = max(made.get(step, 0), 1 if same_man(board, action) else OTHER_PIECE)
        for step, fit in made.items():
            votes[step] += witness.share * fit
    return tuple(
        Step(chess.piece_name(piece), chess.square_name(square), round(vote, 3))
        for (piece, square), vote in sorted(votes.items(), key=lambda item: -item[1])[:MAX_STEPS]
    )


def candidate_moves(board: chess.Board, witnesses: Sequence[Witness]) -> list[chess.Move]:
    """The root constraint: legal moves that the precedents made soon, best first. No search runs;
    only the exchanges on each move's own square are counted out."""
    legal: defaultdict[tuple[int | None, int], list[chess.Move]] = defaultdict(list)
    for move in board.legal_moves:
        if move.promotion in (None, chess.QUEEN):
            legal[board.piece_type_at(move.from_square), move.to_square].append(move)

    votes: defaultdict[chess.Move, float] = defaultdict(float)
    for witness in witnesses:
        for action in witness.actions:
            if action.colour != board.turn:
                continue
            for move in _by_file(legal.get((action.piece, action.target), []), board.turn):
                if board.is_capture(move) or not action.captured:
                    fit = 1 if move.from_square == action.source else OTHER_PIECE**2
                    votes[move] += witness.share * fit * DELAY_DISCOUNT**action.delay

    def merit(move: chess.Move) -> float:
        gain = exchange_gain(board, move)
        return votes[move] * (LOSING_MOVE if gain < 0 else WINNING_MOVE ** (gain / 100))

    return sorted(votes, key=merit, reverse=True)[:MAX_CANDIDATES]


def _by_file(moves: list[chess.Move], colour: chess.Color) -> list[chess.Move]:
    """An order that is the same for either colour, so that ties fall alike in a reversed position."""
    flip = 0 if colour == chess.WHITE else 56
    return moves if len(moves) < 2 else sorted(moves, key=lambda move: move.from_square ^ flip)
