"""Games, lines and scores as a player writes them."""

import chess

from tabiya.advisor.advice import Line, Plan, Precedent, Score
from tabiya.common.english import counted
from tabiya.frontends.console.streams import printable

_LONGEST_NAME = 24

#: In centipawns. A greater cost is that of a mate, missed or allowed.
DECISIVE = 10_000


def score(board: chess.Board, line: Line) -> str:
    """From White's side, as is the custom."""
    sign = 1 if board.turn == chess.WHITE else -1
    if line.mate is not None:
        return f"{'White' if sign * line.mate > 0 else 'Black'} mates in {abs(line.mate)}"
    return f"{sign * line.centipawns / 100:+.2f}"


def game_title(precedent: Precedent) -> str:
    """Surnames only: they fit, and the starter games have some wrong first names."""
    if precedent.title:
        return printable(precedent.title)
    white, black = (
        printable(name.partition(",")[0][:_LONGEST_NAME])
        for name in (precedent.white, precedent.black)
    )
    facts = (f"{white} - {black}", precedent.year, precedent.result.replace("1/2-1/2", "draw"))
    return ", ".join(str(fact) for fact in facts if fact not in (None, "*"))


def case_title(precedent: Precedent) -> str:
    """With where it is and how near."""
    where = "curated" if precedent.curated else f"move {precedent.fen.rpartition(' ')[2]}"
    turned = ", reversed" if precedent.reversed else ""
    return f"{game_title(precedent)} ({where}, {int(100 * precedent.similarity)}% alike{turned})"


def plan_title(plan: Plan) -> str:
    """The idea is that of the lead, so it comes before what follows."""
    lead, then, rest = plan.moves.partition(", then ")
    return printable(f"{plan.name}: {lead}{', ' * bool(plan.idea)}{plan.idea}{then}{rest}")


def verdict_label(plan: Plan) -> str:
    """In two or three words; empty if there is no verdict."""
    if not (verdict := plan.verdict):
        return ""
    if verdict.status == "playable":
        return "can be begun" if verdict.unprepared else "playable"
    if verdict.status == "prepare":
        is_its_own = plan.moves.startswith(f"{verdict.preparation[0]},")
        return "in that order" if is_its_own else f"after {verdict.preparation[0]}"
    # An answer from further down the line would make no sense on this board.
    answer = verdict.answer or ""
    if answer in verdict.line.moves[1:3] and not set("x+#").isdisjoint(answer):
        return f"fails: {answer}"
    if verdict.cost and verdict.line.mate is None and verdict.cost < DECISIVE:
        return f"costs {verdict.cost / 100:.1f}"
    return "not now"


def track_record(record: Score, side: str) -> str:
    """How a side scored with a plan, and whether that says anything."""
    text = f"{side} scored {record.points:.0%} in {counted(record.games, 'game')}"
    if record.edge is None or record.interval is None:
        return f"{text}, which cannot be compared with enough others."
    low, high = (round(100 * end) for end in record.interval)
    basis = "ratings and colour" if record.rated else "colour"
    verdict = "better" if low > 0 else "worse" if high < 0 else "no clear difference"
    return (
        f"{text}, and {record.others:.0%} with other plans. Allowing for {basis}, that is "
        f"{round(100 * record.edge):+} (95% interval {low:+} to {high:+}): {verdict}."
    )
