"""Named principles that filter the moves of the opening and the ending. Start at guidance.py."""
