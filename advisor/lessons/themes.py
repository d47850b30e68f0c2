"""The plans that a lesson teaches: what the structure or a coach asks for, and masters play."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import chess

from tabiya.advisor.features.objectives import steps_for
from tabiya.advisor.lessons.survey import QuietMove, SurveyedGame, Target
from tabiya.advisor.review.first_pass import is_break
from tabiya.advisor.review.plans_offered import NOTABLE, WORTH_TELLING
from tabiya.common.geometry import as_white, seen_by
from tabiya.common.hops import Hop, hops_to
from tabiya.fuzzy_tables.patterns import swap_colours
from tabiya.fuzzy_tables.structures import Structure

#: A side has no more plans than this.
MOST = 2

#: A step counts so many times if a coach asks for it, if the structure's first objective does, and
#: if a later one does.
COACHED, FIRST_OBJECTIVE, LATER_OBJECTIVE = 100, 6, 3

#: A step must have been made in this share of the games, even if it is asked for.
RARE = 0.03

#: A plan is drawn only where its man needs no more moves than this.
LONGEST_ROUTE = 3

_Found = TypeVar("_Found")


@dataclass(frozen=True)
class Wish:
    """That a step is asked for, with a coach's name and idea for it in the lesson's colours."""

    weight: int
    name: str = ""
    idea: str = ""
    author: str | None = None
    #: The structure's objective that asks for it, as White would have it.
    aim: str = ""


@dataclass(frozen=True, eq=False)
class Theme:
    """A plan, known by the step that completes it."""

    target: Target
    name: str
    is_break: bool
    #: Where the games made that step: once in a game at most.
    made: Sequence[QuietMove]
    wish: Wish | None

    def step_in(self, is_reversed: bool) -> tuple[chess.Color, chess.PieceType, chess.Square]:
        colour = self.target.camp != is_reversed
        return colour, self.target.piece, seen_by(colour, self.target.square)

    def hops_on(self, board: chess.Board, is_reversed: bool = False) -> tuple[Hop, ...]:
        """The way to it. None if it is far off, or has been done."""
        colour, piece, square = self.step_in(is_reversed)
        if board.color_at(square) == (not colour) or board.piece_type_at(square) == piece:
            return ()
        hops = hops_to(board, colour, piece, square)
        return hops if len(hops) <= LONGEST_ROUTE else ()


def objectives_of(structure: Structure, games: Sequence[SurveyedGame]) -> dict[Target, Wish]:
    """The steps that its objectives name."""
    wishes: dict[Target, Wish] = {}
    for camp, side in ((chess.WHITE, structure.white), (chess.BLACK, structure.black)):
        for number, aim in enumerate(side.objectives):
            text = aim if camp == chess.WHITE else swap_colours(aim)
            for game in games[:10]:
                seen = as_white(game.line.boards[game.ply], camp != game.reversed)
                for step in steps_for(text, seen):
                    wish = Wish(LATER_OBJECTIVE if number else FIRST_OBJECTIVE, aim=text)
                    wishes.setdefault(Target(camp, *step), wish)
    return wishes


def themes_of(games: Sequence[SurveyedGame], wishes: Mapping[Target, Wish]) -> list[Theme]:
    """White's and then Black's, the weightiest first. A side with no usual plan has rarer ones."""
    made: defaultdict[Target, dict[int, QuietMove]] = defaultdict(dict)
    for game in games:
        for move in game.moves:
            if _is_a_step(move, wishes.get(move.target)):
                made[move.target].setdefault(game.id, move)
    ranked = sorted(
        (_weighed(list(moves.values()), wishes.get(target)) for target, moves in made.items()),
        key=lambda pair: -pair[0],
    )
    seen = [theme for _, theme in ranked if len(theme.made) >= RARE * len(games)]
    usual = [each for each in seen if each.wish or len(each.made) >= WORTH_TELLING * len(games)]
    return [
        theme
        for camp in chess.COLORS
        for theme in ([*_distinct(usual, camp)] or [*_distinct(seen, camp)])[:MOST]
    ]


def of_camp(themes: Sequence[Theme], camp: chess.Color) -> list[Theme]:
    return [theme for theme in themes if theme.target.camp == camp]


def in_turn(sources: Sequence[Iterator[_Found]]) -> Iterator[_Found]:
    """One from each, and so on round again, so that every plan has its share. No source is asked
    before its turn, since asking costs searches."""
    waiting = list(sources)
    while waiting:
        source = waiting.pop(0)
        if (found := next(source, None)) is not None:
            waiting.append(source)
            yield found


def _is_a_step(move: QuietMove, wish: Wish | None) -> bool:
    if wish and wish.weight == COACHED:
        return not move.is_passing
    if move.target.piece > chess.BISHOP or move.target.square < chess.A4 or move.is_passing:
        return False
    return bool(move.kind and move.kind.interest >= NOTABLE)


def _weighed(moves: Sequence[QuietMove], wish: Wish | None) -> tuple[float, Theme]:
    """A step goes by the name that it has most often. A break counts only where it is one."""
    kinds = Counter((m.kind.name, m.kind.interest) if m.kind else ("Plan", 1) for m in moves)
    name, interest = kinds.most_common(1)[0][0]
    breaks = [move for move in moves if is_break(move.board, move.move)]
    is_usually_break = 2 * len(breaks) > len(moves)
    made = breaks if is_usually_break else moves
    theme = Theme(moves[0].target, (wish and wish.name) or name, is_usually_break, made, wish)
    return len(made) * interest**2 * (wish.weight if wish else 1), theme


def _distinct(themes: Sequence[Theme], camp: chess.Color) -> Iterator[Theme]:
    """One pawn has one plan."""
    files = set()
    for theme in themes:
        side, piece, square = theme.target
        file = chess.square_file(square) if piece == chess.PAWN else None
        if side == camp and (file is None or file not in files):
            files.add(file)
            yield theme
