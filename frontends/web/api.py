"""The JSON routes. They are public, and docs/web.md lists their fields."""

import re
from typing import Any

from flask import Blueprint, request

from tabiya.advisor.defaults import DEFAULT_TIME
from tabiya.advisor.settings import Settings
from tabiya.casebase.curated.checks import doubts
from tabiya.casebase.pgn.positions import WhichMove, read_position
from tabiya.casebase.scope import Scope
from tabiya.common.errors import InputError
from tabiya.common.typed_moves import read_move
from tabiya.frontends.cases.json_fields import structure_data, subject_data
from tabiya.frontends.web.games import frame_after, game_frames
from tabiya.frontends.web.limits import MAX_SECONDS
from tabiya.frontends.web.pool import AdvisorPool
from tabiya.frontends.web.positions import open_text, text_of_file
from tabiya.frontends.web.request_fields import COUNT, FLAG, NUMBER, NUMBERS, TEXT, TEXTS, read_body
from tabiya.frontends.web.view import view_of
from tabiya.fuzzy_tables.structures import structures

Data = dict[str, Any]

#: No form can send this type either.
_FILE_TYPE = "application/octet-stream"

_NOT_IMPORTED = "Its game is not in the case base: import it to play through it from the case."

_POSITION = {"position": TEXT}
_SETTINGS = {
    "time": NUMBER,
    "engine": FLAG,
    "margin": COUNT,
    "weights": NUMBERS,
    "structure": TEXT,
    "metric": TEXT,
}
_SCOPE = {"collection": TEXT, "player": TEXT, "min_rating": COUNT}
_FACTS = {
    "title": TEXT,
    "white": TEXTS,
    "black": TEXTS,
    "note": TEXT,
    "tags": TEXTS,
    "collection": TEXT,
    "weight": NUMBER,
}


def routes(pool: AdvisorPool) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")
    case_base = pool.case_base

    @api.post("/advice")
    def advice() -> Data:
        others = {"move": TEXT, "game": COUNT, "idea": TEXT, "view": FLAG}
        body = read_body(_POSITION, _SETTINGS | _SCOPE | others)
        if not 0 < body.get("time", DEFAULT_TIME) <= MAX_SECONDS:
            raise InputError(f"the time must be above 0 and at most {MAX_SECONDS} seconds")
        scope = Scope(**{name: body[name] for name in _SCOPE if name in body})
        settings = Settings(**{name: body[name] for name in _SETTINGS if name in body}, scope=scope)
        position = read_position(body["position"], WhichMove(body.get("game"), body.get("move")))
        has_left = request.environ.get("waitress.client_disconnected", lambda: False)
        answer = pool.answer(position, settings, body.get("idea"), has_left)
        return answer.to_dict() | ({"view": view_of(answer)} if body.get("view") else {})

    @api.post("/game")
    def open_game() -> Data:
        body: Data
        if request.mimetype == _FILE_TYPE:
            body = {"position": text_of_file(request.get_data()), "game": _number_in_query("game")}
        else:
            body = read_body(_POSITION, {"game": COUNT, "reversed": FLAG})
        opened = open_text(case_base, body["position"], body.get("game"))
        return game_frames(opened, body.get("reversed", False))

    @api.post("/move")
    def move() -> Data:
        body = read_body(_POSITION | {"move": TEXT}, {})
        board = read_position(body["position"]).board
        return frame_after(board, read_move(board, body["move"]))

    @api.get("/structures")
    def every_structure() -> Data:
        every = (*case_base.own_structures(), *structures())
        return {"structures": [structure_data(structure) for structure in every]}

    @api.post("/cases")
    def add_case() -> tuple[Data, int]:
        body = read_body(_POSITION, _FACTS | {"game": COUNT, "ply": COUNT})
        opened = open_text(case_base, body["position"], body.get("game"))
        board = opened.board_at(body.get("ply", opened.ply))
        facts = {name: body[name] for name in _FACTS if name in body}
        facts["tag"] = facts.pop("tags", [])
        if "weight" in facts:
            facts["weight"] = f"{facts['weight']:.2f}"
        curation, game = case_base.curation, opened.origin.source
        entry, is_new = curation.add(curation.new_case(board, game, opened.origin.game_id, facts))
        subject = curation.with_game(entry)
        case = subject_data(subject, case_base.own_structures())
        notices = doubts(entry) + [_NOT_IMPORTED] * bool(game and not subject.game)
        return {"case": case, "new": is_new, "notices": notices}, 201 if is_new else 200

    return api


def _number_in_query(name: str) -> int | None:
    text = request.args.get(name)
    if text is not None and not re.fullmatch("[0-9]{1,6}", text):
        raise InputError(f"{name} must be {COUNT.name}")
    return None if text is None else int(text)
