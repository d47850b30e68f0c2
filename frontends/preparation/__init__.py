"""A report on an opponent, as text and as a page."""
