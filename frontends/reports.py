"""What the `cases` commands print."""

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.importer import ImportReport
from tabiya.frontends.streams import printable
from tabiya.frontends.wording import counted


def show_case_base(case_base: CaseBase) -> None:
    games = counted(case_base.count_games(), "game")
    state = f"is ready, with {games}" if case_base.just_created else f"already exists, with {games}"
    print(printable(f"The case base {case_base.location} {state}."))


def show_import(report: ImportReport) -> None:
    for skipped in report.skipped:
        print(printable(f"{skipped.file}:{skipped.line}: skipped: {skipped.reason}"))
    print(
        f"Imported {counted(report.imported, 'game')}; {counted(report.duplicates, 'duplicate')}; "
        f"{len(report.skipped):,} skipped."
    )
