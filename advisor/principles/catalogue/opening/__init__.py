"""The principles of the opening. No sign names an opening or a line: there is no book."""

from tabiya.advisor.principles.catalogue.general import GENERAL
from tabiya.advisor.principles.catalogue.opening.centre import CENTRE
from tabiya.advisor.principles.catalogue.opening.development import DEVELOPMENT, KING_SAFETY
from tabiya.advisor.principles.catalogue.opening.tempo import (
    EARLY_QUEEN,
    EXCHANGES,
    PROPHYLAXIS,
    TEMPO,
)

OPENING = (*GENERAL, CENTRE, DEVELOPMENT, KING_SAFETY, TEMPO, EARLY_QUEEN, PROPHYLAXIS, EXCHANGES)
