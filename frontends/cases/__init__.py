"""Cases, games and structures on the terminal and as JSON."""
