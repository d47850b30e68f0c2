"""`tabiya play`: a game in the terminal. Start at `loop.py`."""
