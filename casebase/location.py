"""Where the case base lives."""

import os
from pathlib import Path

from tabiya.casebase.errors import CaseBaseError, InputError

DEFAULT_NAME = "cases.sqlite"
_SQLITE_URL = "sqlite:///"


def locate(db: str | os.PathLike[str] | None) -> Path:
    """The file that `db` names, or else TABIYA_DB, or else the one in the data folder."""
    name = os.fspath(db or os.environ.get("TABIYA_DB", "")).removeprefix(_SQLITE_URL)
    if "://" in name:
        # The rest of the address is not repeated: it may hold a password.
        raise InputError(f"a case base must be an SQLite file, not a {name.split(':')[0]} address")
    return Path(name or _home() / DEFAULT_NAME).expanduser().resolve()


def has_content(path: Path) -> bool:
    """An empty file, as `mktemp` leaves, is no case base yet."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder: a case base is a file")
        return path.exists() and path.stat().st_size > 0
    except OSError as error:
        raise CaseBaseError(f"cannot use the case base {path}: {error.strerror}") from error


def _home() -> Path:
    if home := os.environ.get("TABIYA_HOME"):
        return Path(home)
    from platformdirs import user_data_path

    return user_data_path("tabiya", appauthor=False)
