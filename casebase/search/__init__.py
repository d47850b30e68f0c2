"""Finds games and cases by player, collection, text or pawn structure."""
