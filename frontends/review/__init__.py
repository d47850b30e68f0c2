"""Presents a review, or a player's report: in the terminal, as PGN, and as a page."""
