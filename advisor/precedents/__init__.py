"""What the retrieved games and curated cases say of this position."""
