"""Tabiya, a chess middlegame advisor.

The names in `__all__` and those of `tabiya.engine` are the public API; see docs/api.md.
"""

import os
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from tabiya.advisor.defaults import DEFAULT_MARGIN, DEFAULT_TIME
from tabiya.common.errors import CaseBaseError, InputError, TabiyaError

if TYPE_CHECKING:
    import chess

    from tabiya.advisor.advice import Advice
    from tabiya.advisor.advisor import Advisor

__all__ = ["Advice", "Advisor", "CaseBaseError", "InputError", "TabiyaError", "advise"]


def advise(
    position: "str | chess.Board",
    *,
    time: float = DEFAULT_TIME,
    engine: bool = True,
    margin: int = DEFAULT_MARGIN,
    weights: Mapping[str, float] | None = None,
    structure: str | None = None,
    metric: str = "learned",
    collection: str | None = None,
    player: str | None = None,
    min_rating: int | None = None,
    idea: str | None = None,
    syzygy: str | os.PathLike[str] | None = None,
    db: str | os.PathLike[str] | None = None,
) -> "Advice":
    """Ask one question; see `Advisor.advise`. For many, keep an `Advisor` open."""
    from tabiya.advisor.advisor import Advisor

    with Advisor(db) as advisor:
        return advisor.advise(
            position,
            time=time,
            engine=engine,
            margin=margin,
            weights=weights,
            structure=structure,
            metric=metric,
            collection=collection,
            player=player,
            min_rating=min_rating,
            idea=idea,
            syzygy=syzygy,
        )


if not TYPE_CHECKING:

    def __getattr__(name: str) -> type:
        """These two load NumPy and SQLAlchemy, which users of the engine need not wait for."""
        if name in ("Advice", "Advisor"):
            return getattr(import_module(f"tabiya.advisor.{name.lower()}"), name)
        raise AttributeError(f"module 'tabiya' has no attribute {name!r}")
