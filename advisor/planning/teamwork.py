"""Plans in which several pieces work toward one goal, though no step says much by itself.

All is seen as White sees it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import chess

from tabiya.advisor.features.squares import (
    backward_pawns,
    is_open_to,
    isolated_pawns,
    pawn_cover,
    yet_to_develop,
)
from tabiya.advisor.planning.kind_facts import Destination
from tabiya.advisor.planning.kinds import PlanKind
from tabiya.advisor.planning.manoeuvres import LEAST_GAMES, Manoeuvre, is_free, route_to
from tabiya.advisor.precedents.step_table import Aim, StepTable
from tabiya.casebase.index.metric import Reals
from tabiya.common.english import sentence
from tabiya.common.geometry import beside
from tabiya.common.hops import hops_along, played_alone
from tabiya.common.notation import man_on, men_on
from tabiya.common.routes import Route

#: A piece joins in if a master has this chance of making its step.
LEAST_CHANCE = 0.17
MOST_PIECES = 3
#: How much of a plan each is, as `interest` in kinds.toml: the siege of a weak pawn, that of a
#: sound one, and development, which just outranks that of a single piece.
SIEGE, PRESSURE, DEVELOPMENT = 1.45, 1.1, 0.66


class _Part(NamedTuple):
    """What one piece does."""

    aim: Aim
    route: Route


_Teams = Iterator[tuple[PlanKind, list[_Part], chess.Bitboard]]


def teamwork(table: StepTable, chances: Reals) -> Iterator[Manoeuvre]:
    """Each is counted by its likeliest step."""
    board = table.board
    parts = [
        _Part(aim, route)
        for aim in table.aims(chances, LEAST_CHANCE)
        if aim.piece != chess.PAWN
        and is_free(board, aim.square)
        and aim.square not in board.pieces(aim.piece, chess.WHITE)
        and table.games(aim).sum() >= LEAST_GAMES
        and (route := route_to(table, aim))
        and len(route) <= 2 + (aim.piece == chess.KNIGHT)
        and not Destination(board, aim.piece, route[0], route[-1]).gives_up_a_post
    ]
    for kind, team, targets in (*_sieges(board, parts), *_development(board, parts)):
        team.sort(key=lambda part: table.usual_delay(part.aim))
        if len(team) > 1 and _after(board, team):
            aim, route = max(team, key=lambda part: chances[part.aim.number])
            goal = Destination(board, aim.piece, route[0], route[-1])
            routes = tuple((part.aim.piece, part.route) for part in team)
            yield Manoeuvre(aim, route, kind, goal, routes, targets)


def _sieges(board: chess.Board, parts: list[_Part]) -> _Teams:
    """Of a pawn that no pawn can readily guard, by as many pieces as defend it."""
    theirs = board.pieces_mask(chess.PAWN, chess.BLACK)
    flaws = {
        "isolated": isolated_pawns(board, chess.BLACK),
        "backward": backward_pawns(board, chess.BLACK),
    }
    guardable = pawn_cover(board, chess.BLACK) | beside(theirs >> 16)
    for pawn in chess.scan_forward(theirs & ~guardable):
        flaw = next((name for name, pawns in flaws.items() if pawns >> pawn & 1), None)
        if pawn >= chess.A7 and flaw != "isolated" and not is_open_to(board, chess.WHITE, pawn):
            continue
        team = _team(board, parts, partial(_besiegers, pawn=pawn))
        then = _after(board, team)
        if then and _is_outgunned(then, pawn):
            man = man_on(board, pawn)
            target = f"{flaw} {man}" if flaw else f"{man}, which no pawn guards"
            words = f"to pile up on the {man}", f"The target is the {target}."
            yield PlanKind("Siege", SIEGE if flaw else PRESSURE, *words), team, 1 << pawn


def _is_outgunned(board: chess.Board, pawn: chess.Square) -> bool:
    """Heavy pieces alone do nothing against a pawn that a knight or a bishop guards."""
    ours, theirs = (board.attackers_mask(colour, pawn) for colour in chess.COLORS)
    minors = board.knights | board.bishops
    is_matched = bool(ours & minors) or not theirs & minors
    return is_matched and _besiegers(board, pawn) >= theirs.bit_count()


def _besiegers(board: chess.Board, pawn: chess.Square) -> int:
    """The number of pieces that attack it, with those that stand behind another on its line."""
    front = board.attackers_mask(chess.WHITE, pawn) & ~board.pawns
    blockers = board.occupied & ~(front & ~board.knights & ~board.kings)
    return (board.attackers_mask(chess.WHITE, pawn, blockers) & ~board.pawns).bit_count()


def _development(board: chess.Board, parts: list[_Part]) -> _Teams:
    """All the minor pieces that are still at home, and then castling or a rook to a file."""
    home = yet_to_develop(board, chess.WHITE)
    direct = [part for part in parts if len(part.route) == 2]
    team = _team(board, direct, lambda then: -(home & then.occupied).bit_count())
    if not team or len(team) < home.bit_count():
        return
    finishes = (
        part
        for part in direct
        if (part.aim.piece == chess.KING or _takes_a_file(board, part.aim))
        and _after(board, [*team, part])
    )
    team = [*team, *finishes][: min(len(team) + 1, MOST_PIECES)]
    verb = "have" if home.bit_count() > 1 else "has"
    why = sentence(f"{men_on(board, home)} {verb} still to come into play")
    yield PlanKind("Finishing development", DEVELOPMENT, "", why), team, 0


def _takes_a_file(board: chess.Board, aim: Aim) -> bool:
    is_at_home = aim.piece == chess.ROOK and aim.square <= chess.H1
    return is_at_home and is_open_to(board, chess.WHITE, aim.square)


def _team(
    board: chess.Board, parts: Iterable[_Part], worth: Callable[[chess.Board], int]
) -> list[_Part]:
    """The first few parts, each for another piece, that each add to the worth."""
    team, best = list[_Part](), worth(board)
    for part in parts:
        is_new = part.aim.piece != chess.KING and all(part.route[0] != e.route[0] for e in team)
        if is_new and (then := _after(board, [*team, part])) and worth(then) > best:
            team, best = [*team, part], worth(then)
    return team[:MOST_PIECES]


def _after(board: chess.Board, team: Iterable[_Part]) -> chess.Board | None:
    hops = (hop for aim, route in team for hop in hops_along(chess.WHITE, aim.piece, route))
    return played_alone(board, hops)
