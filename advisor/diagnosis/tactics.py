"""The tactical purposes of a move: what its line mates, wins or takes back, and how."""

from collections.abc import Iterator, Sequence

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import CLEAR, WINNING
from tabiya.advisor.diagnosis.settle import IN_DANGER
from tabiya.advisor.diagnosis.threats import Situation
from tabiya.advisor.features.gains import Gain, before_the_exchange, gain_of
from tabiya.advisor.features.merits.merit import Merit
from tabiya.advisor.features.motifs import Motif, motifs_in
from tabiya.advisor.features.pins import alignments
from tabiya.advisor.features.played_line import PlayedLine, recapture_in
from tabiya.advisor.search.lines import preceded
from tabiya.common.material import VALUES, in_pawns, pieces_of, surplus
from tabiya.common.notation import man_on, name_on, victim_of

#: A purpose of this weight or more is a tactic. A recapture has this much.
TACTIC, RECAPTURE = 90, 80
#: A purpose of this weight or more is a need: it comes before any plan.
NEED = 60
#: A mate is quoted if it takes no more than so many moves, and a perpetual check for so many plies.
QUOTED_MATE, QUOTED_CHECKS = 5, 5
#: A longer way to win material is not quoted.
QUOTED_PLIES = 7
#: Material is really won if the score rises by this many centipawns a pawn, or stays this high.
WORTH_OF_A_PAWN = 35
#: A threat cannot be met if the score is so many centipawns above level, and above the looks.
DECISIVE_RISE = 150


def tactics_of(board: chess.Board, searched: engine.Line) -> list[Merit]:
    """The weightiest first. The board should have its last moves, if they are known."""
    line = PlayedLine(board, searched.moves)
    if (mate := searched.score.mate) is not None:
        return [_mate(line, mate)] if mate > 0 else []
    if abs(searched.score.centipawns) <= 2 and line.perpetual_checker(0) == line.colour:
        does = f"draws by perpetual check: {line.written(0, QUOTED_CHECKS)}"
        return [Merit("perpetual", TACTIC, _their_king(line), does)]
    gain = gain_of(board, searched.moves, board)
    if _takes_back(board, line, gain):
        at = line.moves[0].to_square
        is_known = bool(board.move_stack) or board.is_en_passant(line.moves[0])
        is_level = in_pawns(surplus(line.boards[1], board.turn)) == 0 and not any(line.victims[1:2])
        taken = f"takes the {man_on(board, at)}{', restoring the balance of material' * is_level}"
        does = f"takes back on {chess.square_name(at)}" if is_known else taken
        return [Merit("recapture", RECAPTURE, 1 << at, does)]
    return list(_fatal_pin(line, searched)) or (
        list(_winnings(board, searched, gain)) if gain.pawns > 0 else []
    )


def _fatal_pin(line: PlayedLine, searched: engine.Line) -> Iterator[Merit]:
    """A queen that is pinned to her king is lost, however long the line puts off taking her."""
    then, move = line.boards[1], line.moves[0]
    is_safe = engine.exchange_gain(line.boards[0], move) >= 0 and not line.victims[0]
    if is_safe and searched.score.centipawns >= WINNING and not then.queens >> move.to_square & 1:
        for pin in alignments(then, move.to_square):
            is_met = (
                line.moves[1:]
                and chess.between(pin.attacker, pin.front) >> line.moves[1].to_square & 1
            )
            if then.queens >> pin.front & 1 and then.kings >> pin.behind & 1 and not is_met:
                does = f"wins the {man_on(then, pin.front)} by pinning it to the king"
                yield Merit("pin", TACTIC, sum(1 << square for square in pin), does)


def onslaught(line: PlayedLine, searched: engine.Line) -> Iterator[Merit]:
    """A forced line that is worth far more than the material, where no motif accounts for it."""
    lead = max(in_pawns(surplus(line.boards[0], line.colour)), 0)
    is_forced = len(line.moves) >= QUOTED_CHECKS and all(
        line.is_forcing(ply + 1) and (line.takes_back(ply) or line.boards[ply].is_check())
        for ply in (1, 3)
    )
    is_decisive = searched.score.centipawns - 100 * lead >= 2 * WINNING and not searched.score.mate
    if is_forced and is_decisive:
        does = f"decides the game by force: {line.written(0, QUOTED_CHECKS)}"
        yield Merit("combination", TACTIC, 1 << line.moves[0].to_square, does)


def _their_king(line: PlayedLine) -> chess.Bitboard:
    return line.boards[0].pieces_mask(chess.KING, not line.colour)


def _mate(line: PlayedLine, moves: int) -> Merit:
    does = "gives mate" if moves == 1 else f"forces mate in {moves}"
    if moves > 1:
        is_whole = line.boards[-1].is_checkmate() and moves <= QUOTED_MATE
        does += (
            f": {line.written()}" if is_whole else f", starting {line.written(0, QUOTED_CHECKS)}"
        )
    return Merit("mate", 2 * TACTIC, _their_king(line) | 1 << line.moves[0].to_square, does)


def _takes_back(board: chess.Board, line: PlayedLine, gain: Gain) -> bool:
    """Without the last move, it is taken to be so if the side is behind by about what it takes."""
    move = line.moves[0]
    if not line.victims[0] or (taken := engine.exchange_gain(board, move) / 100) <= 0:
        return False
    if board.move_stack:
        since = before_the_exchange(board, [move])
        return since.ply() < board.ply() and gain_of(board, line.moves, since).pawns <= 0
    behind = -in_pawns(surplus(board, board.turn))
    return (
        0 < behind <= taken + 1
        and gain.pawns <= behind + (behind > 1)
        and max(taken, gain.pawns - 1) <= min(behind, taken) + 1
    )


def _winnings(board: chess.Board, searched: engine.Line, gain: Gain) -> Iterator[Merit]:
    plies = PlayedLine(board, searched.moves[: gain.plies]).last_change()
    line = PlayedLine(board, searched.moves[:plies])
    move, victim = line.moves[0], line.victims[0]
    motifs = motifs_in(line)
    is_grabbed = bool(victim) and engine.exchange_gain(board, move) > 0
    is_simple = victim and (
        VALUES[victim] - 1 <= gain.pawns <= VALUES[victim]
        or (victim > chess.PAWN and not gain.is_simple)
    )
    # What is picked up at leisure after a quiet answer is no part of the capture.
    is_idle = plies > 2 and not (line.is_forcing(1) or line.is_forcing(2))
    is_done = victim and (is_idle or not motifs) and not line.boards[1].is_check()
    is_great = (
        engine.exchange_gain(board, move) >= 100 * VALUES[chess.BISHOP] and victim == chess.QUEEN
    )
    if is_grabbed and (is_great or ((is_simple or is_done) and not line.takes_back(1))):
        # The capture is all there is to it, unless a pin is what makes it safe.
        motifs = [
            m for m in motifs if m.ply == 0 and m.kind in ("hanging_piece", "pin", "promotion")
        ]
        if not motifs or motifs[0].kind != "pin":
            loose = "undefended " * (
                not line.boards[1].is_attacked_by(not board.turn, move.to_square)
            )
            loose = "checking " if board.checkers_mask() >> move.to_square & 1 else loose
            man = loose * (not board.is_en_passant(move)) + victim_of(board, move)
            yield Merit(
                motifs[0].kind if motifs else "wins_material",
                TACTIC,
                1 << move.to_square,
                f"takes the {man}",
            )
            return
    held = searched.score.centipawns - 100 * in_pawns(surplus(board, board.turn))
    rise = searched.score.centipawns - engine.evaluate(board)
    if not (is_grabbed or max(held, rise * (gain.pawns > 1)) >= WORTH_OF_A_PAWN * gain.pawns):
        return
    # A line may end in a capture that has nothing to do with its first move. So each move on the
    # way must force matters or have a motif, but for one quiet move in a line that wins much.
    motifs = [
        each
        for each in motifs
        if all(map(line.is_forcing, range(0, each.ply, 2)))
        and each.ply <= (2 if gain.pawns <= 2 and victim else 4)
        and not (each.kind == "fork" and gain.pawns > 2 and _is_for_a_pawn(line, each))
    ]
    quiet = [
        ply
        for ply in range(0, plies, 2)
        if not line.is_forcing(ply) and all(each.ply != ply for each in motifs)
    ]
    is_decisive = gain.pawns > 1 and rise > 50 * gain.pawns
    is_prize_hit = (
        plies > 2
        and (line.victims[2] or 0) > chess.PAWN
        and line.boards[1].attacks_mask(move.to_square) >> line.moves[2].to_square & 1
    )
    is_avoidable = gain.pawns == 1 and not victim and not motifs
    if (
        is_avoidable
        or len(quiet) > is_decisive
        or (0 in quiet and plies > 3 and not is_prize_hit)
        or not (gain.is_plain or is_decisive)
    ):
        return
    quoted = plies if plies <= QUOTED_PLIES else max([5, *(each.ply + 1 for each in motifs[:1])])
    quoted = QUOTED_PLIES if line.takes_back(quoted) else quoted
    behind = -in_pawns(surplus(board, board.turn))
    wins = "wins back" if behind >= gain.pawns - (behind > 1) and (victim or behind > 1) else "wins"
    if board.is_en_passant(move) and all(each.kind != "hanging_piece" for each in motifs[:1]):
        wins = f"takes the {victim_of(board, move)}, and {wins}"
    proof = f": {line.written(0, quoted)}" if quoted > 1 else ""
    prize = "material" if any(each.promotion for each in line.moves) else str(gain)
    for number, motif in enumerate(motifs):
        if motif.kind == "promotion" and plies == 1:
            does = f"promotes the pawn to a {name_on(line.boards[1], move.to_square)}"
        elif motif.kind == "hanging_piece" and not (number or motif.ply):
            is_more = gain.pawns > VALUES[victim or 0]
            rest = "wins more" if is_more else f"gains {prize} on the deal"
            does = f"takes the {victim_of(board, move)}, and {rest}{proof}"
        else:
            does = (
                f"works {_by(line, motif)}"
                if number
                else f"{wins} {prize}{',' * bool(motif.ply)} {_by(line, motif)}{proof}"
            )
        yield Merit(motif.kind, TACTIC + len(motifs) - number, motif.squares, does)
    if not motifs and victim and plies == 1:
        yield Merit(
            "wins_material",
            TACTIC,
            1 << move.to_square,
            f"takes the {victim_of(board, move)}",
        )
    elif not motifs:
        yield Merit(
            "wins_material", TACTIC, 1 << line.moves[-1].to_square, f"{wins} {prize}{proof}"
        )


def _is_for_a_pawn(line: PlayedLine, motif: Motif) -> bool:
    board = line.boards[motif.ply + 1]
    return not motif.squares & pieces_of(board, board.turn)


def _by(line: PlayedLine, motif: Motif) -> str:
    return f"with {line.san(motif.ply)} {motif.how}" if motif.ply else f"by {motif.how}"


def winning_threat(board: chess.Board, searched: engine.Line, threat: PlayedLine) -> Merit | None:
    """A move that wins by what it threatens, though the best defence puts the loss off."""
    if (
        searched.score.centipawns - engine.evaluate(board) < DECISIVE_RISE
        or searched.score.centipawns < DECISIVE_RISE
    ):
        return None
    lead = in_pawns(surplus(board, board.turn))
    if lead >= VALUES[chess.ROOK] or (lead > 1 and gain_of(board, searched.moves, board).pawns < 2):
        return None
    line = PlayedLine(board, (searched.moves[0], chess.Move.null(), *threat.moves))
    for motif in motifs_in(line):
        if motif.ply == 0 and motif.kind != "hanging_piece":
            return Merit(motif.kind, TACTIC, motif.squares, f"wins material by {motif.how}")
    return None


def if_taken(
    here: Situation, line: PlayedLine, searched: engine.Line, found: Sequence[Merit]
) -> list[Merit]:
    """Where the best defence leaves a man untaken, the point is what happens if it is taken."""
    is_unnamed = found[0].kind == "wins_material" if found else line.is_forcing(0)
    is_plain = engine.exchange_gain(here.board, line.moves[0]) >= IN_DANGER
    if is_plain or not is_unnamed or line.takes_back(1) or not (taker := recapture_in(line)):
        return []
    answer = here.analyst.line_of(line.boards[1], taker, 2)
    tactics = tactics_of(
        here.board, preceded(line.moves[0], here.analyst.extended(line.boards[1], answer))
    )
    is_sound = searched.score.centipawns >= CLEAR
    return [
        each
        for each in tactics
        if is_sound and each.kind not in ("wins_material", "mate", "recapture")
    ]
