"""Reads games, keeps them in SQL, indexes their positions, and retrieves the most similar."""
