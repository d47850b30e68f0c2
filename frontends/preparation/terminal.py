"""A report on an opponent as plain text."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from tabiya.advisor.preparation.result import Pointer, Preparation, Repertoire
from tabiya.advisor.review.result import Record
from tabiya.frontends.console.layout import new_console, show, show_table
from tabiya.frontends.preparation import phrases
from tabiya.frontends.review.phrases import masters_plan, model_game, results
from tabiya.frontends.review.terminal import paragraph, row

_FIGURES = ("games", "score", "results")


def show_preparation(report: Preparation) -> None:
    console = new_console()
    lines = paragraph(f"Preparing for {report.player}", console, "bold")
    lines += paragraph(phrases.overview(report), console)
    if habits := list(phrases.habits(report)):
        lines.append(Text())
    for label, texts in habits:
        lines += row(label, texts, console)
    show([*lines, *row("", [phrases.no_plans(report)], console, 2)], console)
    for title, repertoire in phrases.repertoires(report):
        lines = [Text(), Text(title, "bold")]
        lines += paragraph(phrases.standing(report, repertoire), console)
        lines += paragraph(phrases.no_pointers(report, repertoire), console)
        for pointer in repertoire.pointers:
            lines += [Text(), *_pointer(pointer, console)]
        show(lines, console)
        _show_tables(phrases.name(report), repertoire, console)


def _pointer(pointer: Pointer, console: Console) -> Iterator[Text]:
    yield from paragraph(phrases.heading(pointer), console, "bold")
    yield from row("", [pointer.text], console, 2)
    if pointer.plan and pointer.fen:
        yield from row("Position", [f"{pointer.source}:", pointer.fen], console)
        yield from row("Your plan", [masters_plan(pointer.plan)], console)
    if pointer.model:
        yield from row("Model game", [model_game(pointer.model)], console)


def _show_tables(player: str, repertoire: Repertoire, console: Console) -> None:
    openings = [
        (
            "  " * depth + each.moves,
            *_figures(each.record),
            "; ".join(
                filter(None, (phrases.verdict(each), each.opening.name if each.opening else ""))
            ),
        )
        for depth, each in phrases.flattened(repertoire.openings)
    ]
    structures = [
        (phrases.structure_name(each, repertoire), *_figures(each.record), phrases.verdict(each))
        for each in repertoire.structures
    ]
    for title, rows in (("openings", openings), ("structures", structures)):
        if rows:
            print()
            show_table((f"{player}'s {title}", *_FIGURES, ""), rows, console)


def _figures(record: Record) -> tuple[str, str, str]:
    share = phrases.share(record)
    return f"{record.games:5}", share and f"{share:>5}", results(record)
