"""Finds and probes the Syzygy tables that a user has named."""

import os
import re
import struct
from functools import lru_cache
from pathlib import Path

import chess

from tabiya.common.errors import InputError

VARIABLE = "TABIYA_SYZYGY"

#: Folders, separated as in PATH. None stands for the environment's, and "" for no tables.
Folders = str | os.PathLike[str] | None

#: The largest tables that have been made, kings included.
MOST_MEN = 7

_TABLE_NAME = re.compile(r"K[QRBNP]*vK[QRBNP]*\.rtb[wz]")
#: Every table is some blocks of 64 bytes and a checksum.
_BLOCK, _CHECKSUM = 64, 16


class Tables:
    """Raises `InputError` for a folder without tables, and for a damaged table."""

    def __init__(self, folders: str) -> None:
        import chess.syzygy

        self._folders = folders
        self._tablebase = chess.syzygy.Tablebase()
        files: list[Path] = []
        for folder in filter(None, folders.split(os.pathsep)):
            found = [file for file in _files_in(folder) if self._tablebase.add_file(file)]
            if not found:
                raise InputError(f"the folder {folder} holds no Syzygy tables (.rtbw and .rtbz)")
            files += found
        results = [file.stem for file in files if file.suffix == ".rtbw"]
        if not results:
            raise InputError(f"{folders} has no .rtbw files: Syzygy's .rtbz are no use alone")
        #: Kings included.
        self.most_men = max(map(len, results)) - len("v")

    def value(self, board: chess.Board) -> int | None:
        """For the side to move, from -2 to 2, as Syzygy has it. None if no table says."""
        return self._probe(board, distance=False)

    def plies_to_zeroing(self, board: chess.Board) -> int | None:
        """To the next capture, pawn move or mate, with best play."""
        plies = self._probe(board, distance=True)
        return plies and abs(plies)

    def _probe(self, board: chess.Board, distance: bool) -> int | None:
        if board.occupied.bit_count() > self.most_men:
            return None
        try:
            return (self._tablebase.get_dtz if distance else self._tablebase.get_wdl)(board)
        except (OSError, IndexError, ValueError, struct.error) as error:
            raise InputError(f"a Syzygy table in {self._folders} is damaged: {error}") from error


def open_tables(folders: Folders = None) -> Tables | None:
    """Each set is opened once. Raises `InputError`."""
    named = os.environ.get(VARIABLE, "") if folders is None else os.fspath(folders)
    return _opened(named) if named.strip() else None


@lru_cache(maxsize=4)
def _opened(folders: str) -> Tables:
    return Tables(folders)


def _files_in(folder: str) -> list[Path]:
    try:
        path = Path(os.path.expanduser(folder))  # noqa: PTH111 - Path's raises for an unknown user.
        # Other files may have those endings, such as the "._" twins that macOS leaves.
        files = sorted(file for file in path.iterdir() if _TABLE_NAME.fullmatch(file.name))
        for file in files:
            if file.stat().st_size % _BLOCK != _CHECKSUM:
                raise InputError(f"the Syzygy table {file} is damaged or cut short")
    except OSError as error:
        where = error.filename or folder
        raise InputError(f"cannot read Syzygy tables at {where}: {error.strerror}") from error
    return files
