"""A curated case as running text, for a PGN comment or a worksheet."""

from tabiya.casebase.curated.entries import Entry
from tabiya.common.english import listed, side
from tabiya.common.hops import written


def case_in_words(entry: Entry) -> str:
    """Its plans and then its note, on one line."""
    board, sentences = entry.board(), []
    for plan in entry.plans():
        name = f" ({plan.name})" if plan.name else ""
        needs = f", given: {listed(map(str, plan.conditions))}" if plan.conditions else ""
        idea = f" Idea: {plan.idea.rstrip('.')}." if plan.idea else ""
        moves = written(board, plan.steps)
        sentences.append(f"{side(plan.colour)}'s plan{name}: {moves}{needs}.{idea}")
    return " ".join([*sentences, *entry.text("note").split()])
