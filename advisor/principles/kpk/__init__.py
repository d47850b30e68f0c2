"""King and pawn against king: the way to the win, and the reasons for the result."""
