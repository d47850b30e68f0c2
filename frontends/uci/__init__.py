"""Tabiya as a UCI engine. Start at session.py."""
