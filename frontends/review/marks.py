"""The arrows and rings of a review, which the PGN and the page draw alike."""

import chess

from tabiya.advisor.review.plans_offered import works
from tabiya.advisor.review.result import Chapter, Example, Moment, Review
from tabiya.frontends.svg import PLAN_COLOURS, Arrow, Colour, route_arrows


def plans_of(chapter: Chapter) -> list[Arrow]:
    """Each side's first."""
    return [
        arrow
        for colour in chess.COLORS
        for plan in chapter.plans.of(colour)[:1]
        for arrow in route_arrows(plan.route, PLAN_COLOURS[colour], hollow=not works(plan))
    ]


def choice_at(review: Review, moment: Moment) -> list[Arrow]:
    """On the position before the move: what was played, and what was there to play."""
    board = chess.Board(moment.fen)
    played = _arrow(board, review.moves[moment.plies[0]], "yellow")
    if moment.kind == "good move":
        return [played._replace(colour="green")]
    if moment.plan and moment.kind == "drifting":
        return [played, *route_arrows(moment.plan.route, "green")]
    targets = [] if moment.refutation else _rings(moment, "green")
    return [played, _arrow(board, moment.better[0], "green"), *targets]


def punishment_of(review: Review, moment: Moment) -> list[Arrow]:
    """On the position after the move."""
    if not moment.refutation:
        return []
    board = chess.Board(moment.fen)
    board.push_san(review.moves[moment.plies[0]])
    return [_arrow(board, moment.refutation[0], "red"), *_rings(moment, "red")]


def choice_in(example: Example) -> list[Arrow]:
    board = chess.Board(example.fen)
    played = _arrow(board, example.played.rpartition(".")[2], "yellow")
    if example.plan:
        return [played, *route_arrows(example.plan.route, "green")]
    return [played, _arrow(board, example.better[0], "green")]


def _arrow(board: chess.Board, san: str, colour: Colour) -> Arrow:
    move = board.parse_san(san)
    return Arrow(move.from_square, move.to_square, colour)


def _rings(moment: Moment, colour: Colour) -> list[Arrow]:
    """Round the men that a tactic is aimed at. A long combination has too many."""
    squares = () if moment.theme == "combination" else map(chess.parse_square, moment.squares)
    return [Arrow(square, square, colour) for square in squares]
