"""The engine checks the move, the plans and the user's idea. Start at revision.py."""
