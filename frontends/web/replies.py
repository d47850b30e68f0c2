"""Tabiya's move in a game on the page. The page keeps the game, and the plan between moves."""

import re

import chess

from tabiya.advisor.play.intentions import Intention
from tabiya.common.errors import InputError
from tabiya.common.rules import ending_of
from tabiya.frontends.play import phrases
from tabiya.frontends.play.thinker import Thinker, untimed
from tabiya.frontends.svg import PLAN_COLOURS, route_arrows
from tabiya.frontends.web.games import frame_after
from tabiya.frontends.web.request_fields import COUNT, TEXT, TEXTS
from tabiya.frontends.web.views.advice import reasons_for
from tabiya.frontends.web.views.drawing import Data, line_view, marks

#: The fields that a reply gives as its `plan`, and that the next request brings back.
PLAN = {"plan": TEXT, "route": TEXTS, "waited": COUNT}

_UCI = re.compile("[a-h][1-8][a-h][1-8][qrbn]?")


def intention_in(board: chess.Board, body: Data) -> Intention | None:
    """Raises `InputError`."""
    route = body.get("route", ())
    if not all(map(_UCI.fullmatch, route)):
        raise InputError("route must be a list of moves in UCI")
    return Intention.along(board, board.turn, body.get("plan", ""), route, body.get("waited", 0))


def reply_to(
    thinker: Thinker, board: chess.Board, seconds: float, intention: Intention | None
) -> Data:
    """Only the `end`, if the game is over already."""
    if ending_of(board):
        return {"end": _end(board)}
    choice = thinker.choose(board, untimed(seconds), intention)
    move, kept, after = thinker.explained(board, choice), choice.intention, board.copy()
    return {
        "position": frame_after(after, chess.Move.from_uci(move.uci)),
        "end": _end(after),
        "standing": move.line and phrases.standing(board, move.line),
        "reasons": reasons_for(board, move),
        "lines": [
            {"label": label, **(line_view(board, line) or {})}
            for label, line in phrases.labelled_lines(move.line, move.overruled)
        ],
        "following": kept
        and {
            "text": phrases.plan_followed(after, kept),
            "marks": marks(route_arrows(kept.route, PLAN_COLOURS[board.turn])),
        },
        "plan": kept and {"plan": kept.name, "route": kept.route, "waited": kept.waited},
    }


def _end(board: chess.Board) -> Data | None:
    ending = ending_of(board)
    return ending._asdict() if ending else None
