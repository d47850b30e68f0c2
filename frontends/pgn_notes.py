"""Comments, arrows and variations as Tabiya writes them into PGN."""

import re
from collections.abc import Sequence

import chess

from tabiya.common.notation import numbered
from tabiya.frontends.svg import Arrow

#: A name from a file must not end a comment, nor pass for a command in it.
_DISARMED = str.maketrans("{}[]", "()()")


def comment_note(commands: str, text: str) -> str:
    return "{" + " ".join(filter(None, (commands, *text.translate(_DISARMED).split()))) + "}"


def arrow_commands(arrows: Sequence[Arrow]) -> str:
    def codes(is_ring: bool) -> str:
        return ",".join(
            dict.fromkeys(
                colour[0].upper()
                + chess.square_name(tail)
                + chess.square_name(head) * (not is_ring)
                for tail, head, colour, *_ in arrows
                if (tail == head) == is_ring
            )
        )

    lists = (("csl", codes(is_ring=True)), ("cal", codes(is_ring=False)))
    return "".join(f"[%{name} {squares}]" for name, squares in lists if squares)


def variation_note(board: chess.Board, moves: Sequence[str]) -> str:
    return f"({re.sub(r'(?<=[.])(?![.])', ' ', numbered(board, moves))})"


def merged_notes(theirs: Sequence[str], ours: Sequence[str]) -> list[str]:
    """Glyphs, then comments, then variations: after a variation, a comment is on the next move."""
    split = next((at for at, note in enumerate(theirs) if note[0] == "("), len(theirs))
    first = next((at for at, note in enumerate(theirs) if note[0] in "({;"), len(theirs))
    glyphs, comments, variations = ([n for n in ours if n[0] == mark] for mark in "${(")
    return [*theirs[:first], *glyphs, *theirs[first:split], *comments, *theirs[split:], *variations]


def unbroken(pgn: str) -> str:
    """One game, with each comment on one line, since Lichess shows the line breaks in a comment."""
    tags, gap, moves = pgn.partition("\n\n")
    return tags + gap + re.sub(r"\{[^}]*\}", lambda comment: " ".join(comment[0].split()), moves)
