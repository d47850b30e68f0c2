"""The steps that the side to move is likely to make, and the legal moves that begin them.

No search runs here: only the exchanges on each move's own square are counted out.
"""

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
OTHER_PIECE = 0.4

#: A step that can be made at once, and loses nothing by it, has this many chances to be made.
READY = 1.6

#: The chance that the capture which simply wins most is made, whatever the votes for it.
WON_MATERIAL = 0.6

#: As evidence for a move now, an action counts this much less for each move that it waited.
DELAY_DISCOUNT = 0.65

#: A move that simply loses material keeps this share of its votes.
LOSING_MOVE = 0.02

#: The legal moves by piece type and square, each with what the exchange on that square comes to.
Options = dict[tuple[int, int], list[tuple[chess.Move, int]]]


def options_of(board: chess.Board) -> Options:
    """In an order that is the same for either colour, so that ties fall alike when reversed."""
    flip = 0 if board.turn == chess.WHITE else 56
    options: Options = {}
    for move in sorted(board.legal_moves, key=lambda each: each.from_square ^ flip):
        if move.promotion in (None, chess.QUEEN):
            step = board.piece_type_at(move.from_square) or chess.PAWN, move.to_square
            options.setdefault(step, []).append((move, exchange_gain(board, move)))
    return options


def likely_steps(
    board: chess.Board, witnesses: Sequence[Witness], options: Options
) -> tuple[Step, ...]:
    votes: defaultdict[tuple[int, int], float] = defaultdict(float)
    for witness in witnesses:
        made: dict[tuple[int, int], float] = {}
        for action in witness.actions:
            if action.colour == board.turn and action.delay < STEP_HORIZON:
                step = action.piece, action.target
                made[step] = max(made.get(step, 0), 1 if same_man(board, action) else OTHER_PIECE)
        for step, fit in made.items():
            votes[step] += witness.share * fit

    gains = {step: max(gain for _, gain in options[step]) for step in votes if step in options}
    # The chance of not being made, which rounding must not take below 0.
    missed = {
        step: max(1 - vote, 0) ** (READY if gains.get(step, -1) >= 0 else 1)
        for step, vote in votes.items()
    }
    if winning := [step for step, gain in gains.items() if gain > 0]:
        missed[max(winning, key=lambda step: (gains[step], votes[step]))] *= 1 - WON_MATERIAL
    return tuple(
        Step(
            chess.piece_name(piece),
            chess.square_name(square),
            max(round(1 - missed[piece, square], 3), 0.001),
        )
        for piece, square in sorted(missed, key=missed.__getitem__)[:MAX_STEPS]
    )


def candidate_moves(
    board: chess.Board, witnesses: Sequence[Witness], options: Options
) -> list[chess.Move]:
    """The root constraint: legal moves that the precedents made soon. Those that simply win
    material come first, and then the most played."""
    votes: defaultdict[tuple[chess.Move, int], float] = defaultdict(float)
    for witness in witnesses:
        for action in witness.actions:
            if action.colour != board.turn:
                continue
            for move, gain in options.get((action.piece, action.target), ()):
                if board.is_capture(move) or not action.captured:
                    fit = 1 if move.from_square == action.source else OTHER_PIECE**2
                    fit *= LOSING_MOVE if gain < 0 else 1
                    votes[move, gain] += witness.share * fit * DELAY_DISCOUNT**action.delay
    ranked = sorted(votes, key=lambda option: (-max(option[1], 0), -votes[option]))
    return [move for move, _ in ranked[:MAX_CANDIDATES]]
