"""Shows a pointer on a position from the opponent's own games: the reader's plan, and a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import chess

from tabiya.advisor.advice import Advice
from tabiya.advisor.preparation.result import Pointer
from tabiya.advisor.review.first_pass import A_PAWN
from tabiya.advisor.review.model_games import model_of_plan, outcome_of
from tabiya.advisor.review.plans_offered import is_common, is_notable, works
from tabiya.advisor.review.player_games import Camp, PlayerGame
from tabiya.advisor.review.result import Model
from tabiya.advisor.review.reviewer import Reviewer
from tabiya.casebase.index.skeletons import fit_of
from tabiya.casebase.pgn.positions import Position
from tabiya.common.material import surplus
from tabiya.engine.consequences import loot

#: Positions of so many games are looked up in the case base, and so many of them searched.
LOOKED_UP, SEARCHED = 12, 3

#: In plies: a model game goes on for so long after its position.
PLAYED_ON = 12


def illustrated(
    pointer: Pointer, games: Sequence[PlayerGame], camp: Camp | None, reviewer: Reviewer
) -> Pointer:
    """With `camp`, the position has that structure. Where no calm one is close to a master game, a
    structure still gets the reader's aim in it, and a model game that has it."""
    advisor, settings = reviewer.advisor, reviewer.settings
    recent = sorted(games, key=lambda each: (each.date, each.number), reverse=True)
    calm = (
        (each, board)
        for each in recent
        for board in islice(filter(_is_calm, _positions(each, camp, reviewer)), 1)
    )
    places = list(islice(calm, LOOKED_UP))
    close = (each for each in places if advisor.consult(each[1], settings).has_precedent)
    for player_game, board in islice(close, SEARCHED):
        advice = advisor.answer(Position(board), settings)
        if advice.assessment and advice.assessment.character != "quiet":
            continue
        plans = [plan for plan in advice.plans.of(board.turn) if is_common(plan) and works(plan)]
        for plan in sorted(plans, key=is_notable, reverse=True):
            if model := model_of_plan(advice, plan, board.turn, ()):
                shown = _with_aim(pointer, advice, board.turn) if camp else pointer
                return replace(_at(shown, player_game, board), plan=plan, model=model)
    if camp is None:
        return pointer
    others = (board for each in recent for board in islice(_positions(each, camp, reviewer), 1))
    shown = _at(pointer, *places[0]) if places else pointer
    unsearched, told = replace(settings, engine=False, structure=camp[0]), shown
    for board in islice(chain((board for _, board in places), others), SEARCHED):
        advice = advisor.answer(Position(board), unsearched)
        told = _with_aim(shown, advice, board.turn)
        if model := _model_of_structure(advice, board, reviewer):
            return replace(told, model=model)
    return told


def _positions(
    player_game: PlayerGame, camp: Camp | None, reviewer: Reviewer
) -> Iterator[chess.Board]:
    """In the middlegame, with the reader to move."""
    for stretch in player_game.stretches:
        is_it = stretch.name and player_game.camp(stretch.name, reviewer.structures) == camp
        if stretch.phase == "middlegame" and (is_it or camp is None):
            boards = (player_game.game.board(ply) for ply in stretch.plies if ply >= stretch.start)
            yield from (board for board in boards if board.turn != player_game.colour)


def _is_calm(board: chess.Board) -> bool:
    """Material is even, and nothing is to be taken."""
    if board.is_check() or any(surplus(board, board.turn)):
        return False
    return all(loot(board, colour).most < A_PAWN for colour in chess.COLORS)


def _with_aim(pointer: Pointer, advice: Advice, reader: chess.Color) -> Pointer:
    structure = advice.structure
    aims = (structure.white if reader else structure.black).objectives if structure else ()
    return replace(pointer, text=pointer.text + "".join(f" You want {aim}." for aim in aims[:1]))


def _at(pointer: Pointer, player_game: PlayerGame, board: chess.Board) -> Pointer:
    year = f", {player_game.game.year}" if player_game.game.year else ""
    source = f"Move {board.fullmove_number} of the game against {player_game.opponent}{year}"
    return replace(pointer, fen=board.fen(), source=source)


def _model_of_structure(advice: Advice, board: chess.Board, reviewer: Reviewer) -> Model | None:
    """The nearest game that has the same structure, and that the reader's side of it won."""
    ours = fit_of(board, reviewer.structures)
    for game in advice.precedents if ours else ():
        there = chess.Board(game.fen)
        fit = fit_of(there.mirror() if game.reversed else there, reviewer.structures)
        is_won = outcome_of(game, board.turn) > 0 and len(game.continuation) >= PLAYED_ON
        if ours and fit and fit.ours is ours.ours and is_won:
            return Model(game, "this structure", "")
    return None
