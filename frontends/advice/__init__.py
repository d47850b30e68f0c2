"""`tabiya advise` on the terminal and as JSON. Start at printer.py."""
