"""Finds players by name, as people type names."""

import re
import unicodedata
from functools import lru_cache

#: Letters that Unicode does not take apart into a plain one and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'’`", "")
)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_WORD = re.compile(r"\w+")


def plain(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower().translate(_PLAIN)
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def is_called(name: str, typed: str) -> bool:
    """Whether "Hübner, Robert" is meant by "hubner", "Robert Huebner" or "Hübner, R".

    One typed word must be a whole word of the surname, so "Tal" does not find "Talla". The others
    may be in any order, and first names may be shortened on either side.
    """
    return any(
        _fits(surname, others, wanted + more)
        for surname, others in _spellings(name)
        for wanted, more in _spellings(typed)
    )


def _fits(surname: tuple[str, ...], others: tuple[str, ...], typed: tuple[str, ...]) -> bool:
    anchors = [word for word in typed if word in surname and (len(word) > 1 or typed == surname)]
    if not anchors:
        return False
    spare = [word for word in surname + others if word not in anchors]
    return all(
        any(word.startswith(each) or (len(word) == 1 and each[0] == word) for word in spare)
        for each in typed
        if each not in anchors
    )


@lru_cache(maxsize=1 << 16)
def _spellings(name: str) -> tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]:
    """The words before any comma and those after it: without accents, and with "ue" for "ü"."""
    forms = {plain(name)}
    if not name.isascii():
        forms.add(plain(unicodedata.normalize("NFC", name).casefold().translate(_SPELLED_OUT)))
    parts = (form.partition(",") for form in forms)
    return tuple((tuple(_WORD.findall(a)), tuple(_WORD.findall(b))) for a, _, b in parts)
