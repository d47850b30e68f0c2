"""The Flask application: the page, its pictures, the routes, and errors as JSON."""

from typing import Any

import chess
import chess.svg
from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tabiya.advisor.play.levels import LEVELS, USUAL_LEVEL
from tabiya.casebase.curated.checks import FactError
from tabiya.common.errors import InputError, TabiyaError, without_passwords
from tabiya.frontends.web.api import public_routes
from tabiya.frontends.web.cases import case_routes
from tabiya.frontends.web.limits import MAX_FILE_BYTES, MAX_REQUEST_BYTES, MAX_SECONDS
from tabiya.frontends.web.origin_check import refuse_strangers, with_protection
from tabiya.frontends.web.page_routes import page_routes
from tabiya.frontends.web.pool import AdvisorPool

_Refusal = tuple[dict[str, Any], int]


def create_app(pool: AdvisorPool) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    vars(app.json)["sort_keys"] = False
    app.before_request(refuse_strangers)
    app.after_request(with_protection)
    for routes in (public_routes(pool), page_routes(pool), case_routes(pool.case_base)):
        app.register_blueprint(routes)
    app.add_url_rule("/", view_func=_page)
    app.add_url_rule("/pieces/<any(w,b):colour><any(k,q,r,b,n,p):letter>.svg", view_func=_piece)
    app.register_error_handler(TabiyaError, _own_error)
    app.register_error_handler(HTTPException, _http_error)
    return app


def _page() -> str:
    return render_template(
        "page.html",
        max_bytes=MAX_REQUEST_BYTES,
        max_file_bytes=MAX_FILE_BYTES,
        max_seconds=MAX_SECONDS,
        levels=LEVELS,
        usual_level=USUAL_LEVEL,
    )


def _piece(colour: str, letter: str) -> Response:
    piece = chess.Piece.from_symbol(letter.upper() if colour == "w" else letter)
    headers = {
        "Cache-Control": "max-age=86400",
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    }
    return Response(chess.svg.piece(piece), mimetype="image/svg+xml", headers=headers)


def _own_error(error: TabiyaError) -> _Refusal:
    refusal = {"error": without_passwords(str(error))}
    if isinstance(error, FactError):
        refusal["field"] = "tags" if error.key == "tag" else error.key
    return refusal, 400 if isinstance(error, InputError) else 500


def _http_error(error: HTTPException) -> _Refusal:
    message = error.description
    if isinstance(error, RequestEntityTooLarge):
        message = f"the request is over {(request.max_content_length or 0) // 10**6} MB long"
    return {"error": message}, error.code or 500
