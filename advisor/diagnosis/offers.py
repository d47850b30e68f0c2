"""Why a man that seems to be on offer cannot be taken."""

from tabiya import engine
from tabiya.advisor.diagnosis.harm import harm_of
from tabiya.advisor.features.played_line import PlayedLine, recapture_in
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.notation import name_on

#: In centipawns: to take it must be so much worse than to leave it.
PUNISHED = 100
EFFORT = 2


def why_not_taken(analyst: Analyst, line: PlayedLine, score: engine.Score) -> str:
    """A sentence, if the line's first move puts a piece where a count of attackers and defenders
    says that it is lost, and the line leaves it there."""
    board, move, then = line.boards[0], line.moves[0], line.boards[1]
    if (
        score.mate is not None
        or line.takes_back(1)
        or engine.exchange_gain(board, move) > -PUNISHED
    ):
        return ""
    if not (taker := recapture_in(line)):
        return ""
    answer = analyst.line_of(then, taker, EFFORT)
    if -answer.score.centipawns - score.centipawns < PUNISHED:
        return ""
    if not (harm := harm_of(then, answer)):
        return ""
    man = name_on(then, move.to_square)
    return f"The {man} cannot be taken: {PlayedLine(then, answer.moves[: harm[1]]).written()}."
