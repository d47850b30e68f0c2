"""What to know of an opponent before a game."""
