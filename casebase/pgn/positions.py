"""Reads a position in any of the forms that players paste: FEN, EPD, a link, moves, or PGN."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

import chess

from tabiya.casebase.game import Game
from tabiya.casebase.pgn.read import MAX_GAME_BYTES, NOT_PGN, Skipped, read_pieces
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError, quoted
from tabiya.common.fen import read_fen, require_legal
from tabiya.common.textfiles import DamagedFileError, text_pieces

if TYPE_CHECKING:
    from tabiya.casebase.online.sources import OnlineSource

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad\x1a"))
_DASHES = str.maketrans("–—−‑", "----")
_QUOTES = "\"'`“”„‘’«»<>"

_LABEL = re.compile(r"(?:position\s+)?(?:(?:fen|epd)\b\s*[:=]?\s*)?", re.IGNORECASE)
_LONE_FEN_TAG = re.compile(
    r'(?:\[SetUp "1"\]\s*)?\[FEN\s+"([^"]*)"\]|\[fen\](.*)\[/fen\]', re.IGNORECASE
)
_START = re.compile(r"start(?:pos)?(?:\s+|$)", re.IGNORECASE)
_PLACEMENT = re.compile(r"(?!1/2-)[^\s/\[{]*/[^\s/]*/")
_LINK = re.compile(r"https?://|(?:www\.)?(?:lichess\.org|chess\.com)/", re.IGNORECASE)
_ACCOUNT = re.compile(r"(?:lichess|chess\.?com):.*", re.IGNORECASE)
_DIAGRAM = re.compile(r"((?:\s*+\[.*\])++)(?:\s*+\{[^}]*\})*+\s*(?:\*|1-0|0-1|1/2-1/2)")
_OPERATION = re.compile(r'\s*([A-Za-z][A-Za-z0-9_]+)((?:\s(?:"[^"]*"|[^;"])*)?)(?:;|$)')
_MOVE_NUMBER = re.compile(r"(\d{1,4})\s*\.?\s*(w|white|b|black|\.\.+|…)?", re.IGNORECASE)


@dataclass(frozen=True)
class Position:
    """A legal position, with the moves that led to it if they are known."""

    board: chess.Board
    notices: tuple[str, ...] = ()
    #: The whole game, if the position was taken from PGN or a list of moves.
    game: Game | None = None


@dataclass(frozen=True)
class WhichMove:
    """Where to look in PGN: which game, and before which move. None is the first, and the end."""

    game: int | None = None
    move: str | None = None


ANYWHERE = WhichMove()
_MOST_OPERANDS = 8


def read_position(given: str | chess.Board, place: WhichMove = ANYWHERE) -> Position:
    """Fetches a game if the text names one on Lichess or Chess.com, but never reads a file.

    Raises `InputError`, which names the cause.
    """
    if isinstance(given, chess.Board):
        require_legal(given)
        return Position(given.copy())
    if not isinstance(given, str):
        raise InputError(f"a position is text or a chess.Board, not {type(given).__name__}")
    if len(given) > MAX_GAME_BYTES:
        raise InputError(f"the position's text is over {MAX_GAME_BYTES // 10**6} MB long")
    if source := source_on_a_site(given):
        return fetch_position(source, place, patient=False)
    return _read(given.replace("\r\n", "\n").replace("\r", "\n"), iter(()), place)


def read_position_file(
    stream: BinaryIO, place: WhichMove = ANYWHERE, decoder: Decoder | None = None
) -> Position:
    """The same for a file, which may be compressed and hold any number of games."""
    try:
        pieces = chain.from_iterable(
            pieces for _, pieces in text_pieces(stream, MAX_GAME_BYTES, decoder)
        )
        return _read(next(pieces, ""), pieces, place)
    except DamagedFileError as error:
        raise InputError(str(error)) from error


def source_in(text: str) -> "OnlineSource | None":
    """What must be fetched, if the text is an account or a link that holds no position.

    Raises `InputError` if it can lead to no game.
    """
    bare = _unwrapped(text)
    if not (_LINK.match(bare) or _ACCOUNT.fullmatch(bare)):
        return None
    from tabiya.casebase.online.sources import online_source
    from tabiya.casebase.pgn.links import read_link

    line = bare.split("\n")[0]
    return None if read_link(line) else online_source(line)


def source_on_a_site(text: str) -> "OnlineSource | None":
    """The same, where only Lichess and Chess.com may be asked."""
    if (source := source_in(text)) is None:
        return None
    from tabiya.casebase.online.sources import WebFile

    if isinstance(source, WebFile):
        raise InputError(
            "this link holds no position, and only Lichess games, studies and players and "
            "Chess.com players are fetched here: download the file, and open that"
        )
    return source


def fetch_position(
    source: "OnlineSource", place: WhichMove, decoder: Decoder | None = None, *, patient: bool
) -> Position:
    """An account's games are counted from its latest. Raises `InputError`."""
    from tabiya.casebase.online.sources import MOST_GAMES, LichessGame, LichessStudy, SiteAccount
    from tabiya.casebase.pgn.files import open_games

    if isinstance(source, SiteAccount):
        source = source._replace(latest=min(max(place.game or 1, 1), MOST_GAMES))
    with open_games(source, patient=patient) as stream:
        position = read_position_file(stream, place, decoder)
    if isinstance(source, SiteAccount) and place.game is None:
        notice = f"Took the latest game of {source}; --game 2 is the one before it."
        return replace(position, notices=(notice, *position.notices))
    if isinstance(source, LichessGame | LichessStudy) and place.move is None:
        return _at_ply(position, source.ply)
    return position


def _read(text: str, more: Iterator[str], place: WhichMove) -> Position:
    bare = _unwrapped(text)
    if not bare:
        raise InputError("the position is empty: give a FEN, a link, a list of moves or a PGN file")
    if _LINK.match(bare):
        from tabiya.casebase.pgn.links import read_link

        link = read_link(bare.split("\n")[0])
        if link is None:
            raise InputError("this link holds no position: give it in place of the file")
        position = _read_bare(link.text, link.text, more, place)
        return position if place.move is not None else _at_ply(position, link.ply)
    return _read_bare(bare, text, more, place)


def _read_bare(bare: str, text: str, more: Iterator[str], place: WhichMove) -> Position:
    if start := _START.match(bare):
        bare = f"{chess.STARTING_FEN} {bare[start.end() :]}"
    if _PLACEMENT.match(bare):
        return _from_fen(bare, place)
    if re.search(r"[\[{;]", bare) or len(text) >= MAX_GAME_BYTES:
        return _from_games(text, place, more)
    return _from_games(bare.replace(",", " "), place)


def _unwrapped(text: str) -> str:
    """Without the quotes, labels and invisible characters that come along with a paste."""
    text = text.translate(_INVISIBLE).strip()
    if tag := _LONE_FEN_TAG.fullmatch(text):
        return (tag[1] or tag[2] or "").strip()
    for _ in ("outside the label", "inside it"):
        if text[:1] in _QUOTES:
            text = text.rstrip(",").strip(_QUOTES).strip()
        text = _LABEL.sub("", text, count=1)
    return text


def _at_ply(position: Position, ply: int | None) -> Position:
    """A link counts plies from the game's move 1. With a lone FEN, it has nothing to count in."""
    game = position.game
    if ply is None or game is None:
        return position
    first = game.board(0).ply()
    if not first <= ply <= first + game.plies:
        notice = f"The link has no ply {ply}, so its last position was taken."
        return Position(position.board, (notice,), game)
    return Position(game.board(ply - first), game=game)


def _from_fen(text: str, place: WhichMove) -> Position:
    if any(_PLACEMENT.match(line.strip()) for line in text.split("\n")[1:]):
        raise InputError("there is more than one position here: use --batch for a list")
    # A FEN that lost its spaces to an address or its last dash to a semicolon is still a FEN.
    spaced = (
        text.translate(_DASHES).replace("_", " ") if " " not in text else text.translate(_DASHES)
    )
    board, notices, rest = read_fen(spaced.replace(";", " ; ").split())
    tail = " ".join(rest).lstrip("; ")
    if tail == "moves":
        tail = ""
    if tail.startswith("moves ") or re.match(
        r"\d+\.|[KQRBN]?[a-h1-8x]{1,3}[a-h1-8]?[1-8]\b|O-O", tail
    ):
        played = _from_games(f'[FEN "{board.fen()}"]\n{tail.removeprefix("moves ")}', place)
        return Position(played.board, (*notices, *played.notices))
    if place != ANYWHERE:
        raise InputError(
            "--move and --game choose a position in a game, but this is a single position"
        )
    notices += _apply_operations(board, tail)
    return Position(board, tuple(notices))


def _apply_operations(board: chess.Board, operations: str) -> list[str]:
    """EPD's counters are taken over, and its moves are checked; the rest is not for us."""
    notices = []
    at = 0
    while at < len(operations):
        operation = _OPERATION.match(operations, at)
        if operation is None:
            raise InputError(
                f"the FEN goes on with {quoted(operations[at:].strip())}, which is no part of a FEN"
            )
        at = operation.end()
        code, operands = operation[1], operation[2].split()
        if code in ("hmvc", "fmvn") and re.fullmatch(r"[0-9]{1,4}", "".join(operands)):
            count = int("".join(operands))
            if code == "hmvc":
                board.halfmove_clock = count
            else:
                board.fullmove_number = max(count, 1)
        elif code in ("bm", "am"):
            notices += [
                f"Ignored the EPD's {code} {quoted(san)}: it is not a legal move here."
                for san in operands[:_MOST_OPERANDS]
                if not _is_legal(board, san)
            ]
        elif code.islower() and code.isalpha() and not operation[0].endswith(";"):
            notices.append(f"Ignored the text after the FEN: {quoted(operation[0].strip())}.")
    return notices


def _is_legal(board: chess.Board, san: str) -> bool:
    try:
        return bool(board.parse_san(san.rstrip("!?,")))
    except ValueError:
        return False


def _from_games(text: str, place: WhichMove, more: Iterable[str] = ()) -> Position:
    entries = chain.from_iterable(read_pieces(chain([text], more), ""))
    wanted = 1 if place.game is None else place.game
    if wanted < 1:
        raise InputError(f"games are counted from 1, so there is no game {wanted}")
    count = 0
    for count, entry in enumerate(entries, 1):
        if count < wanted:
            continue
        if isinstance(entry, Game):
            position = in_game(entry, place.move)
        elif fen := _diagram_at(text, entry.line):
            position = _from_fen(fen, WhichMove(move=place.move))
        else:
            raise InputError(_complaint(entry))
        if place.game is None and next(entries, None):
            notice = "Took the first game; --game chooses another."
            return replace(position, notices=(notice, *position.notices))
        return position
    raise InputError(f"there is no game {wanted}: the text has {count or 'none'}")


def _diagram_at(text: str, line: int) -> str | None:
    """The FEN of a game that has no moves, as a study's chapter may be."""
    diagram = _DIAGRAM.match("".join(text.split("\n", line - 1)[line - 1 :]))
    tags = dict(re.findall(r'\[(\w+) "(.*)"\]', diagram[1])) if diagram else {}
    is_standard = tags.get("Variant", "Standard").lower() in ("standard", "from position")
    return tags.get("FEN") if is_standard else None


def _complaint(skipped: Skipped) -> str:
    if skipped.reason == NOT_PGN:
        return "this is not a position: give a FEN, an analysis link, a list of moves or a PGN file"
    return (
        skipped.reason
        if skipped.line == 1
        else f"the game at line {skipped.line}: {skipped.reason}"
    )


def in_game(game: Game, move: str | None) -> Position:
    """Before the move with this number, or at the end. Raises `InputError`."""
    if move is None:
        is_record = game.tags.keys() - {"FEN"}
        hint = ("Took the game's last position; --move chooses another.",) if is_record else ()
        return Position(game.board(game.plies), hint, game)
    number = _MOVE_NUMBER.fullmatch(move.strip())
    if number is None:
        raise InputError(
            f"{quoted(move)} is not a move number: give 14 for White's turn or 14b for Black's"
        )
    start = game.board(0)
    black = (number[2] or "w")[0].lower() != "w"
    ply = 2 * (int(number[1]) - 1) + black - start.ply()
    if not 0 <= ply <= game.plies:
        first, last = (_turn_name(start.ply() + plies) for plies in (0, game.plies))
        raise InputError(f"the game has no move {move}: its positions run from {first} to {last}")
    return Position(game.board(ply), game=game)


def _turn_name(ply: int) -> str:
    return f"{ply // 2 + 1}{'b' if ply % 2 else ''}"
