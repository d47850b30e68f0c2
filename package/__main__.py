"""`python -m tabiya` is the `tabiya` command."""

from tabiya.cli import main

main()
