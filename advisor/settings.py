"""The options of a question, checked once."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tabiya.advisor.defaults import DEFAULT_MARGIN, DEFAULT_TIME
from tabiya.casebase.index.costs import METRICS
from tabiya.casebase.index.weights import checked_overrides
from tabiya.casebase.scope import EVERY_GAME, Scope
from tabiya.common.errors import InputError, quoted
from tabiya.fuzzy_tables.structures import Structure, find_structure

MAX_TIME = 86_400


@dataclass(frozen=True)
class Settings:
    """Raises `InputError`."""

    time: float = DEFAULT_TIME
    engine: bool = True
    margin: int = DEFAULT_MARGIN
    weights: Mapping[str, float] = field(default_factory=dict)
    structure: str | None = None
    metric: str = "learned"
    scope: Scope = EVERY_GAME
    #: Folders of Syzygy tables. None is what TABIYA_SYZYGY names.
    syzygy: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        if not 0 < self.time <= MAX_TIME:
            raise InputError(
                f"the time must be above 0 and at most {MAX_TIME} seconds, not {self.time:g}"
            )
        if not self.margin >= 0:
            raise InputError(f"the margin must be 0 or more centipawns, not {self.margin}")
        if self.metric not in METRICS:
            names = " or ".join(METRICS)
            raise InputError(f"the metric is {names}, not {quoted(self.metric)}")
        if (self.scope.min_rating or 0) < 0:
            raise InputError(f"the least rating must be 0 or more, not {self.scope.min_rating}")
        if self.syzygy:
            from tabiya.advisor.principles.tablebases import open_tables

            open_tables(self.syzygy)
        object.__setattr__(self, "weights", checked_overrides(self.weights))

    def structure_among(self, own: Sequence[Structure]) -> Structure | None:
        """Among the shipped ones and the user's own. Raises `InputError`."""
        try:
            return None if self.structure is None else find_structure(self.structure, own)
        except LookupError as error:
            raise InputError(str(error)) from None
