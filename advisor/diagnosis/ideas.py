"""The idea of a move: what its side would play next, if the other side passed."""

from collections.abc import Iterator

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import WINNING
from tabiya.advisor.diagnosis.tactics import NEED, winning_threat
from tabiya.advisor.diagnosis.threats import Situation, danger_of, dangers_in, free_moves, sting_of
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.features.merits.of_move import merits_of
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.common.geometry import with_turn
from tabiya.common.material import value_on
from tabiya.common.notation import men_on, name_on

#: The share of the time for finding it.
THREAT_SHARE = 0.025
#: The weight of a threat to win more than a pawn.
GRAVE_THREAT = 45
#: These merits make a later move worth naming.
IDEAS = ("outpost", "blockade", "open_file", "seventh_rank", "pawn_break", "pin", "king_attack")
#: In centipawns: an idea is a threat if it gains so much, plus this share of either side's lead.
THREATENING, LEAD_SHARE = 150, 0.3
#: A man is on its way to a square if it would gain so much there, or if the main line has it.
PROMISING = 15
#: The merits for which a man is worth two moves.
_GOALS = (*IDEAS, "improves_piece", "pressure", "gains_time")
_LEAST_WEIGHT = 32


def next_move(here: Situation, line: PlayedLine) -> engine.Line | None:
    """What the side would play after the line's first move, if the other passed."""
    return next(iter(_next_moves(here, line)), None)


def _next_moves(here: Situation, line: PlayedLine) -> list[engine.Line]:
    then = line.boards[1]
    return [] if then.is_game_over() else free_moves(here.analyst, then, THREAT_SHARE, 1)


def threats_made(here: Situation, line: PlayedLine, searched: engine.Line) -> Iterator[Merit]:
    move, then = line.moves[0], line.boards[1]
    if line.takes_back(1) and (line.victims[0] or not line.takes_back(2)):
        return
    for danger in dangers_in(then, _next_moves(here, line), -searched.score.centipawns):
        # It must come of this move, and not of a trade that the other side may make first.
        is_own = (
            move.to_square != then.king(line.colour)
            or then.attacks_mask(move.to_square) & danger.squares
            or chess.between(danger.move.from_square, danger.move.to_square) >> move.from_square & 1
        )
        is_mutual = any(
            value_on(then, danger.move.to_square) == value_on(then, own)
            and then.attacks_mask(danger.move.to_square) >> own & 1
            and (own == move.to_square or then.queens >> own & 1)
            for own in (move.to_square, danger.move.from_square)
        )
        is_a_pawn = danger.pawns == 1 or not danger.squares & ~then.pawns
        is_trifle = is_a_pawn and (
            any(line.victims[:2]) or abs(searched.score.centipawns) >= WINNING
        )
        is_taken = line.taken_at(danger.move.from_square, 1) in (1, 3)
        if (
            not is_own
            or (is_taken and (line.victims[0] or (line.victims[1] and not line.takes_back(1))))
            or is_mutual
            or is_trifle
            or _was_there(here, danger.move)
        ):
            continue
        if tactic := winning_threat(here.board, searched, danger.line):
            yield tactic
        if danger.kind == "loose piece" and danger.move.from_square == move.to_square:
            does = _attack(line, danger.squares)
        else:
            does = f"threatens {danger.words}"
        weight = NEED - 2 if danger.kind == "mate" else GRAVE_THREAT if danger.pawns > 1 else 34
        yield Merit("threatens", weight, danger.squares, does)


def _attack(line: PlayedLine, victim: chess.Bitboard) -> str:
    then, at = line.boards[1], line.moves[0].to_square
    if not line.moves[1:] or 1 << line.moves[1].from_square != victim or line.is_forcing(1):
        return f"attacks {men_on(then, victim)}"
    if then.pawns >> at & 1 and not then.pawns & victim:
        return f"drives {men_on(then, victim)} away"
    return f"gains time by attacking {men_on(then, victim)}"


def _was_there(here: Situation, threat: chess.Move) -> bool:
    board = here.board
    return board.is_legal(threat) and bool(danger_of(board, here.analyst.line_of(board, threat)))


def deep_threats(here: Situation, line: PlayedLine, searched: engine.Line) -> Iterator[Merit]:
    """A blow that would mate or win material, though in more moves than can be quoted."""
    if not (idea := next_move(here, line)) or _is_distracted(line, idea.moves[0]):
        return
    worth, step = searched.score.centipawns, idea.moves[0]
    threat = PlayedLine(with_turn(line.boards[1], line.colour), idea.moves)
    squares, does = 1 << step.to_square, f"threatens {threat.san(0)}"
    is_grave = idea.score.centipawns - worth >= THREATENING + LEAD_SHARE * abs(worth)
    # What the man that has just moved could take is a plain threat, or none.
    is_plain = step.from_square == line.moves[0].to_square and threat.victims[0]
    queens = line.boards[1].queens
    is_queen_trade = queens >> step.from_square & queens >> step.to_square & 1
    is_new = not (is_plain or is_queen_trade)
    if (idea.score.mate or 0) > 0:
        yield Merit("threatens", NEED - 2, squares, f"{does}, with mate to come")
    elif is_new and is_grave and _is_blow(threat) and (sting := sting_of(threat)):
        yield Merit("threatens", GRAVE_THREAT, squares, does + sting)


def _is_distracted(line: PlayedLine, step: chess.Move) -> bool:
    """Whether the other side is about to strike elsewhere. A free move would then gain by any
    means of escape."""
    if not line.moves[1:]:
        return False
    is_elsewhere = line.moves[1].to_square not in (line.moves[0].to_square, step.from_square)
    return line.boards[2].is_check() or bool(line.victims[1] and is_elsewhere)


def _is_blow(line: PlayedLine) -> bool:
    then, at = line.boards[1], line.moves[0].to_square
    hit = chess.scan_forward(then.attacks_mask(at) & then.occupied_co[then.turn])
    return line.is_forcing(0) or any(value_on(then, each) > value_on(then, at) for each in hit)


def destinations(here: Situation, line: PlayedLine, searched: engine.Line) -> Iterator[Merit]:
    """Where a pawn or a knight that has just moved would go on to."""
    move, then = line.moves[0], line.boards[1]
    is_slow = (then.pawns | then.knights) >> move.to_square & 1 and not line.takes_back(1)
    if not is_slow or line.victims[0] or not (idea := next_move(here, line)):
        return
    passed, step = with_turn(then, line.colour), idea.moves[0]
    is_good = idea.score.centipawns - searched.score.centipawns >= PROMISING or step in line.moves
    if step.from_square != move.to_square or passed.is_capture(step) or not is_good:
        return
    for merit in merits_of(passed, step)[:1]:
        if merit.kind in _GOALS and merit.weight >= _LEAST_WEIGHT:
            man, goal = name_on(then, move.to_square), chess.square_name(step.to_square)
            does = f"prepares {passed.san(step)}, which {merit.does}"
            if merit.kind in ("outpost", "improves_piece"):
                post = "the outpost " * (merit.kind == "outpost")
                does = f"starts the {man} on its way to {post}{goal}"
            if then.pawns >> move.to_square & 1:
                yield Merit("prepares", 39, 1 << move.to_square | 1 << step.to_square, does)
            else:
                yield Merit("improves_piece", 39, 1 << step.to_square, does)
