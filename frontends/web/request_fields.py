"""Reads a request's JSON or its file, and says which field is wrong."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import orjson
from flask import request
from werkzeug.exceptions import UnsupportedMediaType

from tabiya.advisor.defaults import DEFAULT_TIME
from tabiya.common.errors import InputError, quoted
from tabiya.frontends.web.limits import MAX_FILE_BYTES, MAX_SECONDS
from tabiya.frontends.web.positions import text_of_file

#: No form can send this type.
_FILE_TYPE = "application/octet-stream"


class Kind(NamedTuple):
    name: str
    fits: Callable[[Any], bool]


TEXT = Kind("text", lambda value: isinstance(value, str) and "\0" not in value)
FLAG = Kind("true or false", lambda value: isinstance(value, bool))
SIDE = Kind("white or black", lambda value: value in ("white", "black"))
NUMBER = Kind("a number", lambda value: type(value) in (int, float))
COUNT = Kind(
    "a whole number from 0 to 999999", lambda value: type(value) is int and 0 <= value < 10**6
)
TEXTS = Kind(
    "a list of texts", lambda value: isinstance(value, list) and all(map(TEXT.fits, value))
)
NUMBERS = Kind(
    "an object of numbers",
    lambda value: isinstance(value, dict) and all(map(NUMBER.fits, value.values())),
)

POSITION = {"position": TEXT}


def read_body(required: Mapping[str, Kind], optional: Mapping[str, Kind]) -> dict[str, Any]:
    """A field that is null is left out. Raises `InputError`."""
    # No form can send this type, and no other site's script may without leave.
    if request.mimetype != "application/json":
        raise UnsupportedMediaType("send the request as application/json")
    try:
        body = orjson.loads(request.get_data().removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise InputError(f"the request is not JSON: {error}") from None
    if not isinstance(body, dict):
        raise InputError("the request must be a JSON object")
    kinds = {**required, **optional}
    for name, value in body.items():
        if name not in kinds:
            raise InputError(f"{quoted(name)} is not a field. Choose from: {', '.join(kinds)}")
        if kinds[name] is COUNT and isinstance(value, float) and value.is_integer():
            value = body[name] = int(value)
        if value is not None and not kinds[name].fits(value):
            raise InputError(f"{name} must be {kinds[name].name}")
    if missing := [name for name in required if body.get(name) is None]:
        raise InputError(f"the request has no {missing[0]}")
    return {name: value for name, value in body.items() if value is not None}


def read_file() -> dict[str, Any] | None:
    """As the fields `position` and `game`, if the request is a file. Raises `InputError`."""
    if request.mimetype != _FILE_TYPE:
        return None
    request.max_content_length = MAX_FILE_BYTES
    body: dict[str, Any] = {"position": text_of_file(request.get_data())}
    if (number := request.args.get("game")) is None:
        return body
    if not re.fullmatch("[0-9]{1,6}", number):
        raise InputError(f"game must be {COUNT.name}")
    return body | {"game": int(number)}


def seconds_in(body: Mapping[str, Any]) -> float:
    """Raises `InputError`."""
    seconds: float = body.get("time", DEFAULT_TIME)
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"the time must be above 0 and at most {MAX_SECONDS} seconds")
    return seconds


def departure() -> Callable[[], bool]:
    """Tells, in any thread, whether whoever sent this request has stopped waiting for it."""
    has_left: Callable[[], bool] = request.environ.get("waitress.client_disconnected", bool)
    return has_left
