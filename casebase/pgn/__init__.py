"""Reads and writes games and positions as text."""
