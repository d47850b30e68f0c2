"""Finds the position in the address of an analysis board. Nothing is fetched."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from tabiya.common.errors import InputError, quoted

_STANDARD = ("standard", "fromposition", "chess", "pgn")

#: Lichess puts a variant after "analysis" or "editor", and Chess.com after "variants".
_VARIANT = re.compile(r"(?:lichess\.\w+/(?:analysis|editor)|/variants)/([^/]+)", re.I)
_FEN = re.compile(r"/(?:analysis|editor)/(?:([^/]+)/)?((?:[^/]+/){7}[^/]+)/?$")
_MOVES = re.compile(r"/analysis/(?:[^/]+/)?pgn/(.+)")


class Link(NamedTuple):
    #: A FEN, or moves.
    text: str
    #: Which position of those moves is on the board, if the link says.
    ply: int | None


def read_link(link: str) -> Link | None:
    """None if it holds no position. Raises `InputError`."""
    # A mate sign may stand before the fragment.
    fragment = re.search(r"#(\d{1,6})$", link := link.strip())
    address, _, query = link.partition("#")[0].partition("?")
    path, fields = unquote(address).replace("_", " "), dict(parse_qsl(query))
    fen, moves, named = _FEN.search(path), _MOVES.search(path), _VARIANT.search(path)
    in_path = fen[1] if fen and not moves else named and named[1]
    for variant in (in_path, fields.get("variant")):
        if variant and variant.lower() not in _STANDARD:
            raise InputError(
                f"the link is to the variant {quoted(variant)}, which is not supported"
            )

    number = fragment[1] if fragment else fields.get("ply", "")
    ply = int(number) if re.fullmatch("[0-9]{1,6}", number) else None
    for name, text in fields.items():
        if name in ("fen", "pgn"):
            return Link(text.replace("_", " "), ply)
    if "moveList" in fields:
        return Link(fields["moveList"], ply)
    if text := (moves and moves[1]) or (fen and fen[2]) or "":
        return Link(text.replace("+", " "), ply)
    return None
