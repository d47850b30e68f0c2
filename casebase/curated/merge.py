"""Joins two versions of an entry so that nothing that either person wrote is lost."""

from dataclasses import replace

from tabiya.casebase.curated.checks import FactError, checked
from tabiya.casebase.curated.entries import FIELDS, Entry, Shape, one_line
from tabiya.casebase.curated.text import in_order


def merged(base: Entry | None, ours: Entry, theirs: Entry) -> Entry:
    """Each side's changes since `base`, which is None if their common version is unknown.

    Where both changed one fact, ours stands and theirs becomes a `conflict` line. Of a list, such
    as the plans, every line that either side added is kept.
    """
    facts: dict[str, tuple[str, ...]] = {}
    clashes = []
    for key, shape in FIELDS[ours.kind].items():
        old, our, their = base[key] if base else (), ours[key], theirs[key]
        if our == their or their == old:
            facts[key] = our
        elif our == old:
            facts[key] = their
        elif shape is Shape.LIST:
            dropped = set(old) - (set(our) & set(their))
            facts[key] = tuple(line for line in our + their if line not in dropped)
        else:
            facts[key] = our
            clashes.append(key)
    together = replace(ours, versions=in_order(ours.versions + theirs.versions))
    try:
        return checked(_with_conflicts(together.changed(facts), theirs, clashes))
    except FactError:
        # Each is sound alone but not the mixture: one moved the men that the other's plan needs.
        differing = [key for key in theirs.facts if theirs[key] != ours[key]]
        return _with_conflicts(together, theirs, differing)


def _with_conflicts(entry: Entry, theirs: Entry, keys: list[str]) -> Entry:
    lost = [f"{key}: {line}" for key in keys for line in theirs[key] or ["(deleted)"] if line]
    standing = {one_line(f"{key}: {line}") for key, lines in entry.facts.items() for line in lines}
    conflicts = (*entry["conflict"], *lost)
    return entry.changed({"conflict": [c for c in conflicts if one_line(c) not in standing]})
