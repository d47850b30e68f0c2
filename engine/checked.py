"""The gate to compiled code, which trusts what it is given."""

import chess

# No repetition reaches further back than the fifty-move rule does.
_LONGEST_HISTORY = 100


def checked_fen(board: chess.Board) -> str:
    """The FEN of a valid position of standard chess; any other board raises `ValueError`."""
    if board.chess960:
        raise ValueError("Chess960 is not supported")
    if board.uci_variant != "chess":
        raise ValueError(f"only standard chess is supported, not {board.uci_variant}")
    fen = board.fen()
    if status := board.status():
        faults = ", ".join(str(fault.name).lower().replace("_", " ") for fault in status)
        raise ValueError(f"invalid position ({faults}): {fen}")
    return fen


def checked_uci(board: chess.Board, move: chess.Move) -> str:
    """A legal move in UCI notation, castling as e1g1; an illegal one raises `ValueError`."""
    if not board.is_legal(move):
        raise ValueError(f"illegal move {move.uci()} in {board.fen()}")
    return board.uci(move)


def repeatable_history(board: chess.Board) -> tuple[str, list[str]]:
    """The earliest position of the game that could still recur, and the moves since then.

    A null move ends the history, since no real game leads through it.
    """
    earlier = board.copy(stack=min(board.halfmove_clock, _LONGEST_HISTORY))
    moves: list[str] = []
    while earlier.move_stack and earlier.peek():
        moves.append(earlier.pop().uci())
    if not earlier.is_valid():
        return board.fen(), []
    return earlier.fen(), moves[::-1]
