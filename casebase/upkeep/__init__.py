"""Counts, checks, backs up and restores a case base."""
