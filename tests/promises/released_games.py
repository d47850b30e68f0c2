"""Games between invented players."""

import random

import chess
import chess.pgn

MINORITY_ATTACK = """[Event "Club championship"]
[Site "Köln"]
[Date "2019.03.09"]
[Round "4"]
[White "Müller, Jürgen"]
[Black "Adams, Ann"]
[Result "1-0"]
[WhiteElo "2210"]
[BlackElo "2105"]
[Annotator "Coach"]

1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. cxd5 exd5 5. Bg5 Be7 6. e3 c6 7. Bd3 Nbd7 8. Qc2 O-O 9. Nf3 Re8
10. O-O Nf8 11. Rab1 Ng6 12. b4 $1 { The lever comes. } ( 12. h3 Ne4 ) 12... a6 13. a4 Ne4
14. Bxe7 Qxe7 15. b5 axb5 16. axb5 Bg4 17. Bxe4 dxe4 18. Nd2 Bf5 19. bxc6 bxc6 20. Ne2 Nh4
21. Ng3 Bg6 22. Rfc1 Rac8 1-0

"""

OTHERS = """[Event "Juniors"]
[Date "2021.??.??"]
[White "Adams, Ann"]
[Black "Brown, Ben"]
[Result "0-1"]

1. f3 e5 2. g4 Qh4# 0-1

[Event "Study"]
[White "Brown, Ben"]
[Black "Иванов, Иван"]
[Result "*"]
[SetUp "1"]
[FEN "8/4P1k1/8/4K3/8/8/8/8 w - - 0 60"]

60. e8=R Kf7 *

[White "Clark, Cleo"]
[Black "Brown, Ben"]
[Result "1/2-1/2"]

1. e4 Nf6 2. e5 d5 3. exd6 exd6 1/2-1/2

"""

#: Here every master has the same plan for Black, so no short search can miss it.
KINGS_INDIAN = """[White "Brown, Ben"]
[Black "Clark, Cleo"]
[Result "*"]

1. d4 Nf6 2. c4 g6 3. Nc3 Bg7 4. e4 d6 5. Nf3 O-O 6. Be2 e5 7. O-O Nc6 8. d5 Ne7 9. Ne1 Nd7
10. Be3 f5 11. f3 f4 12. Bf2 g5 13. b4 Nf6 14. Kh1 Ng6 *

"""

ILLEGAL = '[White "Adams, Ann"]\n[Black "Nobody"]\n[Result "*"]\n\n1. e4 e5 2. Ke3 *\n\n'

_CARLSBAD = "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 Be7 e3 c6 Bd3 Nbd7 Qc2 O-O Nf3 Re8 O-O Nf8 h3 Be6"
_SHUFFLE = "Kh1 Rc8 Kg1 Rb8 Rfe1 Ra8 Kh1 Rc8 Kg1 Rb8 Rf1 a6 Kh1 Rc8 Kg1 Ra8 Rfe1 Rb8"


def _pgn(board, **tags):
    game = chess.pgn.Game.from_board(board)
    game.headers.update(tags)
    return f"{game}\n\n"


def bad_habits(games):
    """In each, Adams moves to and fro with no plan, and then gives her queen away."""
    board = chess.Board()
    for san in f"{_CARLSBAD} {_SHUFFLE} Qa4 Rc8 Qxc6 Rxc6".split():
        board.push_san(san)
    tags = {"White": "Adams, Ann", "Result": "0-1"}
    return "".join(_pgn(board, Black=f"Rival {n}", Round=str(n), **tags) for n in range(games))


def rook_pawn_openings(games):
    """Random openings in which both sides push the rooks' pawns early, as no principle advises."""
    chooser, texts = random.Random(1), []
    for number in range(games):
        board = chess.Board()
        while board.ply() < 10 and not board.is_game_over():
            moves = sorted(board.legal_moves, key=chess.Move.uci)
            liked = [move for move in moves if move.uci() in ("a2a4", "a7a5")]
            board.push(chooser.choice(liked if liked and board.ply() > 3 else moves))
        texts.append(_pgn(board, White=f"White {number}", Black=f"Black {number}"))
    return "".join(texts)
