"""Which games advice may draw on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scope:
    """A game must pass every limit that is set."""

    collection: str | None = None
    #: With either colour; see `players.is_called`.
    player: str | None = None
    #: Of both players. A game without both ratings is left out.
    min_rating: int | None = None


EVERY_GAME = Scope()
