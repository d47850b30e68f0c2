"""The text of a game's notes, and what an annotator said about a position."""

import re

from tabiya.casebase.game import Game

#: A comment this many plies away still speaks of the position. Later ones go first: a comment on
#: a move follows it.
_NEARBY = (0, 1, -1, 2, -2)

#: What programs put into comments: [%clk 0:05:00], ChessBase's diagram [#] and Chessable's, and
#: an engine's +0.31/18.
_MACHINE_TEXT = re.compile(
    r"\[%[^\]]*\]|\[#\]|@@StartFEN@@[^@]*@@EndFEN@@"
    r"|^\s*(?:book\s*$|[+-]?M?\d+(?:\.\d+)?/\d+(?: [\d.]+s?)?,?)"
)

_MARKER = re.compile(r"@@([A-Za-z]+)@@")
_MARKED = {"StartBracket": "(", "EndBracket": ")", "StartSquare": "[", "EndSquare": "]"}


def comment_at(game: Game, ply: int) -> str | None:
    """The words of the comments on the position after `ply` plies, or else of the nearest ones."""
    notes = game.notes or ()
    for offset in _NEARBY:
        said = (comment_text(note) for at, note in notes if at == ply + offset)
        if text := " ".join(filter(None, said)):
            return text
    return None


def comment_text(note: str) -> str:
    """On one line. Empty for a variation, a glyph, or a comment that holds only commands."""
    if note[0] not in "{;":
        return ""
    return " ".join(without_markup(_MACHINE_TEXT.sub(" ", _inside(note))).split())


def without_markup(text: str) -> str:
    """Chessable's courses have "@@StartBracket@@" for "(", and other markers for their layout."""
    return _MARKER.sub(lambda marker: _MARKED.get(marker[1], " "), text) if "@@" in text else text


def _inside(comment: str) -> str:
    return comment[1:-1] if comment[0] == "{" else comment[1:]
