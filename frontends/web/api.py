"""The public JSON routes. docs/web.md lists their fields."""

from dataclasses import asdict
from functools import partial

from flask import Blueprint, Response

from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.positions import WhichMove, read_position
from tabiya.casebase.scope import Scope
from tabiya.common.typed_moves import read_move
from tabiya.frontends.cases.json_fields import structure_data, subject_data
from tabiya.frontends.web.cases import FACTS, WHERE, add_case
from tabiya.frontends.web.coaching import review_of
from tabiya.frontends.web.games import frame_after, game_frames
from tabiya.frontends.web.long_work import RequestProgress, with_progress
from tabiya.frontends.web.pool import AdvisorPool
from tabiya.frontends.web.positions import open_text
from tabiya.frontends.web.request_fields import (
    COUNT,
    FLAG,
    NUMBER,
    NUMBERS,
    POSITION,
    SIDE,
    TEXT,
    departure,
    read_body,
    read_file,
    seconds_in,
)
from tabiya.frontends.web.views.advice import view_of
from tabiya.frontends.web.views.drawing import Data
from tabiya.frontends.web.views.review import review_view
from tabiya.fuzzy_tables.structures import structures

_SETTINGS = {
    "time": NUMBER,
    "engine": FLAG,
    "margin": COUNT,
    "weights": NUMBERS,
    "structure": TEXT,
    "metric": TEXT,
}
_SCOPE = {"collection": TEXT, "player": TEXT, "min_rating": COUNT}


def public_routes(pool: AdvisorPool) -> Blueprint:
    """The field `view` is the page's own."""
    api = Blueprint("api", __name__, url_prefix="/api")
    case_base = pool.case_base

    @api.post("/advice")
    def advice() -> Data:
        others = {"move": TEXT, "game": COUNT, "idea": TEXT, "view": FLAG}
        body = read_body(POSITION, _SETTINGS | _SCOPE | others)
        body["time"] = seconds_in(body)
        scope = Scope(**{name: body[name] for name in _SCOPE if name in body})
        settings = Settings(**{name: body[name] for name in _SETTINGS if name in body}, scope=scope)
        position = read_position(body["position"], WhichMove(body.get("game"), body.get("move")))
        answer = pool.answer(position, settings, body.get("idea"), departure())
        return answer.to_dict() | ({"view": view_of(answer)} if body.get("view") else {})

    @api.post("/review")
    def review() -> Data | Response:
        body = read_body(POSITION, {"time": NUMBER, "game": COUNT, "side": SIDE, "view": FLAG})
        seconds, opened = seconds_in(body), open_text(case_base, body["position"], body.get("game"))
        colours = [body["side"] == "white"] if "side" in body else [True, False]
        work = partial(review_of, pool, opened.whole_game(), colours, seconds)
        if body.get("view"):
            return with_progress(lambda progress: review_view(work(progress)))
        return {"game": opened.number, **asdict(work(RequestProgress(departure())))}

    @api.post("/game")
    def open_game() -> Data:
        body = read_file() or read_body(POSITION, {"game": COUNT, "reversed": FLAG})
        opened = open_text(case_base, body["position"], body.get("game"))
        return game_frames(opened, body.get("reversed", False))

    @api.post("/move")
    def move() -> Data:
        body = read_body(POSITION | {"move": TEXT}, {})
        board = read_position(body["position"]).board
        return frame_after(board, read_move(board, body["move"]))

    @api.get("/structures")
    def every_structure() -> Data:
        every = (*case_base.own_structures(), *structures())
        return {"structures": [structure_data(structure) for structure in every]}

    @api.post("/cases")
    def cases() -> tuple[Data, int]:
        entry, is_new, notices = add_case(case_base, read_body(POSITION, FACTS | WHERE))
        case = subject_data(case_base.curation.with_game(entry), case_base.own_structures())
        return {"case": case, "new": is_new, "notices": notices}, 201 if is_new else 200

    return api
