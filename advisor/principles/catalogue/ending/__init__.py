"""The principles of the ending."""

from tabiya.advisor.principles.catalogue.ending.kings import ACTIVE_KING, MATING, OPPOSITION
from tabiya.advisor.principles.catalogue.ending.pawns import BLOCKADE, PASSED_PAWNS
from tabiya.advisor.principles.catalogue.ending.pieces import (
    ACTIVE_ROOK,
    CENTRALISATION,
    EXCHANGES,
    FORCING,
    ROOK_BEHIND,
    TARGETS,
)
from tabiya.advisor.principles.catalogue.general import GENERAL

ENDING = (
    *GENERAL,
    ACTIVE_KING,
    PASSED_PAWNS,
    BLOCKADE,
    ROOK_BEHIND,
    ACTIVE_ROOK,
    TARGETS,
    CENTRALISATION,
    EXCHANGES,
    FORCING,
    OPPOSITION,
    MATING,
)
