"""The groups of commands under `tabiya`. Like cli.py, they parse, call and set the exit status."""
