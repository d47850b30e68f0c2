"""A review, or a player's report, as one page that needs no other file and runs no script."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import chess
import jinja2
from markupsafe import Markup

from tabiya.advisor.review.result import Chapter, Example, Moment, Profile, Review
from tabiya.casebase.game import Game
from tabiya.casebase.notes import comment_text
from tabiya.frontends.review import marks, phrases
from tabiya.frontends.review.graph import graph_of
from tabiya.frontends.svg import INKS, Arrow, board_svg

_TEMPLATES = Path(__file__).with_name("templates")

#: Control characters, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class ListedMove(NamedTuple):
    """A move of the score sheet."""

    text: str
    #: The number of the moment that it belongs to, or 0.
    moment: int
    #: The user's own words after it.
    comment: str


class GamePage:
    """What the template needs of one game."""

    def __init__(self, game: Game, review: Review, bottom: chess.Color = chess.WHITE) -> None:
        self.game, self.review, self._bottom = game, review, bottom
        self.graph, self.moments = graph_of(review), phrases.all_moments(review)

    def moments_in(self, chapter: Chapter) -> list[tuple[int, Moment]]:
        numbered = enumerate(self.moments, 1)
        return [(n, each) for n, each in numbered if chapter.start <= each.plies[0] < chapter.end]

    def chapter_diagram(self, chapter: Chapter) -> Markup:
        return self._diagram(chapter.ply, marks.plans_of(chapter))

    def moment_diagram(self, moment: Moment) -> Markup:
        """After the move if it has a refutation to show, and otherwise before it."""
        if moment.refutation and moment.theme:
            return self._diagram(moment.plies[0] + 1, marks.punishment_of(self.review, moment))
        return self._diagram(moment.plies[0], marks.choice_at(self.review, moment))

    def after(self, ply: int) -> str:
        return f"After {phrases.move_label(self.review, ply - 1)}" if ply else "The first position"

    def comment(self, ply: int) -> str:
        said = (comment_text(note) for at, note in self.game.notes or () if at == ply)
        return " ".join(filter(None, said))

    def entries(self, chapter: Chapter) -> Iterator[ListedMove]:
        review = self.review
        moments = {ply: (n, m) for n, m in enumerate(self.moments, 1) for ply in m.plies}
        is_interrupted = True
        for ply in range(chapter.start, chapter.end):
            text = phrases.move_label(review, ply)
            if (chess.Board(review.fen).ply() + ply) % 2 and not is_interrupted:
                text = review.moves[ply]
            number, moment = moments.get(ply, (0, None))
            glyph = moment.glyph if moment and len(moment.plies) == 1 else ""
            entry = ListedMove(text + glyph, number, self.comment(ply + 1))
            is_interrupted = bool(entry.comment)
            yield entry

    def _diagram(self, ply: int, arrows: Sequence[Arrow]) -> Markup:
        board = self.game.board(ply)
        last = board.peek() if ply else None
        title = f"{self.after(ply)}: {board.fen()}"
        return Markup(board_svg(board, arrows, bottom=self._bottom, last_move=last, title=title))


def review_page(sheets: Sequence[GamePage], preface: str = "") -> str:
    return rendered("review.html", sheets=sheets, preface=preface)


def profile_page(profile: Profile) -> str:
    return rendered("profile.html", profile=profile, diagram=_example_diagram)


def _example_diagram(example: Example) -> Markup:
    board = chess.Board(example.fen)
    return Markup(board_svg(board, marks.choice_in(example), bottom=board.turn))


def rendered(template: str, folder: Path | None = None, **values: object) -> str:
    """A template in another folder may build on those of the review."""
    templates = _templates()
    if folder:
        templates = templates.overlay(loader=jinja2.FileSystemLoader([folder, _TEMPLATES]))
    return _UNSAFE.sub(" ", templates.get_template(template).render(values))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(say=phrases, inks=INKS)
    return templates
