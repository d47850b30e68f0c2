"""Lists, plurals and other small pieces of English."""

from collections.abc import Iterable

import chess


def side(colour: chess.Color) -> str:
    return chess.COLOR_NAMES[colour].capitalize()


def listed(words: Iterable[str]) -> str:
    """a, b and c."""
    *first, last = list(words) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def number_word(count: int) -> str:
    """Up to ten."""
    return ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")[
        count
    ]
