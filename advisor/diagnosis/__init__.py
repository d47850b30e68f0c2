"""What is going on in a position, and what a move does there. Each claim is shown by a line."""
