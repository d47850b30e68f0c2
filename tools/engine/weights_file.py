"""Reads and rewrites the numbers in engine/native/eval/weights.h, leaving its comments alone."""

import math
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_DECLARATION = re.compile(r"^    Pair (\w+)((?:\[\d+\])*) = ([^;]*);", re.MULTILINE)
_COLUMNS = 100


@dataclass(frozen=True)
class Term:
    """A named table of weights, and its rows in the array of all weights."""

    name: str
    shape: tuple[int, ...]
    rows: slice


def read_weights(path: Path) -> tuple[list[Term], NDArray[np.float32]]:
    """The terms in the order of memory, and one (middlegame, endgame) row for each weight."""
    terms: list[Term] = []
    numbers: list[int] = []
    for name, dimensions, initialiser in _DECLARATION.findall(path.read_text()):
        shape = tuple(map(int, re.findall(r"\d+", dimensions)))
        size, first = math.prod(shape), len(numbers) // 2
        values = [int(number) for number in re.findall(r"-?\d+", initialiser)] or [0, 0] * size
        if len(values) != 2 * size:
            raise ValueError(f"{name} needs {size} pairs or none, but has {len(values)} numbers")
        terms.append(Term(name, shape, slice(first, first + size)))
        numbers += values
    return terms, np.array(numbers, dtype=np.float32).reshape(-1, 2)


def write_weights(path: Path, terms: list[Term], weights: NDArray[np.float32]) -> None:
    """Puts the weights, rounded, in place of those in the file."""
    tables = {t.name: np.rint(weights[t.rows]).astype(int).reshape(*t.shape, 2) for t in terms}

    def declaration(match: re.Match[str]) -> str:
        head = f"    Pair {match[1]}{match[2]} = "
        return f"{head}{_braced(tables[match[1]], indent=4, room=_COLUMNS - len(head))};"

    path.write_text(_DECLARATION.sub(declaration, path.read_text()))


def _braced(table: NDArray[np.int_], indent: int, room: int) -> str:
    """Nested braces: on one line if they fit in `room` columns, else a row to a line."""
    flat = str(table.tolist()).replace("[", "{").replace("]", "}")
    if len(flat) < room:
        return flat
    margin = " " * (indent + 2)
    if table.ndim == 2:
        unbreakable = re.sub(r"(\d), ", r"\1,_", flat[1:-1])
        rows = [row.replace("_", " ") for row in textwrap.wrap(unbreakable, _COLUMNS - indent - 4)]
    else:
        rows = [f"{_braced(row, indent + 2, _COLUMNS - len(margin))}," for row in table]
    return "{" + "".join(f"\n{margin}{row}" for row in rows).rstrip(",") + "}"
