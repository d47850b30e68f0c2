"""The one rule by which a name, as people type and spell names, means a player."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from tabiya.casebase.game import UNKNOWN_PLAYER
from tabiya.common.english import listed

#: Letters that Unicode does not take apart into a plain one and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'’`", "")
)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\d+")

#: The usual "Tal, Mikhail N.", which needs no closer look.
_ONLY_A_NAME = re.compile(r"[A-Z][a-z]{2,}(?<!Prof)(?:,? [A-Z](?:[a-z]{2,}(?<!Prof)|\.?))*")
#: Anything in brackets, and titles. "Im" and "Wim" are names.
_REMARKS = re.compile(
    r"\([^)]*\)?|\[[^\]]*\]?|(?<![\w-])(?:W?IM|BOT|(?i:w?[gfcn]m|dr|prof))\.?(?![\w-])"
)
#: After two words or before them. In "Guest 1850" the number is all that tells guests apart.
_RATING = re.compile(r"(?<=\w)([\s,]+[^\W\d].*?)[\s,]+\d{3,4}\??$|^\d{3,4}\s+(?=\w+[\s,]+\w)")

#: What English, German, French and Slavic spellings of one Russian name disagree on.
_SOUNDS = {
    **dict.fromkeys(("schtsch", "stsch", "chtch", "shch", "sch", "sh"), "S"),
    **dict.fromkeys(("scht", "sht"), "st"),
    **dict.fromkeys(("tsch", "tch", "ch", "kh", "cz"), "h"),
    **dict.fromkeys(("zh", "ts", "tz"), "z"),
    "dj": "dz",
    "ph": "f",
    "ck": "k",
    "x": "ks",
    "c": "k",
    "ou": "u",
    "ue": "u",
    "oe": "o",
    "ae": "a",
    "w": "v",
    "y": "i",
    "j": "i",
}
_SOUND = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))
#: "Polugaevsky" is "Polugayevsky", and its "ae" is no German umlaut.
_GLIDE = re.compile(r"(?<=[aeou])[yij]?(?=e[vw](?:a?$|sk|i[ct]))")
#: Doubled letters, "ie" for "e", and the endings of "Alekhine", "Alexander" and "Romanoff".
_SILENT = re.compile(r"(.)(?=\1)|i(?=e)|(?<=in)e$|e(?=r$)")
#: Letters that all spellings agree on: a quick first test.
_STEADY = frozenset("bglmnr")
#: Shorter surnames that sound alike belong to different people: Jung and Young, Ju and Yu.
_SHORTEST_SOUND = 5
_INITIALS = str.maketrans("wj", "vy")
#: Databases cut a first name down to so many letters: "Karpov, An".
_ABBREVIATION = 3

#: How alike a word and a slip of the keys in it are, from 0 to 1.
_ALIKE_SPELLING = 0.75
_NOBODY = (UNKNOWN_PLAYER, "NN", "N.N.")
_PARTICLES = frozenset(("van", "von", "de", "der", "den"))
_LISTED_SPELLINGS = 6


class _Name(NamedTuple):
    #: The words before any comma. Without one, any word may be the surname.
    surname: tuple[str, ...]
    given: tuple[str, ...]


def plain(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower().translate(_PLAIN)
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=1 << 16)
def bare_name(name: str) -> str:
    """Without a rating, a title or a country: "GM Olsen, Kari (2510)" is "Olsen, Kari"."""
    if _ONLY_A_NAME.fullmatch(name):
        return name
    bare = " ".join(_REMARKS.sub(" ", name).split())
    bare = _RATING.sub(r"\1", bare).replace(" ,", ",").rstrip(", ")
    return bare if _WORD.search(bare.partition(",")[0]) else " ".join(name.split())


def is_spelled(name: str, typed: str) -> bool:
    """Whether the whole name was typed, letter for letter."""
    return plain(bare_name(name)) == plain(bare_name(typed))


@lru_cache(maxsize=1 << 16)
def is_called(name: str, typed: str) -> bool:
    """Whether "Hübner, Robert" is meant by "hubner", "Robert Huebner" or "Hübner, R".

    One typed word must be a whole word of the surname, in any usual transliteration, so "Tal" does
    not find "Talla". The others may be in any order, and shortened on either side.
    """
    if not _WORD.search(typed):
        return name == typed.strip()
    for wanted in _forms(typed):
        for form in _forms(name):
            if _fits(form, wanted.surname + wanted.given):
                return True
    return False


@lru_cache(maxsize=1 << 16)
def may_be_one(name: str, other: str) -> bool:
    """Whether two copies of a game could give one player these names, allowing for a slip."""
    if name == other or name in _NOBODY or other in _NOBODY:
        return True
    name, other = bare_name(name), bare_name(other)
    numbers = _NUMBER.findall(name), _NUMBER.findall(other)
    if all(numbers) and numbers[0] != numbers[1]:  # "Pupil 1" is not "Pupil 2".
        return False
    return name == other or any(_agree(one, two) for one in _forms(name) for two in _forms(other))


def spellings_taken(typed: str, names: Iterable[str]) -> list[str]:
    """A notice of the names that were taken for the typed one, unless it is their one spelling.

    A name that is given more often is listed sooner.
    """
    taken = [name for name, _ in Counter(map(bare_name, names)).most_common()]
    if len(taken) < 2 and all(_is_literal(name, typed) for name in taken):
        return []
    # Each way of spelling the surname is shown before a second first name is.
    surnames = {name.partition(",")[0]: name for name in reversed(taken)}
    taken.sort(key=lambda name: name not in surnames.values())
    shown = [f'"{name}"' for name in taken[: max(_LISTED_SPELLINGS, len(surnames))][:20]]
    more = [f"{len(taken) - len(shown):,} more"] * (len(taken) > len(shown))
    return [f'"{typed}" was taken to mean {listed(shown + more)}.']


def _is_literal(name: str, typed: str) -> bool:
    return all(word in plain(name) for word in _WORD.findall(plain(bare_name(typed))))


def _fits(name: _Name, typed: tuple[str, ...]) -> bool:
    anchors = {
        each: word
        for word in name.surname
        for each in typed
        if _is_surname(word, each) and (len(each) > 1 or typed == name.surname)
    }
    if not anchors:
        return False
    spare = [word for word in name.surname + name.given if word not in anchors.values()]
    return all(
        any(_begins(word, each) or (_is_cut(word, name) and _begins(each, word)) for word in spare)
        for each in typed
        if each not in anchors
    )


def _is_cut(word: str, name: _Name) -> bool:
    return len(word) == 1 or (len(word) <= _ABBREVIATION and word in name.given)


def _is_surname(word: str, typed: str) -> bool:
    if _STEADY.intersection(word) != _STEADY.intersection(typed):
        return False
    sound = _sound(typed)
    return word == typed or (len(sound) >= _SHORTEST_SOUND and _sound(word) == sound)


def _begins(word: str, start: str) -> bool:
    if len(start) == 1:
        return word[0].translate(_INITIALS) == start.translate(_INITIALS)
    return word.startswith(start) or _sound(word) == _sound(start)


def _agree(one: _Name, other: _Name) -> bool:
    """The surnames have a word in common, and no two of the other words are at odds."""
    ours, theirs = ([w for w in a.surname + a.given if w not in _PARTICLES] for a in (one, other))
    for a in one.surname:
        for b in other.surname:
            if a in ours and b in theirs and (len(a) > 1 or one == other) and _nearly(a, b):
                few, many = sorted(
                    ([w for w in ours if w != a], [w for w in theirs if w != b]), key=len
                )
                if all(
                    any(_begins(x, y) or _begins(y, x) or _nearly(x, y) for y in many) for x in few
                ):
                    return True
    return False


def _nearly(one: str, other: str) -> bool:
    """No slip is allowed in an account's name, in which every character counts."""
    one, other = _sound(one), _sound(other)
    if one == other:
        return True
    at_most = 2 * sum(map(other.__contains__, one)) / len(one + other)
    return (
        at_most > _ALIKE_SPELLING
        and (one + other).isalpha()
        and difflib.SequenceMatcher(None, one, other).ratio() > _ALIKE_SPELLING
    )


@lru_cache(maxsize=1 << 16)
def _sound(word: str) -> str:
    """The same for "Korchnoi", "Kortchnoi" and "Kortschnoj"."""
    if not word.isalpha():
        return word
    if word.endswith(("off", "eff", "ic")):
        word = f"{word}h" if word[-1] == "c" else f"{word[:-2]}v"
    word = _SOUND.sub(lambda letters: _SOUNDS[letters[0]], _GLIDE.sub("J", word))
    # German writes "Ragosin". But a last "z" tells Fernandez from Fernandes.
    return _SILENT.sub("", word[:-1].replace("z", "s") + word[-1])


@lru_cache(maxsize=1 << 16)
def _forms(name: str) -> tuple[_Name, ...]:
    """Without accents; with "ue" for "ü"; and in Latin letters."""
    name = bare_name(name)
    forms = {plain(name)}
    if not name.isascii():
        composed = unicodedata.normalize("NFC", name)
        forms |= {plain(composed.casefold().translate(_SPELLED_OUT)), plain(anyascii(composed))}
    return tuple(map(_parsed, forms))


def _parsed(name: str) -> _Name:
    surname, _, given = name.partition(",")
    return _Name(tuple(_WORD.findall(surname)), tuple(_WORD.findall(given)))
