"""Brings games in, and keeps one of each."""
