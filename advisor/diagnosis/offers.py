"""What becomes of a man that a move puts or leaves on offer."""

from collections.abc import Sequence

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import standing_of
from tabiya.advisor.diagnosis.harm import harm_of
from tabiya.advisor.diagnosis.settle import IN_DANGER
from tabiya.advisor.diagnosis.threats import Danger
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.material import VALUES
from tabiya.common.notation import man_on, men_on, name_on
from tabiya.engine.static import exchange_gains

#: In centipawns: to take it must be so much worse than to leave it.
PUNISHED = 100
EFFORT = 2


def why_not_taken(analyst: Analyst, line: PlayedLine, score: engine.Score) -> str:
    """A sentence, if a count of attackers and defenders says that a piece is lost after the line's
    first move, and the line leaves it there."""
    then = line.boards[1]
    if score.mate is not None or not line.moves[1:] or not (gains := exchange_gains(then)):
        return ""
    taker = max(gains, key=gains.__getitem__)
    is_moved = taker.to_square == line.moves[0].to_square
    loss = gains[taker] - 100 * VALUES[line.victims[0] or 0]
    if (
        loss < (PUNISHED if is_moved else IN_DANGER)
        or taker.promotion
        or line.taken_at(taker.to_square, 1) in ((1,) if is_moved else (1, 3))
    ):
        return ""
    answer = analyst.line_of(then, taker, EFFORT)
    taken = PlayedLine(then, answer.moves)
    man = name_on(then, taker.to_square) if is_moved else man_on(then, taker.to_square)
    harm = harm_of(then, answer)
    if harm and -answer.score.centipawns - score.centipawns >= PUNISHED:
        is_cut = answer.score.mate and not taken.boards[harm[1]].is_checkmate()
        end = ", and mate follows" if is_cut else ""
        return f"The {man} cannot be taken: {taken.written(0, harm[1])}{end}."
    if not (taken.moves[1:] and taken.is_forcing(1)):
        return ""
    is_longer = any(taken.victims[3:4]) and not taken.victims[1]
    gain = gain_of(then, answer.moves, line.boards[0])
    if gain.pawns > 0 and gain.is_simple and taken.takes_back(1) and not line.victims[0]:
        whites = answer.score.centipawns * (1 if then.turn else -1)
        return f"It offers {gain}: after {taken.written(0, 2)} {standing_of(whites)}."
    return f"If the {man} is taken: {taken.written(0, 4 if is_longer else 2)}."


def why_let_go(line: PlayedLine, dangers: Sequence[Danger]) -> str:
    """A sentence, if the line lets the other side take what it threatens to."""
    for danger in dangers[:1]:
        is_taken = danger.kind == "loose piece" and line.moves[1:2] == (danger.move,)
        if is_taken and not line.takes_back(2):
            men = men_on(line.boards[0], danger.squares)
            return f"It lets {men} go, since to hold on to it is no better."
    return ""
