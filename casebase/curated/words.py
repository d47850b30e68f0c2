"""A coach's words with colours reversed. Only what is surely chess is touched."""

import re

_SQUARE = "[a-h][1-8]"
_CHESS = re.compile(
    r"(?P<kept>\w+://\S+|\b(?i:black and white)\b)"
    r"|(?<![\w.])(?P<number>[0-9]{1,3}\. ?)?(?P<dots>\.{2,3}|…)?"
    rf"(?P<move>[KQRBN]?[a-h1-8]?x?{_SQUARE}(?:[-x]?{_SQUARE})*)(?!\w)"
    r"|\b(?P<word>(?i:white|black|(?:light|dark)(?=[- ](?:square|bishop|diagonal))))\b"
)
_OPPOSITE = {"white": "black", "black": "white", "light": "dark", "dark": "light"}
_RANKS = str.maketrans("12345678", "87654321")


def reversed_words(text: str) -> str:
    """b4-b5 becomes b5-b4, White Black, and light-squared dark-squared.

    A move loses its number and dots, which would now speak of the wrong side.
    """
    return _CHESS.sub(_reversed, text)


def _reversed(match: re.Match[str]) -> str:
    if move := match["move"]:
        return move.translate(_RANKS)
    if word := match["word"]:
        opposite = _OPPOSITE[word.lower()]
        return (
            opposite.upper() if word.isupper() else opposite.title() if word.istitle() else opposite
        )
    return match[0]
