"""What a lead is put down to."""

import chess

from tabiya.advisor.diagnosis.assessment import assess
from tabiya.engine import Line, Score


def test_a_piece_for_three_pawns_is_not_put_down_to_doubled_pawns():
    board = chess.Board("4r3/pp1n3p/1k6/2p5/2P2p2/4B3/PPP1rPPP/2R2K2 w - - 0 26")
    moves = tuple(map(board.copy().push_san, ["Kxe2", "fxe3", "fxe3", "Ne5", "b3"]))
    said = assess(board, Line(moves, Score(-212)), is_sharp=True, wins=True).text
    assert said == "Black will have a piece for three pawns and is clearly better."
