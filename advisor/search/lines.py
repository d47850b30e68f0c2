"""Between the engine's lines and those of an answer."""

import chess

from tabiya import engine
from tabiya.advisor.advice import Line
from tabiya.common.notation import in_san, read_moves


def written(board: chess.Board, line: engine.Line) -> Line:
    return Line(in_san(board, line.moves), line.score.centipawns, line.score.mate)


def read_line(board: chess.Board, line: Line) -> engine.Line:
    return engine.Line(read_moves(board, line.moves), engine.Score(line.centipawns, line.mate))


def for_the_other(score: engine.Score) -> engine.Score:
    return engine.Score(-score.centipawns, score.mate and -score.mate)


def preceded(move: chess.Move, answer: engine.Line) -> engine.Line:
    """A move and the answer to it, scored for the side that moved. A mate is counted from after."""
    return engine.Line((move, *answer.moves), for_the_other(answer.score))
