"""Picks the game to learn a lesson from, among the precedents of an answer."""

from collections.abc import Iterator, Sequence

import chess

from tabiya.advisor.advice import Advice, Plan, Precedent
from tabiya.advisor.review.first_pass import Turn
from tabiya.advisor.review.plans_offered import in_words
from tabiya.advisor.review.result import Model
from tabiya.common.geometry import seen_by
from tabiya.common.hops import Hop
from tabiya.common.notation import numbered

#: A game is a model for a move if the master made it within this many plies.
SOON = 5

#: Two games are one if they share a position and this many plies after it, or all that are left.
SAME_PLIES = 16


def model_of_plan(
    advice: Advice, plan: Plan, colour: chess.Color, turns: Sequence[Turn]
) -> Model | None:
    """Its curated case, or of its model games the first with the best result for its side."""
    games = {game.id: game for game in _others(advice, turns)}
    shows = f"the plan {in_words(plan)}"
    if plan.curated and plan.precedents[0] in games:
        return Model(games[plan.precedents[0]], shows, "")
    models = [Model(games[each.id], shows, each.moves) for each in plan.models if each.id in games]
    return max(models, key=lambda model: outcome_of(model.game, colour), default=None)


def model_of_move(
    advice: Advice, here: chess.Board, move: chess.Move, turns: Sequence[Turn]
) -> Model | None:
    """Of the near games in which the same man soon made it, the first with the best result."""
    hop, models = Hop.of(here, move), []
    for game in _others(advice, turns):
        board = chess.Board(game.fen)
        start = board.copy()
        source, target = (seen_by(not game.reversed, s) for s in (hop.source, hop.target))
        for ply, san in enumerate(game.continuation[:SOON]):
            made = Hop.of(board, board.parse_san(san))
            if made[:4] == (hop.colour != game.reversed, hop.piece, source, target):
                moves = numbered(start, game.continuation[: ply + 1])
                models.append(Model(game, f"the move {here.san(move).rstrip('+#')}", moves))
            board.push(made.move)
    return max(models, key=lambda model: outcome_of(model.game, hop.colour), default=None)


def is_the_game(precedent: Precedent, turns: Sequence[Turn]) -> bool:
    """Whether a precedent is the game under review."""
    following = precedent.continuation[:SAME_PLIES]
    placement = precedent.fen.partition(" ")[0]
    return not precedent.curated and any(
        tuple(later.san for later in turns[turn.ply : turn.ply + SAME_PLIES]) == following
        and turn.board.board_fen() == placement
        for turn in turns
        if following[:1] == (turn.san,)
    )


def _others(advice: Advice, turns: Sequence[Turn]) -> Iterator[Precedent]:
    return (game for game in advice.precedents if not is_the_game(game, turns))


def outcome_of(game: Precedent, colour: chess.Color) -> int:
    """1, 0 or -1, for the side whose part `colour` has here."""
    whites = {"1-0": 1, "0-1": -1}.get(game.result, 0)
    return whites if colour != game.reversed else -whites
