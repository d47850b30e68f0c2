"""What a move leads to in its own line."""

import chess

from tabiya.advisor.diagnosis.assessment import SLIGHT
from tabiya.advisor.diagnosis.ideas import IDEAS
from tabiya.advisor.diagnosis.settle import IN_DANGER, LONGEST, captures_end
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.merits.merit import WORTHWHILE
from tabiya.advisor.features.merits.of_move import merits_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.english import side
from tabiya.common.geometry import with_turn
from tabiya.common.material import in_pawns, lead_words, pieces_of, surplus
from tabiya.common.notation import man_on
from tabiya.engine import exchange_gain

#: So many plies of a line are shown where nothing says where to stop.
SHOWN = 5


def material_in(line: PlayedLine, score: int) -> str:
    """A sentence on what a quiet move gives up, wins, or loses and wins back."""
    board, end = line.boards[0], captures_end(line)
    if line.victims[0] or not line.moves[1:]:
        return ""
    if not end:
        is_given = exchange_gain(line.boards[1], line.moves[1]) >= IN_DANGER and line.moves[4:]
        man = (
            man_on(line.boards[1], line.moves[1].to_square) if is_given and line.victims[1] else ""
        )
        return man and f"It gives up the {man}: {line.written(1, SHOWN)}."
    gain, moves = gain_of(board, line.moves, board), line.written(1, end)
    is_taken = line.victims[1] and exchange_gain(line.boards[1], line.moves[1]) > 0
    if is_taken and end > 2 and gain.pawns in (0, 1):
        first, rest = line.written(1, 2), line.written(2, end)
        return f"If {first}, {side(line.colour)} wins the material back by {rest}."
    if gain.pawns < 0 and gain.is_simple and (line.victims[1] or line.boards[2].is_check()):
        moves = line.written(1, end + (end % 2 == 0 and line.is_forcing(end)))
        return f"The main line concedes {gain}{_amends(line, end, score)}: {moves}."
    if gain.pawns > 0 and any(line.victims[1:3]) and not line.takes_back(2):
        back = "back " * (in_pawns(surplus(board, line.colour)) <= -gain.pawns)
        return f"The main line goes on to win {back}{gain}: {moves}."
    return ""


def exchanges_in(line: PlayedLine, score: int, is_needed: bool) -> str:
    """A sentence on the captures that follow a move, if they are more than one exchange. Unless it
    `is_needed`, they must change the material."""
    end = captures_end(line)
    first = next((ply for ply in range(1, end) if not line.takes_back(ply)), end)
    before, then = (in_pawns(surplus(line.boards[each], line.colour)) for each in (first, end))
    is_prompt = any(line.victims[1:4]) if line.victims[0] else end > 3 and line.victims[1]
    if first == end or not is_prompt or not (is_needed or before != then):
        return ""
    result = f", and {_balance(line.boards[end])}" * (before != then)
    if then < before and _amends(line, end, score):
        result += f", for which {side(line.colour)} has enough play"
    return f"{'The main line is' if end > 2 else 'The reply is'} {line.written(1, end)}{result}."


def _amends(line: PlayedLine, end: int, score: int) -> str:
    then = line.boards[end]
    has_pieces = bool(pieces_of(then, line.colour))
    is_behind = in_pawns(surplus(then, line.colour)) < 0
    return ", for enough play" * (is_behind and has_pieces and score > -SLIGHT)


def _balance(board: chess.Board) -> str:
    if not any(men := surplus(board, chess.WHITE)):
        return "material is level"
    leader = (in_pawns(men) or next(filter(None, men[1:]))) > 0
    return f"{side(leader)} {lead_words(surplus(board, leader))}"


def repetition_in(line: PlayedLine) -> str:
    if not 0 < (end := line.repeats()) <= LONGEST:
        return ""
    return f"Neither side has better than to repeat moves: {line.written(0, end)}."


def sequel_of(line: PlayedLine) -> str:
    """A sentence on the side's next move, if it has a merit that does not depend on how the other
    side answers. Nothing once the play turns sharp."""
    is_trade = bool(line.victims[0]) and line.takes_back(1)
    start = 2 if is_trade else 1
    if (
        len(line.moves) < 4
        or any(map(line.is_forcing, range(start, 4)))
        or line.boards[2].is_check()
    ):
        return ""
    alone, move = with_turn(line.boards[start], line.colour), line.moves[2]
    is_back = move.to_square == line.moves[0].from_square
    # The first move may be a check.
    if is_back or not (alone.is_valid() and alone.is_legal(move)) or exchange_gain(alone, move) < 0:
        return ""
    unopposed, lead = merits_of(alone, move), "The next idea is"
    for merit in merits_of(line.boards[2], move):
        if merit.kind in IDEAS and merit.weight >= WORTHWHILE and merit in unopposed:
            lead = f"After {line.written(1, 2)} the idea is" if is_trade else lead
            return f"{lead} {line.san(2)}, which {merit.does}."
    return ""
