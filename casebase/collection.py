"""The names of collections, and how they travel in PGN.

An exported game has a tag such as `[TabiyaCollections "Juniors; Anna"]`, which an import takes off
again. Earlier exports had the line `%collections ["Juniors","Anna"]` after their tags.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import quote, unquote

import orjson

from tabiya.common.errors import InputError, quoted

STARTER = "starter"

#: Where an import puts games unless it is told otherwise.
DEFAULT = "imported"

TAG = "TabiyaCollections"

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


def as_tag(names: Sequence[str]) -> str:
    """With the signs that would need escapes written as in a web address."""
    return "; ".join(re.sub(r'[%;"\\[]', lambda sign: quote(sign[0]), name) for name in names)


@lru_cache(maxsize=64)
def named_in(listed: str) -> tuple[str, ...]:
    """The names in such a tag or line. None if it is not one of ours."""
    try:
        is_line = listed.startswith("[")
        names = orjson.loads(listed) if is_line else list(map(unquote, listed.split(";")))
        if len(names) <= _MOST_IN_A_LINE and all(isinstance(name, str) for name in names):
            return tuple(map(checked_name, names))
    except ValueError:
        pass
    return ()
