"""What advice states as fact is checked against the board, square by square."""

import re
from collections import Counter

import chess

from tabiya.advisor.features.point_count import count_points
from tabiya.advisor.planning.kind_facts import Destination
from tabiya.advisor.planning.kinds import kind_of, kinds
from tabiya.common.material import material_words

WHITE, BLACK = chess.WHITE, chess.BLACK
VALUE = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}


def pawns(board, colour, *files):
    """As (file, rank) pairs."""
    places = (divmod(square, 8)[::-1] for square in board.pieces(chess.PAWN, colour))
    return [(file, rank) for file, rank in places if file in files]


def man(board, file, rank):
    piece = board.piece_at(chess.square(file, rank))
    return piece.symbol() if piece else ""


def no_pawn_can_attack(board, file, rank):
    return all(r <= rank for _, r in pawns(board, BLACK, file - 1, file + 1))


def is_outpost(board, file, rank):
    is_guarded = any(r == rank - 1 for _, r in pawns(board, WHITE, file - 1, file + 1))
    return rank >= 3 and is_guarded and no_pawn_can_attack(board, file, rank)


def fixed_on_its_colour(board, file, rank):
    ours = pawns(board, WHITE, *range(8))
    return sum((f + r - file - rank) % 2 == 0 and man(board, f, r + 1) == "p" for f, r in ours)


#: For White, of a square that the point names.
TRUE_OF = {
    "isolated_pawn": lambda b, f, r: man(b, f, r) == "P" and not pawns(b, WHITE, f - 1, f + 1),
    "doubled_pawn": lambda b, f, r: len(pawns(b, WHITE, f)) > 1,
    "backward_pawn": lambda b, f, r: (
        man(b, f, r) == "P"
        and not pawns(b, BLACK, f)
        and min(rank for _, rank in pawns(b, WHITE, f - 1, f + 1)) > r
    ),
    "hanging_pawns": lambda b, f, r: (
        not pawns(b, BLACK, f) and [rank for _, rank in pawns(b, WHITE, f - 1, f, f + 1)] == [r, r]
    ),
    "passed_pawn": lambda b, f, r: (
        man(b, f, r) == "P" and all(rank <= r for _, rank in pawns(b, BLACK, f - 1, f, f + 1))
    ),
    "cramping_pawn": lambda b, f, r: r >= 4 and man(b, f, r) + man(b, f, r + 1) == "Pp",
    "open_file": lambda b, f, r: (
        man(b, f, r) == "R" and not pawns(b, WHITE, f) + pawns(b, BLACK, f)
    ),
    "half_open_file": lambda b, f, r: pawns(b, BLACK, f) and not pawns(b, WHITE, f),
    "outpost": lambda b, f, r: man(b, f, r) in ("N", "B") and is_outpost(b, f, r),
    "outpost_in_reach": lambda b, f, r: not man(b, f, r).isupper() and is_outpost(b, f, r),
    "seventh_rank": lambda b, f, r: (man(b, f, r), r) == ("R", 6),
    "long_diagonal": lambda b, f, r: man(b, f, r) == "B" and (f == r or f + r == 7),
    "bad_bishop": lambda b, f, r: man(b, f, r) == "B" and fixed_on_its_colour(b, f, r) >= 2,
    "trapped_rook": lambda b, f, r: (man(b, f, r), r, b.king(WHITE) // 8) == ("R", 0, 0),
    "king_attack": lambda b, f, r: man(b, f, r) == "k" and b.pieces(chess.QUEEN, WHITE),
    "king_shelter": lambda b, f, r: (
        man(b, f, r) == "K"
        and sum(r <= rank <= r + 2 for _, rank in pawns(b, WHITE, f - 1, f, f + 1)) <= 1
    ),
}


def test_every_point_is_true_of_the_board(master_moves):
    seen = Counter()
    for board, _ in master_moves:
        count = count_points(board)
        for account, view, flip in ((count.white, board, 0), (count.black, board.mirror(), 56)):
            points = account.assets + account.weaknesses
            for point in points:
                seen[point.name] += 1
                for name in point.squares:
                    rank, file = divmod(chess.parse_square(name) ^ flip, 8)
                    assert TRUE_OF[point.name](view, file, rank), (board.fen(), point)
                    assert name in point.text or f"{name[0]}-" in point.text
            names = {point.name for point in points}
            bishops = [len(view.pieces(chess.BISHOP, colour)) for colour in chess.COLORS]
            assert ("bishop_pair" in names) == (bishops[0] == 2 > bishops[1]), board.fen()
            if "material" in names:
                symbols = map(str, view.piece_map().values())
                assert sum(VALUE[s.lower()] * (1 if s.isupper() else -1) for s in symbols) > 0
            files = [file for file in range(8) if pawns(view, WHITE, file)]
            is_isolated = any(not pawns(view, WHITE, file - 1, file + 1) for file in files)
            assert ("isolated_pawn" in names) == is_isolated
    assert len(master_moves) > 3000 and seen.keys() >= TRUE_OF.keys()


def test_every_idea_is_true_of_the_move(master_moves):
    seen = Counter()
    for board, move in master_moves:
        flip = 0 if board.turn == WHITE else 56
        board = board.mirror() if flip else board
        source, target = move.from_square ^ flip, move.to_square ^ flip
        goal = Destination(board, board.piece_type_at(source), source, target)
        if move.promotion or board.is_en_passant(chess.Move(source, target)):
            continue
        if not (kind := kind_of(goal)):
            continue
        seen[kind.name] += 1
        idea, (rank, file) = kind.words_for(goal)[0], divmod(target, 8)
        after = board.copy()
        after.push(chess.Move(source, target))
        for piece, name in re.findall(r"(pawn|knight|bishop|queen) on ([a-h][1-8])", idea):
            expected = chess.Piece(chess.PIECE_NAMES.index(piece), BLACK)
            assert board.piece_at(chess.parse_square(name)) == expected, (board.fen(), idea)
        if re.match(r"to (challenge|undermine|press|drive off|attack the|control|guard)", idea):
            for name in re.findall("[a-h][1-8]", idea):
                assert chess.parse_square(name) in after.attacks(target), (board.fen(), idea)
        if kind.name == "Open file":
            assert not pawns(board, WHITE, file) + pawns(board, BLACK, file)
        if kind.name == "Half-open file":
            assert pawns(board, BLACK, file) and not pawns(board, WHITE, file)
        if kind.name == "Outpost":
            assert no_pawn_can_attack(board, file, rank)
        if kind.name == "Passed pawn":
            assert all(r <= rank for _, r in pawns(board, BLACK, file - 1, file, file + 1))
        if kind.name == "Doubling rooks":
            assert [man(after, file, r) for r in range(8)].count("R") == 2
        assert not re.search(r"(challenge|control|guard|press|the|from|at|,) *$|  |\{", idea), idea
    assert len(seen) >= 35 and len({kind.name for kind in kinds()}) >= 40


def test_material_is_named_as_players_name_it():
    assert material_words((1, 0, 0, 0)) == "a pawn"
    assert material_words((-2, 1, 0, 0)) == "a piece for two pawns"
    assert material_words((1, -1, 1, 0)) == "the exchange and a pawn"
    assert material_words((0, 2, -1, 0)) == "two pieces for a rook"
