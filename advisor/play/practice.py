"""A typical position of a pawn structure, from which to practise it."""

import random
from collections.abc import Sequence

import chess

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.game import Game
from tabiya.casebase.index.features import phase_of
from tabiya.casebase.index.skeletons import fit_of
from tabiya.casebase.search.model_games import TypicalGame
from tabiya.common.errors import InputError
from tabiya.engine import Engine, Limits
from tabiya.engine.static import exchange_gains
from tabiya.fuzzy_tables.structures import Structure, find_structure

#: It is drawn from this many of the strongest games.
GAMES = 16

#: How many plies after the structure arises the position may be.
REACH = 16

#: In centipawns: neither side should start further ahead.
FAIR = 45

_LOOK = Limits(nodes=20_000)


def typical_position(case_base: CaseBase, name: str, seed: int) -> tuple[str, chess.Board, Game]:
    """The structure's full name, a quiet and fair middlegame that has it, and the game that this
    is from. Where there is no fair one, the fairest. Raises `InputError`."""
    own = case_base.own_structures()
    try:
        structure = find_structure(name, own)
    except LookupError as error:
        raise InputError(str(error)) from None
    models = case_base.typical_games(structure, GAMES)
    random.Random(seed).shuffle(models)
    engine, found = Engine(hash_mb=1), []
    for model in sorted(models, key=lambda model: model.reversed):
        board = _first_quiet(model, structure, own)
        is_quiet = board is not None
        board = board or model.game.board(model.ply)
        if not board.is_game_over():
            lead = abs(engine.search(board, _LOOK).lines[0].score.centipawns)
            found.append(((not is_quiet, lead), board, model.game))
            if is_quiet and lead <= FAIR:
                break
    if not found:
        raise InputError(f"no game in the case base has the structure {structure.name}")
    _, board, game = min(found, key=lambda each: each[0])
    return structure.name, board.copy(stack=False), game


def _first_quiet(
    model: TypicalGame, structure: Structure, own: Sequence[Structure]
) -> chess.Board | None:
    for ply in range(model.ply, min(model.ply + REACH, model.game.plies)):
        board = model.game.board(ply)
        fit = fit_of(board, own)
        is_typical = fit and fit.ours.structure == structure.name and phase_of(board) != "opening"
        if is_typical and not board.is_check() and max(exchange_gains(board).values()) <= 0:
            return board
    return None
