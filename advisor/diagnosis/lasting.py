"""The merits of a move on the board, kept only if its line bears them out."""

from collections.abc import Iterator, Sequence

import chess

from tabiya import engine
from tabiya.advisor.diagnosis.assessment import CLEAR
from tabiya.advisor.diagnosis.tactics import NEED, QUOTED_PLIES, RECAPTURE
from tabiya.advisor.diagnosis.threats import Situation
from tabiya.advisor.features.gains import gain_of
from tabiya.advisor.features.merits.merit import Merit, MoveMade
from tabiya.advisor.features.merits.of_move import merits_of
from tabiya.advisor.features.merits.trades import pair_of
from tabiya.advisor.features.played_line import PlayedLine, recapture_in
from tabiya.advisor.features.squares import outposts_for, pawn_cover
from tabiya.common.english import listed
from tabiya.common.geometry import rank_for
from tabiya.common.material import VALUES, value_on
from tabiya.common.notation import men_on, name_on, victim_of

#: A merit of a man's new square lasts if the man is not driven off within so many plies.
LASTING = 2
#: The kinds of merit that are about a fine square.
POSTS = ("outpost", "blockade", "improves_piece")


def _journey(line: PlayedLine, onward: Sequence[int]) -> Iterator[Merit]:
    """A knight or a bishop that the line takes on to a fine square."""
    start = line.moves[0].from_square
    if not (line.boards[0].knights | line.boards[0].bishops) >> start & 1:
        return
    for count, ply in enumerate(onward[:2]):
        board, move = line.boards[ply], line.moves[ply]
        if (
            line.is_forcing(ply)
            or ply > 3 * LASTING
            or line.boards[0].occupied >> move.to_square & 1
            or (count and line.boards[1].is_attacked_by(not line.colour, move.from_square))
            or line.boards[0].attacks_mask(start) >> move.to_square & 1
            or move.to_square == start
            or pawn_cover(line.boards[0], not line.colour) >> move.to_square & 1
        ):
            return
        is_post = (
            line.boards[0].knights >> start & 1
            and ply <= 2 * LASTING
            and rank_for(line.colour, move.to_square) >= 3
        )
        least = 25 if is_post else 34
        posts = [
            m
            for m in merits_of(board, move)
            if m.kind in (*POSTS, "pressure") and m.weight >= least
        ]
        if posts:
            stops = listed(chess.square_name(line.moves[each].to_square) for each in onward[:count])
            is_outpost = outposts_for(line.boards[0], line.colour) >> move.to_square & 1
            goal = "the outpost " * is_outpost + chess.square_name(move.to_square)
            targets = posts[0].squares & board.occupied_co[not line.colour] & line.boards[0].pawns
            way = f", by {stops}" * count + (
                f", against {men_on(board, targets)}" if targets else ""
            )
            does = f"starts the {name_on(board, move.from_square)} on its way to {goal}{way}"
            yield Merit("improves_piece", 39, 1 << move.to_square, does)
            return


def is_apt(here: Situation, merit: Merit, searched: engine.Line) -> bool:
    """To guard a square matters if the other side wants it and now stays away, a side that is
    worse is not attacking, and no check is given for the sake of a fine square."""
    if merit.kind in (*POSTS, "open_file", "king_attack") and here.board.gives_check(
        searched.moves[0]
    ):
        return False
    if merit.kind == "restrains" and searched.score.centipawns <= -CLEAR:
        return False
    if merit.kind == "restrains":
        wanted = (move for each in here.free for move in each.moves[:5:2])
        is_played = any(merit.squares >> move.to_square & 1 for move in searched.moves[1:6:2])
        return not is_played and any(merit.squares >> move.to_square & 1 for move in wanted)
    return merit.kind != "king_attack" or searched.score.centipawns > -CLEAR


def lasting_merits(here: Situation, line: PlayedLine, is_worse: bool) -> Iterator[Merit]:
    board, move, victim = here.board, line.moves[0], line.victims[0]
    gain = gain_of(board, line.moves, board)
    is_pawn = bool(board.pawns >> move.from_square & 1)
    worth = value_on(board, move.from_square)
    # That a capture captures is said before what it parries.
    weight = RECAPTURE - 2 if here.dangers else 0
    if victim and (recapture := recapture_in(line)):
        # The line may put off taking back, but it is no trade if it does something else.
        if worth == VALUES[victim] and (line.taken_at(move.to_square, 1) or not line.moves[3:]):
            is_hit = any(
                each.move.to_square == move.from_square and each.squares >> move.from_square & 1
                for each in here.dangers
            )
            for each in merits_of(board, move, recapture, is_worse, is_hit):
                least = weight if line.takes_back(1) else max(weight, NEED - 5)
                yield each._replace(weight=max(each.weight, least))
            return
        if line.takes_back(1) and worth > VALUES[victim]:
            man, prize = name_on(board, move.from_square), victim_of(board, move)
            shown = line.written(0, min(gain.plies, QUOTED_PLIES))
            does = (
                f"gives up the {man} for the {prize}"
                if gain.pawns < 0
                else f"takes the {prize}, and wins the material back"
            )
            yield Merit("sacrifice", max(NEED - 4, weight), 1 << move.to_square, f"{does}: {shown}")
            return
    if victim:
        yield Merit(
            "takes",
            max(NEED - 5, weight),
            1 << move.to_square,
            f"takes the {victim_of(board, move)}",
        )
    elif (
        not is_pawn
        and line.takes_back(1)
        and line.takes_back(2)
        and value_on(board, line.moves[1].from_square) == worth
    ):
        rival = line.moves[1].from_square
        yield Merit(
            "trade",
            35,
            1 << move.to_square | 1 << rival,
            f"offers to trade {pair_of(MoveMade(board, move), rival)}",
        )
    is_lost = line.takes_back(1) and (gain.pawns < 0 or not line.takes_back(2))
    onward = [] if is_pawn else line.route_of(move.to_square, 1)
    is_driven = (
        bool(onward)
        and onward[0] <= LASTING
        and line.boards[2].attacks_mask(line.moves[1].to_square) >> move.to_square & 1
    )
    for merit in merits_of(board, move, is_worse=is_worse):
        if merit.kind in POSTS and line.takes_back(1) and not is_pawn:
            continue
        if merit.kind == "supports" and any(
            merit.squares >> e.to_square & 1 for e in line.moves[1:2]
        ):
            continue
        if (
            merit.kind == "pawn_break"
            or (merit.kind == "trade" and gain.pawns >= -1)
            or not (is_lost or (is_driven and merit.kind in POSTS))
        ):
            yield merit
    yield from _journey(line, onward)
    then = line.boards[1]
    attacked = chess.scan_forward(then.attacks_mask(move.to_square) & then.occupied_co[then.turn])
    dearer = sum(1 << square for square in attacked if value_on(then, square) > worth > 0)
    if dearer and not victim and any(danger.pawns > 1 for danger in here.dangers):
        verb = (
            "forks the king and" if then.checkers_mask() >> move.to_square & 1 else "counterattacks"
        )
        yield Merit("threatens", NEED - 1, dearer, f"{verb} {men_on(then, dearer)}")
    if line.boards[1].is_check() and not victim:
        does = "".join(
            f" first, before meeting the threat of {each.line.san(0)}"
            for each in here.dangers[:1]
            if not each.squares >> move.from_square & 1
        )
        if not does and line.moves[1:] and then.kings >> line.moves[1].from_square & 1:
            does = f", and drives the king to {chess.square_name(line.moves[1].to_square)}"
        does = f"gives check{does}"
        if not here.dangers and any(line.victims[2:3]):
            is_trade = line.takes_back(3) and line.victims[2] == line.victims[3] != chess.PAWN
            name = chess.piece_name(line.victims[2] or chess.PAWN)
            does = f"forces a trade of {name}s: {line.written(0, 4)}" if is_trade else does
        yield Merit("check", NEED - 3 if here.dangers else 26, 1 << move.to_square, does)
