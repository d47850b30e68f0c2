"""The options of a question, checked once."""

from collections.abc import Mapping
from dataclasses import dataclass

from tabiya.casebase.errors import InputError
from tabiya.casebase.weights import checked_overrides
from tabiya.fuzzy_tables.structures import Structure, find_structure

MAX_TIME = 86_400


@dataclass(frozen=True)
class Settings:
    time: float
    engine: bool
    margin: int
    weights: Mapping[str, float]
    structure: Structure | None

    @classmethod
    def checked(
        cls,
        time: float,
        engine: bool,
        margin: int,
        weights: Mapping[str, float],
        structure: str | None,
    ) -> "Settings":
        """Raises `InputError`."""
        if not 0 < time <= MAX_TIME:
            raise InputError(
                f"the time must be above 0 and at most {MAX_TIME} seconds, not {time:g}"
            )
        if not margin >= 0:
            raise InputError(f"the margin must be 0 or more centipawns, not {margin}")
        try:
            chosen = None if structure is None else find_structure(structure)
        except LookupError as error:
            raise InputError(str(error)) from None
        return cls(time, engine, margin, checked_overrides(weights), chosen)
