"""What several principles of this phase speak of."""

import chess

from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.common.geometry import squares

CENTRE_FILES = chess.BB_FILE_D | chess.BB_FILE_E
RIM = chess.BB_FILE_A | chess.BB_FILE_H
THEIR_HALF = chess.BB_ALL << 32 & chess.BB_ALL
KINGSIDE, C3_F3 = squares("f1 g1"), squares("c3 f3")
D4_E4, C3_TO_E3, POSTS = squares("d4 e4"), squares("c3 d3 e3"), squares("b4 g4")


def at_home(m: MoveFacts) -> int:
    return m.scene.undeveloped.bit_count()
