"""What is wrong with a move that a search condemns."""

import chess

from tabiya import engine
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.played_line import PlayedLine

#: A refutation is quoted for no more plies than this, or one more if that is the mate.
LONGEST = 7


def harm_of(
    board: chess.Board, line: engine.Line, best: engine.Line | None = None
) -> tuple[str, int] | None:
    """Such as "loses a piece", and how many plies show it. None if nothing so plain happens.

    Material that the `best` line loses as well is not held against it.
    """
    if (line.score.mate or 0) < 0:
        return "allows mate", LONGEST if len(line.moves) > LONGEST + 1 else len(line.moves)
    if len(line.moves) < 2:
        return None
    gain = gain_of(board, line.moves, board)
    anyway = gain_of(board, best.moves, board).pawns if best else 0
    played = PlayedLine(board, line.moves[: gain.plies])
    plies = played.last_change()
    is_direct = sum(not played.is_forcing(ply) for ply in range(1, plies, 2)) <= (gain.pawns < -1)
    # A capture that seems to be an even one needs more of the line to show why it is not.
    is_shown = (
        plies % 2 or engine.exchange_gain(played.boards[plies - 1], played.moves[plies - 1]) > 0
    )
    if gain.pawns < min(anyway, 0) and is_direct and is_shown and plies < LONGEST:
        is_queening = any(move.promotion for move in played.moves[1::2])
        return "lets a pawn promote" if is_queening else f"loses {gain}", plies
    return None
