"""Where games are saved: a PGN file each, in the data folder. No other text is ever overwritten."""

import datetime
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from tabiya.casebase.pgn.files import games_in
from tabiya.casebase.pgn.read import Skipped
from tabiya.casebase.store.location import home
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError
from tabiya.common.files import replace_text
from tabiya.frontends.play.game import LiveGame
from tabiya.frontends.play.pgn import from_pgn, to_pgn


class GameFile:
    """A file that holds one game, and is written only while it holds what we put there."""

    def __init__(self, path: Path, content: str = "") -> None:
        self.path, self._content = path, content

    def is_ours(self) -> bool:
        expected = self._content.encode()
        try:
            size = self.path.stat().st_size
            is_same = size == len(expected) and self.path.read_bytes() == expected
            return self.path.is_file() and (size == 0 or is_same)
        except FileNotFoundError:
            return True
        except (OSError, ValueError):
            return False

    def check(self) -> None:
        """Raises `InputError` if it is plain that it cannot be written."""
        if not self.is_ours():
            raise InputError(f"{self.path} is in use: name a new file")
        if not self.path.parent.is_dir():
            raise InputError(f"cannot write {self.path}: there is no such folder")

    def write(self, game: LiveGame) -> str:
        """All or nothing. Returns the PGN, and raises `InputError`."""
        self.check()
        replace_text(self.path, text := to_pgn(game))
        self._content = text
        return text


def new_sheet() -> GameFile:
    """Raises `InputError`."""
    folder, stamp = _folder(), f"{datetime.datetime.now():%Y-%m-%d-%H%M%S}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = folder / (f"{stamp}-{number}.pgn" if number > 1 else f"{stamp}.pgn")
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from error
    return GameFile(path)


def saved_game(path: Path, encoding: str | None = None) -> tuple[LiveGame, GameFile]:
    """Raises `InputError`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the game's file")
    match list(islice(games_in([path], Decoder(encoding)), 2)):
        case [Skipped() as skipped]:
            raise InputError(f"cannot resume {path}: {skipped.reason}")
        case [stored] if not isinstance(stored, Skipped):
            try:
                game = from_pgn(stored)
            except InputError as error:
                raise InputError(f"cannot resume {path}: {error}") from None
            return game, GameFile(path, to_pgn(game))
    raise InputError(f"cannot resume {path}: it must hold exactly one game")


def last_unfinished() -> tuple[LiveGame, GameFile]:
    """Raises `InputError` if there is none."""
    files = [path for path in _folder().glob("*.pgn") if path.is_file()]
    for path in sorted(files, key=lambda path: path.stat().st_mtime_ns, reverse=True):
        with suppress(InputError):
            game, sheet = saved_game(path)
            if game.ending is None:
                return game, sheet
    raise InputError(f"there is no unfinished game to resume in {_folder()}")


def _folder() -> Path:
    return home().expanduser() / "games"
