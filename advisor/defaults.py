"""The defaults of a question, kept apart so that the command line can show them cheaply."""

#: Seconds of search.
DEFAULT_TIME = 1.0

#: Centipawns by which the precedents' move may be worse than the search's.
DEFAULT_MARGIN = 40
