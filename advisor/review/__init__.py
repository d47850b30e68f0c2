"""Reviews a game by its plans, and a player by many games. Start at reviewer.py."""
