"""A lesson on the terminal, as PGN for a study, and as a worksheet."""
