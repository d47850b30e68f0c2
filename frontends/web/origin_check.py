"""Keeps other sites out. Any page in the user's browser can send a request to a loopback address,
and by pointing its own name at that address it could read the answer too."""

import re

from flask import Response, request
from werkzeug.exceptions import Forbidden

#: Any port, so that a tunnel works.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::[0-9]{1,5})?", re.IGNORECASE)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def refuse_strangers() -> None:
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        raise Forbidden("Tabiya answers only as 127.0.0.1 or localhost")
    own = f"http://{host.lower()}"
    is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
    is_foreign |= not request.headers.get("Referer", f"{own}/").startswith(f"{own}/")
    if request.headers.get("Origin", own) != own or (is_foreign and not _follows_a_link()):
        raise Forbidden("Tabiya takes no requests from other sites' pages")


def with_protection(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _follows_a_link() -> bool:
    """A position's link may stand in a mail or a lesson, which learns nothing by opening it."""
    return (
        request.method == "GET"
        and request.path == "/"
        and request.headers.get("Sec-Fetch-Dest") == "document"
    )
