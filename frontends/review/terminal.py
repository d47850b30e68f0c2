"""A review, or a player's report, as plain text."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from tabiya.advisor.review.result import Assignment, Chapter, Moment, Profile, Review
from tabiya.casebase.game import Game
from tabiya.common.english import counted
from tabiya.frontends.console.layout import folded, hanging, new_console, plain, show, show_table
from tabiya.frontends.console.streams import printable
from tabiya.frontends.review import phrases

_LABEL = 14


def show_review(game: Game, review: Review, number: int | None = None) -> None:
    """`number` is the game's place in a file of several."""
    console = new_console()
    place = f"Game {number}: " if number else ""
    lines = paragraph(place + phrases.title(review), console, "bold")
    for text in (phrases.occasion(game), *review.notices):
        lines += paragraph(text, console, "dim")
    lines += [Text(), *paragraph(review.summary, console)]
    for chapter in review.chapters:
        lines += [Text(), *_chapter(chapter, console)]
    for count, moment in enumerate(phrases.all_moments(review), 1):
        lines += [Text(), *_moment(count, review, moment, console)]
    if rest := phrases.swings(review) or phrases.no_moments(review):
        lines += [Text(), *paragraph(rest, console)]
    show([*lines, *[Text()] * bool(number)], console)


def show_profile(profile: Profile) -> None:
    console = new_console()
    lines = paragraph(f"{profile.player}: {phrases.scored(profile.record)}", console, "bold")
    for name, record in (("White", profile.as_white), ("Black", profile.as_black)):
        lines += row(f"As {name}", [phrases.scored(record)] * bool(record.games), console)
    show([*lines, Text(), *paragraph(profile.summary, console)], console)
    if not profile.enough_games:
        print()
        return
    if profile.structures:
        print()
        rows = (
            (
                each.name,
                phrases.pawns_held(each),
                f"{each.record.games:5}",
                f"{phrases.share(each.record):>5}",
                phrases.results(each.record),
                phrases.verdict(each),
            )
            for each in profile.structures[: phrases.STRUCTURES]
        )
        show_table(("Structure", "pawns", "games", "score", "results", ""), rows, console)
        if rarer := phrases.rarer(profile):
            print(rarer)
    show(_findings(profile, console), console)


def _chapter(chapter: Chapter, console: Console) -> Iterator[Text]:
    yield Text.assemble(plain(chapter.title, "bold"), f", {phrases.span(chapter)}")
    yield from row("", [chapter.text], console, 2)
    for camp in phrases.camps(chapter):
        yield from row(f"{camp.name} wants", [camp.aim], console)
        yield from row(
            "  masters" if camp.aim else f"As {camp.name}",
            map(phrases.masters_plan, camp.plans),
            console,
        )
        yield from row("  model", [phrases.model_game(camp.model)] if camp.model else (), console)
        label = "  played" if camp.aim or camp.plans else f"{camp.name} played"
        nothing = [phrases.NO_PURSUIT] * camp.was_idle
        yield from row(label, list(map(phrases.pursuit, camp.followed)) or nothing, console)


def _moment(count: int, review: Review, moment: Moment, console: Console) -> Iterator[Text]:
    heading = f"{phrases.heading(moment).capitalize()}: {phrases.marked(moment)}"
    yield from folded(f"[{count}] {heading} ({phrases.fall(moment)})", console.width, heading)
    yield from row("", [moment.text], console, 2)
    for label, line in phrases.lines(review, moment):
        yield from row(label, [line], console)
    if moment.model:
        yield from row(
            "Model game", [phrases.lesson_model(moment) + phrases.model_game(moment.model)], console
        )


def _findings(profile: Profile, console: Console) -> Iterator[Text]:
    games = counted(profile.reviewed, "game")
    yield from (Text(), Text(f"What went wrong, and in how many of the {games}", "bold"))
    for weakness in profile.weaknesses:
        yield Text(f"  {weakness.games:3}  {weakness.name}")
    if not profile.weaknesses:
        yield Text("  Nothing that the search could find.")
    if profile.time_use:
        yield from (Text(), Text("The clock", "bold"))
        yield from row("", [profile.time_use.text], console, 2)
    yield from (Text(), Text(f"Plans that keep being missed, in {profile.surveyed} games", "bold"))
    for habit in profile.habits:
        yield from row("", [f"{habit.plan}: {phrases.habit_rate(habit)}."], console, 2)
    if not profile.habits:
        yield from row("", [phrases.NO_HABITS], console, 2)
    if profile.study:
        yield from (Text(), Text("What to study", "bold"))
    for count, assignment in enumerate(profile.study, 1):
        yield from _assignment(count, assignment, console)


def _assignment(count: int, assignment: Assignment, console: Console) -> Iterator[Text]:
    yield from [Text()] * (count > 1)
    yield plain(f"{count}. {assignment.topic}", "bold")
    yield from row("", [assignment.text], console, 2)
    if example := assignment.example:
        yield from row("Example", [f"{phrases.whereabouts(example)}. {example.text}"], console)
        for label, line in phrases.example_lines(example):
            yield from row(label, [line], console)
    if assignment.model:
        yield from row(
            "Model game",
            [f"For {assignment.model.shows}: {phrases.model_game(assignment.model)}"],
            console,
        )


def paragraph(text: str, console: Console, style: str = "") -> list[Text]:
    lines = folded(printable(text), console.width)
    for line in lines:
        line.stylize(style)
    return lines


def row(label: str, texts: Iterable[str], console: Console, indent: int = _LABEL + 2) -> list[Text]:
    """Nothing, if there is no text."""
    lines = [line for text in texts for line in folded(printable(text), console.width - indent)]
    return list(hanging(f"  {label}" if label else "", lines, indent))
