"""The routes that only the page uses. They are not public."""

from collections.abc import Sequence
from contextlib import suppress

import chess
from flask import Blueprint, Response

from tabiya.advisor.lessons.marking import marking_of
from tabiya.advisor.lessons.solver import Solver
from tabiya.advisor.play.levels import level_called
from tabiya.casebase.game import UNKNOWN_RESULT
from tabiya.casebase.pgn.positions import read_position, source_on_a_site
from tabiya.common.errors import InputError
from tabiya.common.hops import Hop, spelled
from tabiya.common.typed_moves import read_move
from tabiya.common.typed_plans import read_idea
from tabiya.frontends.cases.views import game_line
from tabiya.frontends.web.cases import case_view
from tabiya.frontends.web.coaching import lesson_on
from tabiya.frontends.web.games import game_frames
from tabiya.frontends.web.kept_files import KeptFiles
from tabiya.frontends.web.long_work import with_progress
from tabiya.frontends.web.pool import AdvisorPool
from tabiya.frontends.web.positions import open_text
from tabiya.frontends.web.replies import PLAN, intention_in, reply_to
from tabiya.frontends.web.request_fields import (
    COUNT,
    FLAG,
    NUMBER,
    POSITION,
    TEXT,
    departure,
    read_body,
    read_file,
    seconds_in,
)
from tabiya.frontends.web.views.drawing import Data
from tabiya.frontends.web.views.lesson import lesson_view
from tabiya.frontends.web.views.tasks import marking_view

#: Games are named by their text, or by the key under which that is `kept`.
_GAMES = POSITION | {"kept": TEXT, "game": COUNT}

#: A pupil is waiting, so an answer is marked in this share of the time that a solution gets.
_MARKING = 0.5


def page_routes(pool: AdvisorPool) -> Blueprint:
    routes = Blueprint("page", __name__, url_prefix="/page")
    case_base, files = pool.case_base, KeptFiles()

    def text_in(body: Data) -> str:
        return files.text_of(body["kept"]) if "kept" in body else body.get("position", "")

    @routes.post("/game")
    def open_game() -> Data:
        """As the public route, with the `source` of its menu and the `case` that was named."""
        body = read_file() or read_body({}, _GAMES)
        opened = open_text(case_base, text := text_in(body), body.get("game"))
        view, game, source = game_frames(opened), opened.origin.game, None
        if opened.entries[1:]:
            source = {"position": text} if source_on_a_site(text) else {"kept": files.keep(text)}
        entry = case_base.curation.subject(opened.origin.id).entry if opened.origin.id else None
        return view | {
            # A case may be removed while its game is on the board.
            "id": str(opened.origin.game_id) if opened.origin.id and game else None,
            "players": view["title"] and game and game_line(game._replace(result=UNKNOWN_RESULT)),
            "source": source,
            "case": case_view(entry) if entry and entry.kind == "case" else None,
        }

    @routes.post("/idea")
    def idea() -> Data:
        """Its `text` as a player writes it, and that of the idea less its last step."""
        body = read_body(POSITION | {"idea": TEXT}, {})
        board = read_position(body["position"]).board
        hops = read_idea(board, body["idea"])
        route = [hop.move.uci() for hop in hops]
        return {"text": _text(board, hops), "route": route, "shorter": _text(board, hops[:-1])}

    @routes.post("/lesson")
    def lesson() -> Response:
        body = read_body({"subject": TEXT, "name": TEXT}, _GAMES | {"time": NUMBER})
        text, seconds = text_in(body), seconds_in(body)
        games = open_text(case_base, text, body.get("game")).entries if text else ()
        return with_progress(
            lambda progress: lesson_view(
                lesson_on(pool, body["subject"], body["name"], games, seconds, progress)
            )
        )

    @routes.post("/marking")
    def marking() -> Data:
        fields = {"move": TEXT, "solution": TEXT, "is_plan": FLAG}
        body = read_body(POSITION | fields, {"time": NUMBER})
        board, seconds = read_position(body["position"]).board, _MARKING * seconds_in(body)
        move, solution = (read_move(board, body[name]) for name in ("move", "solution"))
        with pool.turn_to_search(departure()):
            found = marking_of(Solver(seconds), board, move, solution, body["is_plan"])
        return marking_view(board, found)

    @routes.post("/reply")
    def reply() -> Data:
        body = read_body(POSITION | {"level": TEXT, "seed": COUNT}, PLAN | {"time": NUMBER})
        board, level = read_position(body["position"]).board, level_called(body["level"])
        seconds, intention = seconds_in(body), intention_in(board, body)
        with pool.turn_to_play(departure()) as thinker:
            thinker.player.level, thinker.player.seed = level, body["seed"]
            return reply_to(thinker, board, seconds, intention)

    return routes


def _text(board: chess.Board, hops: Sequence[Hop]) -> str:
    """In squares, where the usual words would be read as other moves."""
    with suppress(InputError):
        if hops and read_idea(board, text := spelled(board, hops)) == tuple(hops):
            return text
    return " ".join(hop.move.uci() for hop in hops)
