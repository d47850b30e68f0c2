"""What is measured of a position, how two are compared, and the files that are scanned."""
