"""How a move meets a check or a threat."""

from collections.abc import Iterator

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.tactics import NEED, RECAPTURE
from tabiya.advisor.diagnosis.threats import LEAST_GAIN, Danger, Situation, danger_of
from tabiya.advisor.features.counters import counters
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.english import side
from tabiya.common.geometry import with_turn
from tabiya.common.material import value_on
from tabiya.common.notation import man_on, men_on, name_on
from tabiya.engine.static import exchange_gains

#: The weight of a defence by a move that is not aimed at the threat, and so has its own point.
INDIRECT = 40


def escapes(line: PlayedLine) -> Iterator[Merit]:
    board, move = line.boards[0], line.moves[0]
    if checkers := board.checkers_mask():
        if board.legal_moves.count() == 1:
            does = "is the only way out of check"
        elif checkers >> move.to_square & 1:
            does = f"takes the checking {name_on(board, move.to_square)}"
        else:
            does = (
                "steps out of check" if board.kings >> move.from_square & 1 else "blocks the check"
            )
        yield Merit("escapes_check", RECAPTURE - 1, checkers, does)


def defences(here: Situation, line: PlayedLine, searched: engine.Line) -> Iterator[Merit]:
    board, move, then = here.board, line.moves[0], line.boards[1]
    for danger in here.dangers:
        flees = (danger.squares & ~board.kings) >> move.from_square & 1
        is_aimed = (
            flees
            or danger.kind == "mate"
            or _takes_the_attacker(danger, line)
            or _backs_up(then, move.to_square, danger.move.to_square)
            or move in counters(board, danger.move, chess.lsb(danger.squares))
        )
        is_offered = (
            flees
            and line.takes_back(1)
            and not (board.queens >> move.from_square & 1 or then.is_check())
        )
        is_other = is_offered or (then.is_check() and not flees) or (flees and line.victims[0])
        is_trifle = danger.pawns == 1 and (line.victims[0] or 0) > chess.PAWN
        is_beside_it = is_trifle or (not is_aimed and danger.pawns < (3 if line.victims[0] else 2))
        if not (is_other or is_beside_it) and _is_met(here, danger, line, searched):
            # Why a piece may be left hanging is what a player asks first.
            indirect = NEED - 1 if danger.kind == "loose piece" and danger.pawns > 2 else INDIRECT
            weight = NEED + min(danger.pawns, 9) if is_aimed else indirect
            yield Merit("defends", weight, danger.squares, _how(danger, line, bool(is_aimed)))


def retreats(line: PlayedLine) -> Iterator[Merit]:
    """A piece that a cheaper man attacks, even if the search finds no threat in that."""
    board, source = line.boards[0], line.moves[0].from_square
    attackers = board.attackers(not board.turn, source)
    cheaper = [each for each in attackers if 0 < value_on(board, each) < value_on(board, source)]
    if cheaper and not (any(line.victims[:1]) or line.takes_back(1) or board.is_check()):
        does = f"takes the {name_on(board, source)} away from the {man_on(board, cheaper[0])}"
        yield Merit("defends", INDIRECT, 1 << source, does)


def protections(here: Situation, line: PlayedLine, searched: engine.Line) -> Iterator[Merit]:
    """A man that could be taken and now cannot, even if the search sees more to fear than that."""
    board, move, then = here.board, line.moves[0], line.boards[1]
    swing = here.free[0].score.centipawns + searched.score.centipawns if here.free else 0
    if swing < LEAST_GAIN or line.is_forcing(0):
        return
    for capture, gain in exchange_gains(with_turn(board, not board.turn)).items():
        is_guarded = then.attacks_mask(move.to_square) >> capture.to_square & 1
        if (
            gain > 0
            and is_guarded
            and capture.to_square != move.from_square
            and board.piece_at(capture.to_square)
            and then.is_legal(capture)
            and engine.exchange_gain(then, capture) <= 0
        ):
            does = f"defends the attacked {man_on(board, capture.to_square)}"
            yield Merit("defends", INDIRECT + 2, 1 << capture.to_square, does)


def rescues(here: Situation, line: PlayedLine) -> Iterator[Merit]:
    """Beside a tactic, only the saving of a piece is worth a word."""
    source = line.moves[0].from_square
    for danger in here.dangers:
        flees = bool(danger.squares >> source & 1)
        # That a piece is taken, or the mover's own attacker, needs no second reason.
        is_saved = (
            line.victims[0] in (None, chess.PAWN)
            and flees != _takes_the_attacker(danger, line)
            and not line.takes_back(1)
        )
        if danger.kind == "loose piece" and danger.pawns > 1 and is_saved:
            yield Merit("defends", NEED, danger.squares, _how(danger, line, True))


def _backs_up(board: chess.Board, piece: chess.Square, square: chess.Square) -> bool:
    """Whether a piece guards a square through another that does."""
    colour = bool(board.color_at(piece))
    front = board.attackers_mask(colour, square) & ~board.knights & ~board.kings
    return bool(board.attackers_mask(colour, square, board.occupied & ~front) >> piece & 1)


def _takes_the_attacker(danger: Danger, line: PlayedLine) -> bool:
    return line.boards[1].color_at(danger.move.from_square) != (not line.colour)


def _how(danger: Danger, line: PlayedLine, is_aimed: bool) -> str:
    board, move, then = line.boards[0], line.moves[0], line.boards[1]
    saved, threat = danger.squares & ~board.kings, f"{side(then.turn)}'s threat of {danger.words}"
    if danger.kind == "mate":
        return f"stops {threat}"
    if danger.kind == "loose piece":
        if _takes_the_attacker(danger, line):
            return f"removes the attacker of {men_on(board, saved)}"
        if saved >> move.from_square & 1:
            attackers = board.attackers(not board.turn, move.from_square)
            attacker = min(attackers, key=lambda square: board.piece_type_at(square) or 0)
            man = name_on(board, move.from_square)
            if then.is_check():
                return f"saves the attacked {man} with check"
            if board.kings >> attacker & 1:
                return f"saves the attacked {man}"
            if board.piece_type_at(attacker) != board.piece_type_at(move.from_square):
                return f"saves the {man} from the {man_on(board, attacker)}"
            if board.pawns >> attacker & 1:
                return "moves the attacked pawn out of danger"
            return f"takes the loose {man} out of attack, and avoids a trade"
        if chess.between(danger.move.from_square, danger.move.to_square) >> move.to_square & 1:
            return (
                f"shields {men_on(board, saved)} from the {man_on(board, danger.move.from_square)}"
            )
        if then.attacks_mask(move.to_square) & saved and not line.victims[0]:
            return f"defends {men_on(board, saved)} against {danger.line.san(0)}"
    return f"{'meets' if is_aimed else 'takes the sting out of'} {threat}"


def _is_met(here: Situation, danger: Danger, line: PlayedLine, searched: engine.Line) -> bool:
    then = line.boards[1]
    if danger.kind == "mate":
        return searched.score.mate is None
    is_dearer = value_on(then, danger.move.to_square) > value_on(then, danger.move.from_square)
    if line.moves[1:2] == (danger.move,) and (danger.kind != "loose piece" or is_dearer):
        return False
    is_a_pawn = danger.kind == "loose piece" and danger.pawns == 1
    if is_a_pawn and line.taken_at(danger.move.to_square, 0) == 1 and not line.takes_back(2):
        return False
    has_fled = danger.kind == "loose piece" and danger.squares >> line.moves[0].from_square & 1
    if has_fled and not any(line.victims[1:2]) and danger.pawns > 1:
        return True
    if gain_of(here.board, line.moves, here.board).pawns <= -danger.pawns:
        return False
    if line.victims[0] and line.takes_back(1) and not line.boards[2].is_check():
        then = with_turn(line.boards[2], not line.colour)  # A trade may only put it off.
    if not then.is_legal(danger.move):
        return True
    return danger_of(then, here.analyst.line_of(then, danger.move)) is None
