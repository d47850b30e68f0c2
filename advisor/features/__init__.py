"""What is true of a board or a line, with no cases and no search."""
