"""Puts the starter collection's names into one form: "Surname, Given I."

Only the form changes. No name is completed or corrected, since that would be guessing.
"""

import re
from collections import Counter
from collections.abc import Iterable

_PARTICLES = {
    "van",
    "von",
    "de",
    "der",
    "den",
    "del",
    "della",
    "di",
    "da",
    "du",
    "la",
    "le",
    "el",
    "al",
    "ten",
    "dos",
}

#: Family name first and no comma is how these are written anyway.
_CHINESE = {
    "xie",
    "xu",
    "ye",
    "zhu",
    "wang",
    "zhang",
    "liu",
    "peng",
    "qi",
    "li",
    "lin",
    "liang",
    "wu",
    "qin",
    "chen",
}

#: Countries, titles and remarks, often cut short: "(NED)", "(GM) (HUN", " ARG".
_REMARKS = re.compile(r"\s*\(.*|(?<=\w) (?:[A-Z]{3}|GM|IM)$")

#: Consulting teams and computers have no surname.
_NOT_A_PERSON = re.compile(
    r"[&+/;\\\d]|^Fritz$|\b(?:and|Deep|Computer|Comp|Allies|Chess|Mephisto)\b"
)


class NameTidier:
    """Learns from the names that do have a comma which words are surnames and which are given."""

    def __init__(self, names: Iterable[str]) -> None:
        self._surnames: Counter[str] = Counter()
        self._given: Counter[str] = Counter()
        for name in set(names):
            surname, comma, given = _cleaned(name).partition(",")
            if comma:
                self._surnames[surname.strip().lower()] += 1
                self._given.update(given.lower().split())

    def tidy(self, name: str) -> str:
        name = _cleaned(name)
        if not name or name.strip("'\\").lower() in ("unknown", "nn", "n.n.", "n n", "?"):
            return "?"
        if _NOT_A_PERSON.search(name):
            return name
        surname, comma, given = name.partition(",")
        words = given.replace(".", " ").replace(",", " ").split()
        if not comma:
            parts = name.replace(".", " ").split()
            if len(parts) < 2 or parts[0].lower() in _CHINESE:
                return name
            surname, words = self._split(parts)
        given = " ".join(f"{word.upper()}." if len(word) == 1 else word for word in words)
        return f"{surname.strip()}, {given}" if given else surname.strip()

    def _split(self, parts: list[str]) -> tuple[str, list[str]]:
        first, last = parts[0].lower(), parts[-1].lower()
        given_first = (len(first) == 1 and first != "o" and len(last) > 2) or (
            self._given[first] > 1 + self._surnames[first]
            and (self._surnames[last] > self._given[last] or parts[1].lower() in _PARTICLES)
        )
        if given_first:
            length = 1
            while length < len(parts) - 1 and parts[-length - 1].lower() in _PARTICLES:
                length += 1
            return " ".join(parts[-length:]), parts[:-length]
        known = [n for n in range(2, len(parts) + 1) if self._surnames[" ".join(parts[:n]).lower()]]
        length = max(known, default=1)
        while length < len(parts) and (
            parts[length - 1].lower() in _PARTICLES
            or parts[length - 1] == "y"
            or parts[length] in ("de", "del", "Del", "y")
        ):
            length += 1
        return " ".join(parts[:length]), parts[length:]


def _cleaned(name: str) -> str:
    return " ".join(_REMARKS.sub("", name).replace("_", "-").split())
