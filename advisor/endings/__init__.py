"""The theoretical endings that a club player is taught: their names, results and methods."""
