"""The filter of the opening and the ending, and what it says of a move."""

import random
import re
import shutil

import chess
import chess.syzygy
import pytest
from support import played, random_game

from tabiya import InputError
from tabiya.advisor.principles.guidance import guidance
from tabiya.advisor.principles.move_filter import principles_of, shipped
from tabiya.advisor.principles.samples import lessons_in
from tabiya.casebase.game import Game
from tabiya.casebase.index.features import phase_of
from tabiya.casebase.openings import book_moves
from tabiya.casebase.pgn.files import games_in
from tabiya.engine.consequences import consequences


@pytest.fixture(autouse=True)
def no_tables(monkeypatch):
    monkeypatch.delenv("TABIYA_SYZYGY", raising=False)


@pytest.fixture
def syzygy(shared):
    return shared / "data/syzygy"


def board_of(text):
    return chess.Board(text) if "/" in text else played(text)


def guide(board, syzygy=None):
    return guidance(board, phase_of(board), syzygy)


def sans(board, moves):
    return {board.san(move) for move in moves}


def said(text, san):
    board = board_of(text)
    return guide(board).assess(board.parse_san(san))


@pytest.mark.parametrize(
    ("position", "move", "principle", "fact"),
    [
        ("", "e4", "centre", "puts a pawn in the centre"),
        ("e4", "c6", "centre", "prepares to challenge the pawn on e4"),
        ("e4 e5", "Nf3", "development", "brings out the knight"),
        ("e4 e5", "Nf3", "initiative", "threatens to take the pawn on e5"),
        ("e4 e5 Nf3", "Nc6", "safety", "meets the threat to the pawn on e5"),
        ("e4 e5 Nf3 Nc6 Bc4 Bc5", "O-O", "king safety", "castles"),
        ("d4 Nf6 c4 e6 Nc3 d5", "Bg5", "initiative", "pins the knight on f6"),
        ("e4 c5 Nf3 d6 d4 cxd4", "Nxd4", "material", "takes back on d4"),
        (
            "8/5ppp/6k1/8/8/8/5PPP/6K1 b - - 0 30",
            "Kf5",
            "active king",
            "brings the king towards the centre",
        ),
        (
            "r5k1/5ppp/8/P7/8/8/5PPP/3R2K1 w - - 0 30",
            "Ra1",
            "rook behind passed pawns",
            "puts the rook behind the pawn on a5",
        ),
        ("r5k1/5ppp/8/P7/8/8/5PPP/R5K1 w - - 0 30", "a6", "passed pawns", "pushes the passed pawn"),
        (
            "3r1k2/4bppp/8/P7/8/8/4BPPP/3R2K1 w - - 0 30",
            "Rxd8+",
            "exchanges",
            "exchanges pieces while ahead",
        ),
        ("8/p3k3/8/8/8/P2K4/1P6/8 b - - 0 30", "Kd7", "opposition", "takes the distant opposition"),
        ("8/p7/4k3/8/8/P2K4/1P6/8 b - - 0 30", "Kd5", "opposition", "takes the opposition"),
    ],
)
def test_a_move_is_said_to_follow_a_principle(position, move, principle, fact):
    assert (principle, fact) in [(r.principle, r.fact) for r in said(position, move).follows]


@pytest.mark.parametrize(
    ("position", "move", "principle", "fact"),
    [
        ("e4 e5", "Qh5", "early queen", "sends the queen far out early"),
        ("e4 e5", "Ke2", "king safety", "gives up castling"),
        ("e4 e5", "Bd3", "centre", "blocks the pawn on d2"),
        ("e4", "Nh6", "centre", "puts the knight on the rim"),
        ("e4", "a5", "tempo", "spends a move on a wing pawn"),
        ("Nf3 d5", "Ne5", "tempo", "moves the same piece twice running"),
        (
            played("Nf3 d5").fen(),
            "Ne5",
            "tempo",
            "moves the knight again before development is complete",
        ),
        ("e4 e5 Nf3", "Qg5", "safety", "lets the queen be taken on g5"),
        (
            "3r2k1/4bppp/8/8/8/8/4BPP1/3R1K2 w - - 0 30",
            "Rxd8+",
            "exchanges",
            "exchanges pieces while behind",
        ),
        (
            "8/8/8/p7/4K3/8/7P/7k w - - 0 50",
            "Kf4",
            "blockade",
            "steps out of the square of the pawn on a5",
        ),
    ],
)
def test_a_move_is_said_to_break_a_principle(position, move, principle, fact):
    assert (principle, fact) in [(r.principle, r.fact) for r in said(position, move).breaks]


def test_an_attacked_piece_has_cause_to_move_again():
    assert "tempo" not in [r.principle for r in said("e4 e5 Nf3 Nc6 Bb5 a6", "Ba4").breaks]


def test_the_first_moves_that_pass_are_the_classical_ones():
    board = chess.Board()
    passed = sans(board, guide(board).moves)
    assert {"e4", "d4", "Nf3", "c4"} <= passed
    assert not {"a4", "h4", "f3", "g4", "Na3", "Nh3"} & passed


@pytest.mark.parametrize(
    "line",
    [
        "e4 c6 d4 d5 e5 Bf5 h4",
        "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5 d5 exd5 Na5 Bb5+ c6",
        "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Bg5 e6 f4 Qb6 Qd2 Qxb2",
        "e4 d5 exd5 Qxd5 Nc3 Qa5",
        "e4 Nf6 e5 Nd5 d4 d6 c4 Nb6 f4",
        "e4 e5 f4 exf4 Nf3 g5 h4 g4",
        "d4 Nf6 c4 c5 d5 b5 cxb5 a6",
        "d4 f5 g3 Nf6",
        "Nf3 Nf6 c4 e6 d4 b6 a3",
    ],
)
def test_a_main_line_passes_and_is_not_faulted(line):
    board = chess.Board()
    for san in line.split():
        move, found = board.parse_san(san), guide(chess.Board(board.fen()))
        assert move in found.moves, san
        assert not found.assess(move).breaks, san
        board.push(move)


@pytest.mark.parametrize(("line", "san"), [("", "g4"), ("", "Nh3"), ("e4 e5", "Ke2")])
def test_a_name_does_not_make_a_main_line(line, san):
    board = played(line)
    assert board.parse_san(san) in book_moves(board)
    assert san not in sans(board, guide(board).moves)
    assert said(line, san).breaks


@pytest.mark.parametrize("phase", ["opening", "endgame"])
def test_every_sign_has_a_weight_that_goes_with_its_principle(phase):
    weights = {entry.sign.key: entry.weight for entry in shipped(phase, True).entries}
    signs = [
        (sign, direction)
        for principle in principles_of(phase)
        for direction, group in ((1, principle.followed), (-1, principle.broken))
        for sign in group
    ]
    assert len(weights) == len(signs)
    assert all(weights[sign.key] * direction > 0 for sign, direction in signs)
    assert not any(entry.sign.needs_history for entry in shipped(phase, False).entries)


def random_positions():
    for seed in range(12):
        game = random_game(seed, 260)
        while game.move_stack:
            if (
                phase_of(game) != "middlegame"
                and len(game.move_stack) % (3 if game.ply() < 20 else 23) == 0
            ):
                yield game.copy()
            game.pop()


def test_something_passes_and_every_man_named_is_on_the_board():
    for board in random_positions():
        found = guide(board)
        assert bool(found.moves) == any(board.legal_moves)
        assert set(found.moves) <= set(found.allowed) <= set(board.legal_moves)
        for move in board.legal_moves:
            assessment = found.assess(move)
            assert assessment.reason.endswith(".")
            facts = [remark.fact for remark in assessment.follows + assessment.breaks]
            for name, square in re.findall(r"the (\w+) on ([a-h][1-8])", " ".join(facts)):
                assert chess.piece_name(board.piece_type_at(chess.parse_square(square))) == name
            assert "gives check" not in facts or board.gives_check(move)


def test_colours_make_no_difference():
    for game in list(random_positions())[::4]:
        board = chess.Board(game.fen())
        mirrored = [
            chess.Move(move.from_square ^ 56, move.to_square ^ 56, move.promotion)
            for move in guidance(board.mirror(), phase_of(board)).moves
        ]
        if not guide(board).main_lines:
            assert guide(board).moves == mirrored


def test_consequences_count_out_what_is_threatened_and_left_to_be_taken():
    board = played("e4 e5 Nf3")
    found = {board.san(each.move): each for each in consequences(board)}
    assert found["Nf6"].threatened == (chess.BB_E4, 100)
    assert found["Nf6"].exposed == (chess.BB_E5, 100)
    assert found["Nc6"].exposed == (0, 0)
    assert found["Ba3"].gain < 0


def test_mates_in_one_are_seen_as_python_chess_sees_them():
    seen = 0
    for board in [*list(random_positions())[::3], played("e4 e5 Bc4 Nc6 Qh5"), played("f3 e5")]:
        for each in consequences(board):
            board.push(each.move)
            mated = False
            for reply in [move for move in board.legal_moves if board.gives_check(move)]:
                mated |= board.san(reply).endswith("#")
            board.pop()
            assert each.allows_mate == mated, (board.fen(), each.move)
            seen += mated
    assert seen > 15


def test_the_scholars_mate_is_not_allowed():
    moves = "e4 e5 Bc4 Nc6 Qh5"
    board = played(moves)
    assert sans(board, guide(board).moves) <= {"g6", "Qe7", "Qf6", "Nh6", "d5"}
    assert said(moves, "Nf6").reason == "It allows mate in one."
    assert "meets the threat of mate" in said(moves, "g6").reason


def test_a_move_that_no_table_covers_is_not_called_a_draw():
    fen = "7k/6P1/8/7P/8/8/8/K7 b - - 0 1"
    assert said(fen, "Kxg7").reason.startswith("By the KPK bitmap, it holds the draw.")
    assert said(fen, "Kh7").reason.startswith("No table covers it, whereas Kxg7 leads to a draw")


def test_a_mate_is_all_that_passes():
    board = played("f3 e5 g4")
    assert sans(board, guide(board).moves) == {"Qh4#"}
    assert said("f3 e5 g4", "Qh4#").reason == "It gives mate."


def test_the_opening_filter_keeps_the_masters_moves_in_few(shared):
    games = [
        g for g in games_in([shared / "data/games/masters-2022-2023.pgn.xz"]) if isinstance(g, Game)
    ]
    lessons = [lesson for game in games[::200] for lesson in list(lessons_in(game, "opening"))[:16]]
    for stack in (False, True):
        found = [(guide(board.copy(stack=stack)), move) for board, move in lessons]
        assert sum(move in each.moves for each, move in found) >= 0.85 * len(found)
        assert sum(len(each.moves) / len(each.chances) for each, _ in found) <= 0.4 * len(found)


@pytest.mark.parametrize(
    ("fen", "result", "moves"),
    [
        ("8/4k3/8/8/4K3/4P3/8/8 b - - 0 1", "draw", {"Ke6"}),
        ("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", "win", {"f8=R"}),
        ("8/5P2/k7/8/8/8/8/K7 w - - 0 1", "win", {"f8=Q"}),
        # A capture into a won pawn ending, and one into a drawn one by a side that cannot win.
        ("7k/8/8/2n5/1P6/1K6/8/8 w - - 0 1", "win", {"bxc5"}),
        ("7k/6P1/8/7P/8/8/8/K7 b - - 0 1", "draw", {"Kxg7"}),
    ],
)
def test_the_bitmap_decides(fen, result, moves):
    board = chess.Board(fen)
    found = guide(board)
    assert (found.source, found.result, sans(board, found.moves)) == ("bitbase", result, moves)


def test_a_move_that_throws_away_the_win_is_said_to():
    reason = said("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", "f8=Q").reason
    assert reason.startswith("By the KPK bitmap, it gives away the win.")
    assert "stalemate" in reason


def test_near_the_fiftieth_move_the_pawn_goes_before_the_king():
    fen = "k7/8/8/8/4K3/8/4P3/8 w - - {} 90"
    early, late = chess.Board(fen.format(0)), chess.Board(fen.format(99))
    assert all(san.startswith("K") for san in sans(early, guide(early).moves))
    assert sans(late, guide(late).moves) == {"e3"}


def test_a_lone_queen_is_neither_hung_nor_allowed_to_stalemate():
    board = chess.Board("7k/8/8/6Q1/8/8/8/K7 w - - 0 1")
    found = guide(board)
    assert (found.source, found.result) == ("principles", "win")
    assert sans(board, set(board.legal_moves) - set(found.allowed)) == {"Qg6", "Qg7+", "Qg8+"}


def random_endings(men, count):
    chance = random.Random(men)
    while count:
        board = chess.Board.empty()
        squares = chance.sample(chess.SQUARES, len(men) + 2)
        board.set_piece_map(
            dict(zip(squares, map(chess.Piece.from_symbol, f"{men}Kk"), strict=True))
        )
        board.turn = chance.choice(chess.COLORS)
        if board.is_valid() and not board.is_game_over():
            count -= 1
            yield board


def value_after(tables, board, move):
    after = board.copy()
    after.push(move)
    return -tables.probe_wdl(after)


@pytest.mark.parametrize("men", ["Pp", "Rp", "Qr", "Rn", "BP"])
def test_with_syzygy_no_move_that_passes_gives_anything_away(syzygy, men):
    with chess.syzygy.open_tablebase(syzygy) as tables:
        for board in random_endings(men, 8):
            found = guide(board, syzygy)
            assert found.decided, board.fen()
            assert {value_after(tables, board, m) for m in found.moves} == {tables.probe_wdl(board)}


def test_without_syzygy_whatever_is_claimed_is_true(syzygy):
    with chess.syzygy.open_tablebase(syzygy) as tables:
        for board in [b for men in ("Pp", "Pn", "PP", "Rp", "R") for b in random_endings(men, 25)]:
            found, value = guide(board), tables.probe_wdl(board)
            assert found.result in (None, {2: "win", 0: "draw", -2: "loss"}[value]), board.fen()
            assert max(value_after(tables, board, move) for move in found.allowed) == value


def test_with_syzygy_the_first_move_that_passes_leads_to_mate(syzygy, monkeypatch):
    monkeypatch.setenv("TABIYA_SYZYGY", str(syzygy))
    board = chess.Board("8/8/8/8/3k4/8/8/KR6 w - - 0 1")
    while not board.is_game_over():
        board.push(guide(chess.Board(board.fen())).moves[0])
    assert board.is_checkmate()
    assert board.fullmove_number <= 17


def test_the_fifty_move_rule_spoils_a_long_win(syzygy):
    board = chess.Board("8/8/8/8/3k4/8/8/KR6 w - - 95 90")
    found = guide(board, syzygy)
    assert found.result == "draw"
    assert "but for the fifty-move rule" in found.assess(found.moves[0]).reason


def test_a_capture_into_the_tables_is_found(syzygy):
    board = chess.Board("7k/8/8/2r5/1P6/8/8/1K4R1 w - - 0 1")
    found = guide(board, syzygy)
    assert (found.source, sans(board, found.moves)) == ("bitbase", {"bxc5"})


def test_result_tables_alone_keep_the_win(syzygy, tmp_path):
    for name in ("KRvK", "KQvK", "KQvKR"):
        shutil.copy(syzygy / f"{name}.rtbw", tmp_path)
    board = chess.Board("8/8/2k5/3r4/8/8/8/K3Q3 w - - 0 1")
    with chess.syzygy.open_tablebase(syzygy) as tables:
        wins = {move for move in board.legal_moves if value_after(tables, board, move) == 2}
    assert set(guide(board, tmp_path).moves) == wins


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (None, "No such file|cannot find|not found"),  # In each system's words.
        ({}, "holds no Syzygy tables"),
        ({"KRvK.rtbz": 80}, "no .rtbw files"),
        ({"KRvK.rtbw": 50}, "KRvK.rtbw is damaged or cut short"),
        ({"KRvK.rtbw": 80}, "is damaged"),
    ],
)
def test_unusable_tables_are_refused_with_the_cause(tmp_path, files, words):
    folder = tmp_path / "tables"
    if files is not None:
        folder.mkdir()
        for name, size in files.items():
            (folder / name).write_bytes(bytes(size))
    with pytest.raises(InputError, match=words):
        guide(chess.Board("8/8/8/8/3k4/8/8/KR6 w - - 0 1"), folder)
