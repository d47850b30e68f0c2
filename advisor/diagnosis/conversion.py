"""How to go on in a decided game, given the winner's `lead` in pawns and in centipawns."""

import chess

from tabiya.advisor.diagnosis.edges import KING_EDGES, Edges
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.features.squares import passed_pawns, yet_to_develop
from tabiya.common.english import side
from tabiya.common.geometry import rank_for
from tabiya.common.material import pieces_of

#: In pawns: with so much more material a win needs no technique.
OVERWHELMING = 8
#: In centipawns: from this lead on, counterplay will not help.
HOPELESS = 480
#: An attack that is worth so much, beyond the material, should not be traded away.
RAGING = 640
#: From this rank on, a passed pawn need not wait for trades.
FAR_ADVANCED = 6
#: The queens can be kept on if the main line has them for so many plies.
KEPT = 8


def hope_in(line: PlayedLine, edges: Edges, lead: int, score: int) -> str:
    """What gives chances to the side to move, which is lost."""
    colour, name = line.colour, side(line.colour)
    assets = {edge.name: edge.asset for edge in edges.of(colour)}
    hopes = [assets[each] for each in (*KING_EDGES, "passed_pawn") if each in assets]
    if hopes and lead < OVERWHELMING:
        return f"{name}'s hope lies in {hopes[0]}."
    is_hunted = any(edge.name in KING_EDGES for edge in edges.of(not colour))
    if lead < OVERWHELMING and _keeps_the_queens(line) and not is_hunted:
        return f"{name}'s hope is to keep the queens on and complicate."
    if score < HOPELESS:
        return f"{name} must look for counterplay."
    return f"{name} can only hope for a mistake."


def _keeps_the_queens(line: PlayedLine) -> bool:
    then, later = line.boards[1], line.boards[: KEPT + 1][-1]
    is_offer = any(
        then.attacks_mask(each) & then.queens for each in chess.scan_forward(then.queens)
    )
    return bool(later.pieces(chess.QUEEN, line.colour)) and not (is_offer or line.takes_back(1))


def way_to_win(line: PlayedLine, rest: chess.Board, edges: Edges, lead: int, score: int) -> str:
    """For the side to move. `rest` is the board once the captures are made."""
    colour = line.colour
    if lead >= OVERWHELMING:
        return "Leave nothing loose, and the extra material will decide."
    is_attacking = any(edge.name in KING_EDGES for edge in edges.of(colour))
    is_by_attack = lead < 2 or score - 100 * lead >= RAGING
    if is_attacking and is_by_attack and rest.pieces(chess.QUEEN, colour):
        return "Keep up the attack."
    passer = _best_passer(line, rest)
    push = "" if passer is None else f"push the passed {chess.square_name(passer)[0]}-pawn"
    if lead >= 2 and (passer is None or rank_for(colour, passer) < FAR_ADVANCED):
        if yet_to_develop(rest, colour).bit_count() > 1:
            return "To convert, finish developing, and then trade pieces."
        if pieces_of(rest, not colour):
            then = f"and then {push}" if push else "rather than pawns"
            return f"To convert, trade pieces {then}."
    return push and f"To convert, {push}."


def _best_passer(line: PlayedLine, rest: chess.Board) -> chess.Square | None:
    """The one that the move pushes, or else the most advanced that is free to go."""
    board, colour = line.boards[0], line.colour
    passed, back = passed_pawns(board, colour), chess.shift_down if colour else chess.shift_up
    free = passed & passed_pawns(rest, colour) & ~back(board.occupied_co[not colour])
    passers = chess.scan_forward(passed & 1 << line.moves[0].from_square or free)
    return max(passers, key=lambda pawn: rank_for(colour, pawn), default=None)
