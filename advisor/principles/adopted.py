"""The opening principles that a user has adopted. They are kept in the data folder."""

import json
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import chess

from tabiya.advisor.principles.move_filter import MoveFilter, shipped, weighted
from tabiya.casebase.index.features import Phase
from tabiya.casebase.store.location import home
from tabiya.common.errors import InputError
from tabiya.common.files import replacing
from tabiya.common.progress import Progress, exclusive

if TYPE_CHECKING:
    from tabiya.advisor.principles.patterns import Pattern

VERSION = 1
MOST_PRINCIPLES = 500
MOST_WEIGHT = 5

_MOST_BYTES = 1_000_000


def file() -> Path:
    return home() / "principles.json"


def filter_for(phase: Phase, has_history: bool) -> MoveFilter:
    """The shipped principles and the user's. Raises `InputError` if the file is damaged."""
    if phase == "opening" and (stored := _stored()):
        return _extended(stored, has_history)
    return shipped(phase, has_history)


@lru_cache(maxsize=4)
def _extended(stored: bytes, has_history: bool) -> MoveFilter:
    own = (pattern.principle(weight) for pattern, weight in _parsed(stored).items())
    return MoveFilter(shipped("opening", has_history).entries, weighted(own, {}))


def adopted() -> dict["Pattern", float]:
    """Each with its weight. Raises `InputError`."""
    stored = _stored()
    return _parsed(stored) if stored else {}


def adopt(principles: Mapping["Pattern", float]) -> None:
    """The weight of one that is already adopted was fitted on top of the old, so the two add up."""
    with _locked():
        kept = adopted()
        for pattern, weight in principles.items():
            kept[pattern] = round(
                max(-MOST_WEIGHT, min(kept.get(pattern, 0) + weight, MOST_WEIGHT)), 2
            )
        _store({pattern: weight for pattern, weight in kept.items() if weight})


def forget(numbers: Collection[int]) -> dict["Pattern", float]:
    """Counting from 1. Gives those that went. Raises `InputError`, and then none goes."""
    with _locked():
        kept = adopted()
        patterns = dict(enumerate(kept, 1))
        if unknown := [number for number in numbers if number not in patterns]:
            raise InputError(f"you have no principle {unknown[0]}: see `tabiya principles list`")
        gone = {patterns[number]: kept.pop(patterns[number]) for number in sorted(set(numbers))}
        _store(kept)
    return gone


def forget_all() -> Path | None:
    """Puts the file aside unread, since it may be damaged, and says where."""
    with _locked():
        return file().replace(file().with_suffix(".json.old")) if file().exists() else None


def _locked() -> AbstractContextManager[None]:
    home().mkdir(parents=True, exist_ok=True)
    return exclusive(file().with_suffix(".lock"), Progress())


def _store(principles: Mapping["Pattern", float]) -> None:
    """Replaces the file whole, or not at all."""
    if len(principles) > MOST_PRINCIPLES:
        raise InputError(f"at most {MOST_PRINCIPLES} principles can be kept: forget some first")
    entries = [{**fields_of(pattern), "weight": weight} for pattern, weight in principles.items()]
    with replacing(file()) as stream:
        stream.write(
            json.dumps({"version": VERSION, "opening": entries}, indent=1).encode() + b"\n"
        )


def fields_of(pattern: "Pattern") -> dict[str, str]:
    return {
        "piece": chess.piece_name(pattern.piece),
        "to": chess.square_name(pattern.square),
        "when": pattern.condition,
    }


def _stored() -> bytes:
    try:
        with file().open("rb") as stream:
            return stream.read(_MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise InputError(f"cannot read {file()}: {error.strerror}") from error


def _parsed(stored: bytes) -> dict["Pattern", float]:
    try:
        if len(stored) > _MOST_BYTES:
            raise ValueError(f"it is over {_MOST_BYTES // 10**6} MB long")
        match json.loads(stored):
            case {"version": version} if version != VERSION:
                raise ValueError("it was written by another version of Tabiya")
            case {"opening": list(entries)} if len(entries) <= MOST_PRINCIPLES:
                return dict(map(_entry, entries))
        raise ValueError(f'it has no list "opening" of at most {MOST_PRINCIPLES} principles')
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"cannot use your principles in {file()}: {error}. "
            "Mend the file, or run `tabiya principles forget --all`"
        ) from None


def _entry(entry: Any) -> tuple["Pattern", float]:
    from tabiya.advisor.principles.patterns import CONDITIONS, Pattern

    match entry:
        case {"piece": str(piece), "to": str(to), "when": str(when), "weight": int() | float()}:
            piece, to, when = (" ".join(name.lower().split()) for name in (piece, to, when))
            for name, known in (
                (piece, chess.PIECE_NAMES),
                (to, chess.SQUARE_NAMES),
                (when, CONDITIONS),
            ):
                if name not in known:
                    raise ValueError(f"{name[:40]!r} is unknown")
            if not 0 < abs(entry["weight"]) <= MOST_WEIGHT:
                raise ValueError(
                    f"a weight must be from -{MOST_WEIGHT} to {MOST_WEIGHT}, and not 0"
                )
            pattern = Pattern(chess.PIECE_NAMES.index(piece), chess.parse_square(to), when)
            return pattern, float(entry["weight"])
    raise ValueError('a principle needs "piece", "to", "when" and "weight"')
