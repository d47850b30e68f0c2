"""A position's index in chess words and by colour: the `index` and `structure` of an answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import chess

from tabiya.advisor.advice import Outlook, Precedent, Structure
from tabiya.advisor.features.objectives import is_miscounted, lacks_passer, steps_for, still_holds
from tabiya.casebase.index.costs import costs_of
from tabiya.casebase.index.features import PositionIndex, index_position
from tabiya.casebase.index.weights import SIDED_FACTORS, Weights, weights_for
from tabiya.common.geometry import as_white
from tabiya.common.material import surplus
from tabiya.common.notation import square_names
from tabiya.fuzzy_tables.king_cover import king_weaknesses
from tabiya.fuzzy_tables.patterns import swap_colours
from tabiya.fuzzy_tables.structures import Camp

#: With more extra pawns than this, a position is no longer of the structure that its centre has.
MOST_PAWNS_UP = 1


@dataclass(frozen=True)
class Comparison:
    """A precedent with its own evaluation, in the colours of the position that it was found for."""

    precedent: Precedent
    fen: str
    index: Mapping[str, Any]


def compare_with(precedent: Precedent, metric: str) -> Comparison:
    board = chess.Board(precedent.fen)
    if precedent.reversed:
        board.apply_mirror()
    index = index_position(board)
    weights = weights_for(index, {}, costs_of(metric))
    return Comparison(precedent, board.fen(), describe_index(index, weights))


def describe_structure(index: PositionIndex, board: chess.Board) -> Structure | None:
    """With the objectives that hold on this board. None if the name would mislead, unless the
    user asked for it: the pawns are not as its objectives count them, or one side has too few."""
    if index.structure is None:
        return None
    white, black = camps = [index.camps[index.side_of(colour)] for colour in chess.COLORS]
    is_untrue = any(
        is_miscounted(_as_whites(camp, aim), as_white(board, colour))
        for camp, colour in zip(camps, chess.COLORS, strict=True)
        for aim in camp.objectives[:1]
    )
    is_untrue = is_untrue or lacks_passer(white.structure, board)
    if not index.chosen and (is_untrue or abs(surplus(board, chess.WHITE)[0]) > MOST_PAWNS_UP):
        return None

    def outlook(camp: Camp, colour: chess.Color) -> Outlook:
        say = str if camp.usually_white == colour else swap_colours
        aims = _holding(camp, as_white(board, colour))
        return Outlook(
            say(camp.strong_pieces), tuple(map(say, aims)), tuple(map(say, camp.weaknesses))
        )

    return Structure(
        name=white.structure,
        closeness=round(index.structure.closeness),
        reversed=not white.usually_white and white.table != black.table,
        white=outlook(white, chess.WHITE),
        black=outlook(black, chess.BLACK),
    )


def objective_steps(
    index: PositionIndex, board: chess.Board, colour: chess.Color
) -> set[tuple[chess.PieceType, chess.Square]]:
    """What the structure's objectives ask of a side, seen as White."""
    camp, seen = index.camps[index.side_of(colour)], as_white(board, colour)
    aims = _holding(camp, seen) if index.structure else ()
    return {step for aim in aims for step in steps_for(_as_whites(camp, aim), seen)}


def _holding(camp: Camp, seen: chess.Board) -> list[str]:
    return [aim for aim in camp.objectives if still_holds(_as_whites(camp, aim), seen)]


def _as_whites(camp: Camp, text: str) -> str:
    return text if camp.usually_white else swap_colours(text)


def describe_index(index: PositionIndex, weights: Weights) -> dict[str, Any]:
    describers = {
        "material": _material,
        "pawns": _pawns,
        "king": _king,
        "influence": _influence,
        "areas": _areas,
    }
    sides = {chess.COLOR_NAMES[colour]: index.side_of(colour) for colour in chess.COLORS}
    described: dict[str, Any] = {
        factor: {name: describe(index, side, name == "white") for name, side in sides.items()}
        for factor, describe in describers.items()
    }
    described["weights"] = {
        **{factor: round(sum(pair) / 2, 2) for factor, pair in weights.by_side.items()},
        **{
            f"{name}_{factor}": weights.by_side[factor][side]
            for factor in SIDED_FACTORS
            for name, side in sides.items()
        },
    }
    return described


def _material(index: PositionIndex, side: int, white: bool) -> dict[str, Any]:
    own = index.sides[side].features
    return {"value": own.value, "fast_pieces": own.fast_pieces}


def _pawns(index: PositionIndex, side: int, white: bool) -> dict[str, Any]:
    camp = index.camps[side]
    return {
        "table": camp.structure,
        "role": chess.COLOR_NAMES[camp.usually_white],
        "closeness": round(index.closeness(side)),
    }


def _king(index: PositionIndex, side: int, white: bool) -> dict[str, Any]:
    king = index.sides[side].king
    say = str if white else swap_colours
    return {
        "square": say(chess.square_name(chess.square(king.file, king.rank))),
        "location": king.location,
        "cover": king.cover,
        "attackers": king.attackers,
        "defenders": king.defenders,
        "weaknesses": [{"name": w.name, "text": say(w.text)} for w in king_weaknesses(king)],
    }


def _influence(index: PositionIndex, side: int, white: bool) -> dict[str, Any]:
    own = index.sides[side].features
    near = [own.own_queenside, own.own_centre, own.own_kingside]
    far = [own.far_queenside, own.far_centre, own.far_kingside]
    return {
        "upper": far if white else near,
        "lower": near if white else far,
        "white_king": own.round_own_king if white else own.round_other_king,
        "black_king": own.round_other_king if white else own.round_own_king,
    }


def _areas(index: PositionIndex, side: int, white: bool) -> list[tuple[str, ...]]:
    """Each connected region that the side dominates, the largest first."""
    left = int(index.snapshot["areas"][0, side])
    left = left if index.turn == chess.WHITE else chess.flip_vertical(left)
    regions = []
    while left:
        region, grown = 0, left & -left
        while grown != region:
            region = grown
            shifts = chess.shift_up, chess.shift_down, chess.shift_left, chess.shift_right
            for shift in shifts:
                grown |= shift(region) & left
        regions.append(square_names(region))
        left &= ~region
    return sorted(regions, key=len, reverse=True)
