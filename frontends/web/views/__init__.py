"""What the page shows, as JSON that is not public. The words are the terminal's."""
