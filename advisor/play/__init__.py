"""One player for all three phases, which `play` and `uci` share. Start at `player.py`."""
