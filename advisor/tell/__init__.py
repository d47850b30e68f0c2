"""Puts the findings together as the sentences on the move and on what is urgent."""
