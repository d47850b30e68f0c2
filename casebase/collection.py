"""The names of collections, and how they travel in PGN.

An exported game has a line `%collections ["Juniors","Anna"]` after its tags. PGN tells programs to
pass over a line that starts with "%", so the tags stay as they were imported.
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import orjson

from tabiya.common.errors import InputError, quoted

STARTER = "starter"

#: Where an import puts games unless it is told otherwise.
DEFAULT = "imported"

MAX_NAME = 80
_MOST_IN_A_LINE = 1000


def checked_name(typed: str) -> str:
    """Raises `InputError`."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise InputError(
            f"a collection's name has 1 to {MAX_NAME} printable characters, unlike {quoted(typed)}"
        )
    return name


def as_line(names: Sequence[str]) -> str:
    return f"%collections {orjson.dumps(names).decode()}"


@lru_cache(maxsize=64)
def named_in(listed: str) -> tuple[str, ...]:
    """The names in such a line's list. None if it is not one of ours."""
    try:
        names = orjson.loads(listed)
        if len(names) <= _MOST_IN_A_LINE and all(isinstance(name, str) for name in names):
            return tuple(map(checked_name, names))
    except ValueError:
        pass
    return ()
