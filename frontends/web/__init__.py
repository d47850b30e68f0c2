"""`tabiya serve`: the advice on a board, in a browser. See docs/web.md."""
