"""Recognises the text that names games online. Nothing is fetched here."""

import re
from typing import NamedTuple

from tabiya.common.errors import InputError, quoted

LICHESS, CHESSCOM = "lichess", "chesscom"

DEFAULT_GAMES, MOST_GAMES = 200, 1_000_000

_ACCOUNT = re.compile(r"(lichess|chess\.?com):\s*(.*?)(?::([^:]*))?", re.I)
_USER_NAME = re.compile(r"[A-Za-z0-9_-]{1,50}")

#: An address that went through a `Path` has lost one of its two slashes.
_ADDRESS = re.compile(r"(?:(https?):/+|(?=(?:www\.)?(?:lichess\.org|chess\.com)/))(.*)", re.I)
_SITES_PAGE = re.compile(r"(?:www\.|m\.)?(lichess\.org|chess\.com)(?=$|[/?#])([^?#]*)", re.I)

_ID = "([A-Za-z0-9]{8})"
#: Lichess's own pages whose names look like a game's id.
_NO_GAME = "(?!(?:analysis|training|practice|streamer|features|insights|timeline)(?:/|$))"
#: Each player's own link to a game has four more letters.
_GAME = re.compile(
    rf"/(?:game/export/|embed/(?:game/)?)?{_NO_GAME}{_ID}(?:[\w-]{{4}}|\.pgn)?(?:/white|/black)?"
)
_STUDY = re.compile(rf"/(?:api/)?study/(?:embed/)?{_ID}(?:/{_ID})?(?:\.pgn)?")
_PROFILE = re.compile(r"/(?:@|member|games/archive)/([^/]+)(?:/.*)?")


class SiteAccount(NamedTuple):
    site: str
    name: str
    #: How many of the latest games, if the user said.
    latest: int | None = None

    def __str__(self) -> str:
        return f"{self.site}:{self.name}"


class LichessGame(NamedTuple):
    id: str
    #: The position that the link shows, if it says.
    ply: int | None = None

    def __str__(self) -> str:
        return f"lichess.org/{self.id}"


class LichessStudy(NamedTuple):
    id: str
    chapter: str | None = None
    ply: int | None = None

    def __str__(self) -> str:
        return "/".join(filter(None, ("lichess.org/study", self.id, self.chapter)))


class WebFile(NamedTuple):
    address: str

    def __str__(self) -> str:
        """Without the password or the query, either of which may be a secret."""
        return re.sub(r"(?<=://)[^/]*@|[?#].*", "", self.address)


OnlineSource = SiteAccount | LichessGame | LichessStudy | WebFile


def online_source(text: str) -> OnlineSource | None:
    """None if the text is no account and no address.

    Raises `InputError` if it is one, but cannot lead to games.
    """
    text = text.strip()
    if account := _ACCOUNT.fullmatch(text):
        return _account(*account.groups())
    if not (address := _ADDRESS.fullmatch(text)):
        return None
    scheme, rest = (address[1] or "https").lower(), address[2]
    if page := _SITES_PAGE.match(rest):
        fragment = re.search(r"#([0-9]{1,4})$", rest)
        site, path = page[1].lower(), page[2].rstrip("/")
        if profile := _PROFILE.fullmatch(path):
            return _account(site.removesuffix(".org"), profile[1], None)
        if site == "chess.com":
            raise InputError(
                "Chess.com gives no game by its link: name one of its players as chesscom:NAME, "
                "or download the game's PGN"
            )
        ply = int(fragment[1]) if fragment else None
        if study := _STUDY.fullmatch(path):
            return LichessStudy(study[1], study[2], ply if study[2] else None)
        if game := _GAME.fullmatch(path):
            return LichessGame(game[1], ply)
        if not path.startswith("/api/"):
            raise InputError("this Lichess link is not that of a game, a study or a player")
    return WebFile(f"{scheme}://{rest}")


def _account(site: str, name: str, count: str | None) -> SiteAccount:
    site, name = site.lower().replace(".", ""), name.removeprefix("@")
    if not _USER_NAME.fullmatch(name):
        raise InputError(
            f"{site}: needs a user name of letters, digits, - and _"
            + (f", not {quoted(name)}" if name else f", as in {site}:anna2012")
        )
    if count is None:
        return SiteAccount(site, name)
    if count.lower() == "all":
        return SiteAccount(site, name, MOST_GAMES)
    if not (re.fullmatch("[0-9]{1,7}", count) and 1 <= int(count) <= MOST_GAMES):
        raise InputError(
            f'after {site}:{name}: comes "all" or a number of games from 1 to {MOST_GAMES:,}, '
            f"not {quoted(count)}"
        )
    return SiteAccount(site, name, int(count))
