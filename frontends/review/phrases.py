"""What the terminal, the PGN and the page say alike."""

from collections.abc import Iterator
from typing import NamedTuple

import chess

from tabiya.advisor.advice import Plan, side_named
from tabiya.advisor.review.plans_offered import works
from tabiya.advisor.review.result import (
    Chapter,
    Example,
    Habit,
    Model,
    Moment,
    PlanPlayed,
    Profile,
    Record,
    Review,
    StructureRecord,
    Worth,
)
from tabiya.casebase.game import Game
from tabiya.common.english import counted, listed
from tabiya.common.notation import numbered, with_number
from tabiya.frontends.wording import game_title

#: A report lists so many structures.
STRUCTURES = 12

#: In plies.
_TIME_FOR_A_PLAN = 8

NO_PURSUIT = "none of these"
NO_HABITS = (
    "None stands out: no usual plan was passed over much more often than masters pass it over."
)

#: A label, and moves in SAN from a position.
LabelledLine = tuple[str, chess.Board, tuple[str, ...]]


class ChapterSide(NamedTuple):
    """One side's part of a chapter."""

    colour: chess.Color
    name: str
    #: What it wants in the structure as a rule.
    aim: str
    plans: tuple[Plan, ...]
    model: Model | None
    followed: tuple[PlanPlayed, ...]
    #: Whether it had plans, and the time for one, and followed none.
    was_idle: bool


def camps(chapter: Chapter) -> Iterator[ChapterSide]:
    """Those of which there is anything to say."""
    structure = chapter.structure
    for colour, model in zip(chess.COLORS, (chapter.white_model, chapter.black_model), strict=True):
        name, plans = side_named(colour), chapter.plans.of(colour)
        aims = (structure.white if colour else structure.black).objectives if structure else ()
        if structure and not colour and aims and aims[:1] == structure.white.objectives[:1]:
            aims = ("the same",)
        followed = tuple(each for each in chapter.followed if each.side == name)
        if aims or plans or followed:
            was_idle = (
                bool(plans) and not followed and chapter.end - chapter.ply >= _TIME_FOR_A_PLAN
            )
            yield ChapterSide(
                colour, name.capitalize(), "".join(aims[:1]), plans, model, followed, was_idle
            )


def title(review: Review) -> str:
    result = "" if review.result == "*" else f", {review.result}"
    if review.white == review.black == "?":
        return f"Unnamed players{result}"
    return f"{review.white} - {review.black}{result}"


def occasion(game: Game) -> str:
    """The event, the place and the date, as far as they are known."""
    tags = game.tags
    facts = (tags.get(name, "").strip() for name in ("Event", "Site", "Date"))
    known = (fact.replace(".??", "") for fact in facts if "://" not in fact)
    return ", ".join(dict.fromkeys(fact for fact in known if fact.strip("?-")))


def worth(score: Worth) -> str:
    if score.result == "draw":
        return "draw"
    if score.mate is None:
        return f"{round(score.centipawns / 100, 1) or 0:+.1f}".replace("+0.0", "0.0")
    return f"#{score.mate}" if score.mate else "mate"


def fall(moment: Moment) -> str:
    if moment.kind == "good move":
        return worth(moment.after)
    return f"{worth(moment.before)} to {worth(moment.after)}"


def all_moments(review: Review) -> list[Moment]:
    """The good moves too, in the order of play."""
    return sorted((*review.moments, *review.good_moves), key=lambda moment: moment.plies)


def heading(moment: Moment) -> str:
    if moment.missed_win:
        return "missed mate" if moment.theme == "mate" else "missed win"
    return moment.kind


def marked(moment: Moment) -> str:
    return moment.moves + moment.glyph * (len(moment.plies) == 1)


def span(chapter: Chapter) -> str:
    first, last = chapter.first_move, chapter.last_move
    return f"moves {first}-{last}" if last > first else f"move {first}"


def move_label(review: Review, ply: int) -> str:
    return with_number(chess.Board(review.fen).ply() + ply, review.moves[ply])


def lines(review: Review, moment: Moment) -> Iterator[tuple[str, str]]:
    return _numbered(lines_in_san(review, moment))


def lines_in_san(review: Review, moment: Moment) -> Iterator[LabelledLine]:
    """One that would only repeat a move from the text is left out."""
    return _lines(moment, review.moves[moment.plies[0]], is_tactic=bool(moment.theme))


def example_lines(example: Example) -> Iterator[tuple[str, str]]:
    return _numbered(_lines(example, example.played.rpartition(".")[2], is_tactic=True))


def _numbered(some: Iterator[LabelledLine]) -> Iterator[tuple[str, str]]:
    return ((label, numbered(board, moves)) for label, board, moves in some)


def _lines(lesson: Moment | Example, played: str, is_tactic: bool) -> Iterator[LabelledLine]:
    board = chess.Board(lesson.fen)
    board.push_san(played)
    if lesson.refutation[1:]:
        yield "Refutation" if is_tactic else "Answer", board, lesson.refutation
    if lesson.better[1:]:
        yield "Better", chess.Board(lesson.fen), lesson.better


def lesson_model(moment: Moment) -> str:
    """What the model game is for, unless the moment's own words say so."""
    is_said = moment.plan and moment.kind in ("missed break", "drifting")
    return f"For {moment.model.shows}: " if moment.model and not is_said else ""


def masters_plan(plan: Plan) -> str:
    return f"{plan.name}: {plan.moves} ({backing(plan)})"


def backing(plan: Plan) -> str:
    source = "curated" if plan.curated else f"{plan.support:.0%} of similar games"
    return source if works(plan) else f"{source}; not yet playable"


def pursuit(followed: PlanPlayed) -> str:
    return ", ".join(filter(None, (f"{followed.name}: {followed.moves}", manner(followed))))


def manner(followed: PlanPlayed) -> str:
    if not followed.finished:
        return "and no further"
    if followed.mistimed:
        return "at the wrong moment"
    if followed.curated:
        return "as the coach advises"
    return "" if followed.support is None else "as masters do"


def model_title(model: Model) -> str:
    return game_title(model.game) + ", colours reversed" * model.game.reversed


def model_game(model: Model) -> str:
    moves = f": {model.moves}" if model.moves else ""
    return f"{model_title(model)}{moves} (case {model.game.id})"


def swings(review: Review) -> str:
    labels = [move_label(review, ply) for ply in review.swings]
    return f"The score also swung sharply at {listed(labels)}." if labels else ""


def no_moments(review: Review) -> str:
    is_quiet = not review.moments and not review.swings
    whose = f" of {review.player.capitalize()}'s" if review.player else ""
    return f"No single move{whose} stands out as a mistake." * is_quiet


def share(record: Record) -> str:
    return "-" if record.points is None else f"{record.points:.0%}"


def results(record: Record) -> str:
    return f"+{record.wins} ={record.draws} -{record.losses}"


def scored(record: Record) -> str:
    games = counted(record.games, "game")
    return games if record.points is None else f"{share(record)} in {games} ({results(record)})"


def pawns_held(structure: StructureRecord) -> str:
    return f"{structure.camp.capitalize()}'s" if structure.camp else "either"


def verdict(structure: StructureRecord) -> str:
    return f"{structure.verdict} than usual" if structure.verdict else ""


def rarer(profile: Profile) -> str:
    count = len(profile.structures[STRUCTURES:])
    return f"And {counted(count, 'more structure')}, none commoner than these." * bool(count)


def habit_rate(habit: Habit) -> str:
    masters = f"masters would in about {round(habit.support * habit.offered)}"
    return f"played in {habit.played} of the {habit.offered} games that offered it; {masters}"


def whereabouts(example: Example) -> str:
    return f"Game {example.game}, against {example.opponent}, where {example.played} was played"
