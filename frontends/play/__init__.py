"""`tabiya play`: a game in the terminal. Start at `table.py`."""
