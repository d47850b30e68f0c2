"""Lessons: an idea, model games that show it, and exercises that a long search has confirmed."""
