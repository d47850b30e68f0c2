"""Chess knowledge as fuzzy tables: pawn structures, king cover, and the rules that set weights.

Everything here sees a side from its own end of the board: Black's pawns arrive flipped, so that
one table serves either colour.
"""
