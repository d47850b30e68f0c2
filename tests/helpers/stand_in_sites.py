"""Lichess, Chess.com and a web server in one, on loopback, as the sites' documentation has them."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from support import MINORITY_ATTACK

PGN, JSON, HTML = "application/x-chess-pgn", "application/json", "text/html"
TOKEN = "lip_s3cretT0ken"
NOT_FOUND = 404, HTML, b"<!DOCTYPE html><title>Page not found</title>"

#: 1 January 2024, and the time between two games: about sixty a month.
START, STEP = 1704067200, 43200


@dataclass
class Played:
    number: int
    white: str = "Anna"
    black: str = ""
    speed: str = "blitz"
    rules: str = "chess"
    is_running: bool = False
    time: int = 0

    def __post_init__(self):
        self.time = self.time or START + STEP * self.number
        self.black = self.black or f"rival{self.number}"
        self.id = f"g{self.number:07}"

    def pgn(self, site="lichess"):
        when, result = datetime.fromtimestamp(self.time, UTC), "*" if self.is_running else "1-0"
        tags = {
            "Event": f"Rated {self.speed.title()} game",
            "Site": f"https://lichess.org/{self.id}",
            "Date": f"{when:%Y.%m.%d}",
            "White": self.white,
            "Black": self.black,
            "Result": result,
            "UTCDate": f"{when:%Y.%m.%d}",
            "UTCTime": f"{when:%H:%M:%S}",
            "TimeControl": {"blitz": "180+2", "rapid": "900+10"}[self.speed],
            "Termination": "Unterminated" if self.is_running else "Normal",
        }
        if site != "lichess":
            tags |= {"Event": "Live Chess", "Site": "Chess.com", "Link": self.url}
        head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
        return f"{head}\n{MINORITY_ATTACK} {result}\n\n\n"

    @property
    def url(self):
        return f"https://www.chess.com/game/live/{self.number + 1000}"


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict


@dataclass
class Sites:
    address: str = ""
    games: list = field(default_factory=list)
    #: Each study's chapters by their ids, and each file's bytes by its path.
    studies: dict = field(default_factory=dict)
    private: set = field(default_factory=set)
    files: dict = field(default_factory=dict)
    #: What befalls the next requests: None, a status with its headers, or ("cut" or "stall", the
    #: share of the answer that is sent first).
    mishaps: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    games_sent: int = 0
    ended: threading.Event = field(default_factory=threading.Event)

    def answer(self, request, body):
        path, headers = request.path, request.headers
        if path in self.files:
            return 200, "application/octet-stream", self.files[path]
        if path.startswith("/pub/"):
            return self._chesscom(path, headers)
        if "Tabiya" not in headers.get("User-Agent", ""):
            return NOT_FOUND
        if headers.get("Authorization") not in (None, f"Bearer {TOKEN}"):
            return 401, JSON, b'{"error": "No such token"}'
        if user := re.fullmatch("/api/games/user/(.+)", path):
            return self._lichess_games(user[1], request.query)
        if study := re.fullmatch(r"/api/study/(\w{8})(?:/(\w{8}))?\.pgn", path):
            if study[1] in self.private and "Authorization" not in headers:
                return 403, JSON, b'{"error": "This study is private"}'
            chapters = self.studies.get(study[1], {})
            texts = [text for name, text in chapters.items() if study[2] in (None, name)]
            return (200, PGN, "\n\n\n".join(texts).encode()) if texts else NOT_FOUND
        ids = body.decode().split(",") if body else [path.removeprefix("/game/export/")]
        found = [game for game in self.games if game.id in ids]
        return self._pgn(found) if found or body else NOT_FOUND

    def _of(self, name):
        return [g for g in self.games if name.lower() in (g.white.lower(), g.black.lower())]

    def _pgn(self, games):
        self.games_sent += len(games)
        return 200, PGN, "".join(game.pgn() for game in games).encode()

    def _lichess_games(self, name, query):
        if not self._of(name):
            return NOT_FOUND
        since, until = int(query.get("since", 1356998400070)), int(query.get("until", 2**62))
        if min(since, until) < 1356998400070:
            return 400, JSON, b"{}"
        games = [
            game
            for game in sorted(self._of(name), key=lambda game: -game.time)
            if since <= 1000 * game.time + 500 <= until
            and (game.speed if game.rules == "chess" else game.rules) in query["perfType"]
            and (not game.is_running or query.get("ongoing") == "true")
        ]
        return self._pgn(games[: int(query.get("max", len(games)))])

    def _chesscom(self, path, headers):
        if "contact" not in headers.get("User-Agent", ""):
            return 403, HTML, b"<html>Forbidden</html>"
        name, month = re.fullmatch("/pub/player/(.+)/games/(archives|.{7})", path).groups()
        months = {}
        for game in sorted(self._of(name) if name.islower() else [], key=lambda game: game.time):
            months.setdefault(f"{datetime.fromtimestamp(game.time, UTC):%Y/%m}", []).append(game)
        if not months:
            return 404, JSON, b'{"code": 0, "message": "User not found."}'
        listed = [f"{self.address}/pub/player/{name}/games/{each}" for each in months]
        games = [
            {"url": g.url, "end_time": g.time, "time_class": g.speed, "rules": g.rules}
            | ({"pgn": g.pgn("chesscom")} if g.rules == "chess" else {})
            for g in months.get(month, [])
        ]
        body = {"archives": listed} if month == "archives" else {"games": games}
        return 200, JSON, json.dumps(body).encode()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sites, address = self.server.sites, urlsplit(self.path)
        request = Request(address.path, dict(parse_qsl(address.query)), dict(self.headers))
        sites.requests.append(request)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        mishap, detail = (sites.mishaps.pop(0) if sites.mishaps else None) or (None, 1)
        if isinstance(mishap, int):
            status, headers, body = mishap, {"Content-Length": 0} | detail, b""
        else:
            status, kind, body = sites.answer(request, sent)
            headers = {"Content-Type": kind, "Content-Length": len(body)}
            body = body[: int(len(body) * detail)]
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        if mishap == "stall":
            sites.ended.wait(60)
        self.close_connection = mishap is not None

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def running_sites():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.sites = Sites(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.sites
        finally:
            server.sites.ended.set()
            server.shutdown()
