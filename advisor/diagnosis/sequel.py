"""What a move leads to in its own line, for a position that has no plan to show."""

from tabiya.advisor.diagnosis.foresight import IDEAS, WORTHWHILE
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.features.merits.of_move import merits_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.geometry import with_turn
from tabiya.common.hops import Hop, played_alone
from tabiya.engine import exchange_gain

#: The captures that follow a capture are quoted for up to so many plies.
QUOTED = 7


def exchanges_in(line: PlayedLine) -> str:
    """A sentence on the captures that follow a capture, if there are more than its recapture. One
    quiet move may come between them."""
    quiet, end = 0, 0
    for ply in range(1, min(len(line.moves) - 1, QUOTED)):
        quiet += not (line.is_forcing(ply) or line.boards[ply].is_check())
        if quiet > 1:
            break
        if line.victims[ply] and not line.takes_back(ply + 1):
            end = ply + 1
    if not (line.victims[0] and end) or (end == 2 and line.takes_back(1)):
        return ""
    return f"{'Play goes on' if end > 2 else 'The reply is'} {line.written(1, end)}."


def sequel_of(line: PlayedLine) -> str:
    """A sentence on one of the side's next two moves, if it has a merit that does not depend on
    how the other side answers. Nothing once the play turns sharp."""
    is_trade = bool(line.victims[0]) and line.takes_back(1)
    start = 2 if is_trade else 1
    steps: list[int] = []
    for ply in range(2, min(len(line.moves) - 1, 5), 2):
        if any(map(line.is_forcing, range(start, ply + 2))) or line.boards[ply].is_check():
            break
        is_again = steps and line.moves[ply].from_square == line.moves[steps[0]].to_square
        is_roundabout = is_again and not line.boards[ply].pawns >> line.moves[ply].from_square & 1
        if is_roundabout or line.moves[ply].to_square == line.moves[0].from_square:
            break
        hops = [Hop.of(line.boards[each], line.moves[each]) for each in steps]
        steps.append(ply)
        alone, move = played_alone(line.boards[start], hops), line.moves[ply]
        if alone is None or not (alone := with_turn(alone, line.colour)).is_legal(move):
            break
        # The step before may be a check, unless the other side answers as in the line.
        if not alone.is_valid() or exchange_gain(alone, move) < 0:
            break
        if idea := _idea_among(merits_of(line.boards[ply], move), merits_of(alone, move)):
            moves = " and then ".join(map(line.san, steps))
            lead = f"After {line.written(1, 2)} the idea is" if is_trade else "The next idea is"
            return f"{lead} {moves}, which {idea.does}."
    return ""


def _idea_among(merits: list[Merit], unopposed: list[Merit]) -> Merit | None:
    ideas = (each for each in merits if each.kind in IDEAS and each.weight >= WORTHWHILE)
    return next((each for each in ideas if each in unopposed), None)
