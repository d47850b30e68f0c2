"""Whether to take a draw that is offered."""

import chess

from tabiya.advisor.diagnosis.assessment import SLIGHT
from tabiya.advisor.search.guard import Searcher
from tabiya.casebase.index.features import phase_of
from tabiya.engine import Limits

#: Before this ply a level middlegame is still worth playing.
PLAYED_OUT = 60

_LOOK = Limits(nodes=200_000)


def answer_to_offer(engine: Searcher, board: chess.Board) -> tuple[bool, str]:
    """Whether it accepts the offer of the side to move, and why."""
    score = -engine.search(board, _LOOK).lines[0].score.centipawns
    if score <= -SLIGHT:
        return True, "it stands worse"
    if score >= SLIGHT:
        return False, "it thinks that it stands better"
    if board.ply() >= PLAYED_OUT or phase_of(board) == "endgame":
        return True, "the position is level"
    return False, "the position is level, but there is much play left"
