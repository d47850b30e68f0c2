"""Turns a position and its precedents into plans, candidates and a move. It prints nothing."""
