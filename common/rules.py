"""How a game ends."""

from typing import Literal, NamedTuple

import chess

from tabiya.common.english import side

#: The endings that the board does not show. They befall the side to move.
Event = Literal["resignation", "agreement", "time"]

DRAW = "1/2-1/2"

_DRAWS = {
    chess.Termination.STALEMATE: "stalemate",
    chess.Termination.INSUFFICIENT_MATERIAL: "insufficient material",
    chess.Termination.SEVENTYFIVE_MOVES: "the seventy-five-move rule",
    chess.Termination.FIVEFOLD_REPETITION: "fivefold repetition",
}


class GameEnd(NamedTuple):
    result: str
    text: str


def drawn_by(board: chess.Board) -> str | None:
    """The rule by which the game is drawn, or by which a draw can be claimed."""
    if outcome := board.outcome():
        return _DRAWS.get(outcome.termination)
    if board.is_repetition():
        return "threefold repetition"
    return "the fifty-move rule" if board.is_fifty_moves() else None


def ending_of(board: chess.Board, event: Event | None = None) -> GameEnd | None:
    """As on a chess server, a third repetition and fifty moves need no claim."""
    loser, winner = side(board.turn), side(not board.turn)
    loss = "0-1" if board.turn == chess.WHITE else "1-0"
    if board.is_checkmate():
        return GameEnd(loss, f"Checkmate. {winner} wins.")
    if rule := drawn_by(board):
        return GameEnd(DRAW, f"Draw by {rule}.")
    match event:
        case "agreement":
            return GameEnd(DRAW, "Draw by agreement.")
        case "resignation":
            return GameEnd(loss, f"{loser} resigns. {winner} wins.")
        case "time" if board.has_insufficient_material(not board.turn):
            return GameEnd(DRAW, f"Draw: {loser} is out of time, but {winner} cannot mate.")
        case "time":
            return GameEnd(loss, f"{loser} is out of time. {winner} wins.")
    return None
