"""What the terminal and the page say alike of an opponent."""

from collections.abc import Iterable, Iterator

from tabiya.advisor.preparation.report import surname
from tabiya.advisor.preparation.result import Branch, Pointer, Preparation, Repertoire
from tabiya.advisor.review.chapters import structure_title
from tabiya.advisor.review.player_games import LEAST_TO_JUDGE
from tabiya.advisor.review.result import Record, StructureRecord
from tabiya.common.english import counted
from tabiya.frontends.review import phrases

_KINDS = {
    "opening mistake": "Punish",
    "steer for": "Steer for",
    "expect": "Commonest structure",
    "avoid": "Avoid",
}


def name(report: Preparation) -> str:
    return surname(report.player)


def overview(report: Preparation) -> str:
    return f"{name(report)} scored {scored(report.record)}. {report.summary}".strip()


def scored(record: Record) -> str:
    """With no percentage, where the games are too few for one."""
    if share(record):
        return phrases.scored(record)
    return f"{phrases.results(record)} in {counted(record.games, 'game')}"


def share(record: Record) -> str:
    finished = record.wins + record.draws + record.losses
    return phrases.share(record) if finished >= LEAST_TO_JUDGE else ""


def repertoires(report: Preparation) -> Iterator[tuple[str, Repertoire]]:
    """Each under the colour that the reader would have."""
    yield "When you have White", report.as_black
    yield "When you have Black", report.as_white


def standing(report: Preparation, repertoire: Repertoire) -> str:
    colour = repertoire.side.capitalize()
    if not repertoire.record.games:
        return f"{name(report)} has {colour} in none of these games."
    return f"As {colour}: {scored(repertoire.record)}. {repertoire.summary}".strip()


def no_pointers(report: Preparation, repertoire: Repertoire) -> str:
    if not report.enough_games or any(each.kind != "expect" for each in repertoire.pointers):
        return ""
    if repertoire.record.games < 2 * LEAST_TO_JUDGE:
        return "These games are too few to say what to steer for." * bool(repertoire.record.games)
    return "No line or structure goes clearly worse than the others, so play what you know best."


def heading(pointer: Pointer) -> str:
    return f"{'Consider' if pointer.tentative else _KINDS[pointer.kind]}: {pointer.topic}"


def flattened(branches: Iterable[Branch], depth: int = 0) -> Iterator[tuple[int, Branch]]:
    for branch in branches:
        yield depth, branch
        yield from flattened(branch.branches, depth + 1)


def structure_name(structure: StructureRecord, repertoire: Repertoire) -> str:
    return structure_title(structure.name, structure.camp in (None, repertoire.side))


def verdict(entry: Branch | StructureRecord) -> str:
    return f"{entry.verdict} than usual" if entry.verdict else ""


def habits(report: Preparation) -> Iterator[tuple[str, list[str]]]:
    """Under their labels. One that has nothing to say is left out."""
    among = f"of the latest {report.reviewed} games"
    plays = [
        f"{each.plan}{f', most often {each.move}' * bool(each.move)}: in {each.games} {among}."
        for each in report.favourites
    ]
    likes, misses = (
        [f"{each.plan}: {phrases.habit_rate(each)}." for each in some]
        for some in (report.likes, report.habits)
    )
    errs = [f"{each.name}: in {each.games} {among}." for each in report.weaknesses]
    clock = [report.time_use.text] if report.time_use else []
    rows = (
        ("Likes", likes),
        ("Plays often", plays),
        ("Misses", misses),
        ("Goes wrong", errs),
        ("The clock", clock),
    )
    return (row for row in rows if row[1])


def no_plans(report: Preparation) -> str:
    is_blank = report.reviewed and not (report.likes or report.favourites or report.habits)
    return "No plan is played or missed often enough to call it a habit." if is_blank else ""
