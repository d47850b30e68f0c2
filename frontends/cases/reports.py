"""What the commands that fill the case base and look after it print."""

import json
from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from tabiya.common.english import counted
from tabiya.frontends.console.streams import printable

if TYPE_CHECKING:
    from tabiya.casebase.casebase import CaseBase
    from tabiya.casebase.importing.importer import ImportReport
    from tabiya.casebase.upkeep.check import CheckReport
    from tabiya.casebase.upkeep.stats import Collection, Stats

_LISTED_COLLECTIONS = 6


def show_json(report: object) -> None:
    def as_dict(each: Any) -> dict[str, Any]:
        return {field.name: getattr(each, field.name) for field in fields(each)}

    print(json.dumps(report, default=as_dict))


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def show_case_base(case_base: "CaseBase") -> None:
    games = counted(case_base.count_games(), "game")
    state = f"is ready, with {games}" if case_base.just_created else f"already exists, with {games}"
    say(f"The case base {case_base.location} {state}.")


def show_import(report: "ImportReport") -> None:
    for skipped in report.skipped:
        say(f"{skipped.file}:{skipped.line}: skipped: {skipped.reason}")
    parts = [
        f"Imported {counted(report.imported, 'game')}",
        counted(report.duplicates, "duplicate"),
    ]
    if report.improved:
        parts[-1] += f", of which {report.improved:,} added to the stored copy"
    if report.filtered:
        parts.append(f"{report.filtered:,} left out by the filters")
    curated = report.curated
    if report.games_seen or report.skipped or not curated.seen:
        say(f"{'; '.join(parts)}; {len(report.skipped):,} skipped.")
    if curated.seen:
        say(
            f"Curated entries: {curated.added:,} added, {curated.updated:,} updated, "
            f"{curated.unchanged:,} unchanged."
        )
    if curated.conflicts:
        say(
            f"Changed on both sides, and both versions kept: {', '.join(curated.conflicts)}.",
            "See `tabiya cases list --conflicts`.",
        )


def show_stats(stats: "Stats") -> None:
    years = f", {stats.first_year} to {stats.last_year}" if stats.first_year else ""
    results = (
        f"{name} {stats.results[result] / stats.games:.0%}"
        for name, result in (
            ("White", "1-0"),
            ("drawn", "1/2-1/2"),
            ("Black", "0-1"),
            ("open", "*"),
        )
        if stats.results[result]
    )
    largest = sorted(stats.collections, key=lambda each: -each.games)[:_LISTED_COLLECTIONS]
    collections = [f"{each.name} ({each.games + each.cases:,})" for each in largest]
    if more := len(stats.collections) - len(largest):
        collections.append(f"and {more:,} more")
    curated = (
        counted(count, name.replace("_", " ").removesuffix("s"))
        for name, count in stats.curated.items()
        if count
    )
    rows = {
        "Case base": f"{stats.location}, format {stats.format}",
        "Games": f"{stats.games:,}{years}; {stats.games_with_notes:,} with notes",
        "Positions": f"{stats.positions:,} in the middlegame",
        "Players": f"{stats.players:,}",
        "Results": ", ".join(results),
        "Collections": ", ".join(collections),
        "Curated": ", ".join(curated),
        "Size": f"{_size(stats.database_bytes)}, and {_size(stats.index_bytes)} of index",
    }
    say(*(f"{name:<13}{value or 'none'}" for name, value in rows.items()))


def show_collections(collections: Sequence["Collection"]) -> None:
    if not collections:
        say("There are no collections yet: `tabiya cases import FILE --collection NAME` makes one.")
        return
    say(f"{'Games':>10}{'Cases':>8}  Collection")
    say(*(f"{each.games:>10,}{each.cases:>8,}  {each.name}" for each in collections))


def show_check(report: "CheckReport") -> None:
    say(*(f"repaired: {problem}" for problem in report.repaired))
    say(*(f"problem: {problem}" for problem in report.problems))
    if report.backup:
        say(f"All that was there before the repair, damaged games too, is in {report.backup}.")
    if report.index_rebuilt:
        mended = report.index_files_mended
        say(f"Rebuilt the index{f'; {mended:,} of its files needed it' if mended else ''}.")
    if not report.problems:
        say(f"The case base is sound, with {counted(report.games, 'game')}.")
    elif report.repairable:
        say("`tabiya cases check --repair` makes a backup, and then mends what it can.")
    else:
        say("`tabiya cases restore FILE` goes back to a backup, and keeps what is there now.")


def _size(size: int) -> str:
    return f"{size / 1e6:,.{1 if size < 1e7 else 0}f} MB"
