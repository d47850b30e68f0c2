"""The `structures` commands, and finding structures in games."""

import chess
import pytest
from coaching_support import GAMES, Coach, editor
from support import CARLSBAD, import_text, pgn_of, played, random_game

from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.skeletons import skeletons

#: White's tripled c-pawns, which no shipped structure has.
TRIPLED = [
    "4k3/p1p2ppp/3p4/2P1p3/2P5/2P5/P4PPP/4K3 w - - 0 1",
    "4k3/2p2ppp/p2p4/2P1p3/P1P5/2P4P/5PP1/4K3 w - - 0 1",
]


@pytest.fixture
def coach(any_case_base, any_db):
    return Coach(any_case_base, any_db)


@pytest.fixture
def ann(case_base):
    return Coach(case_base, case_base.path)


def name_of(coach, board):
    fit = index_position(board, own=coach.case_base.own_structures()).structure
    return fit and fit.ours.structure


def test_pawns_are_followed_as_python_chess_follows_them(case_base, add):
    boards = [random_game(seed, 70) for seed in range(60)]
    boards.append(played("e4 a6 e5 d5 exd6 a5 dxc7 a4 b4 axb3 cxb8=Q b2 " + "Nf3 Nf6 Ng1 Ng8 " * 3))
    boards.append(chess.Board("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"))
    for san in ("exd6", "Kd8", "Ke2", "Ke8", "Ke1"):
        boards[-1].push_san(san)
    add("".join(pgn_of(board, White=f"P{n}") for n, board in enumerate(boards)))
    games = list(case_base.games())
    found = skeletons(games)
    assert {60, 61} <= set(found["game"]) and len(found) > 400
    for number, ply, pawns in found.tolist():
        board = games[number].board(ply)
        both = [each.pieces_mask(chess.PAWN, chess.WHITE) for each in (board, board.mirror())]
        assert pawns.tolist() == both


def test_a_structure_is_shown_with_its_table_aims_and_model_games(coach):
    page = coach.with_games()("structures", "show", "carlsbad")
    assert "4  100 100   . 100" in page and "minority attack" in page
    assert "1:20  Hübner, Robert - Pupil, Ann, 1979, 1-0" in page
    shown = coach.json("structures", "show", "Boleslavsky", "hole")
    assert shown["black"]["table"]["e"][2] == 1 and shown["black"]["table"]["c"] == [0] * 5
    assert [(game["id"], game["model_for"]) for game in shown["games"]] == [("2:20", "black")]
    coach("cases", "disable", "2")
    assert coach.json("structures", "show", "boleslavsky")["games"] == []


def test_a_structure_is_learned_from_examples_in_either_colours(coach):
    first, second = map(chess.Board, TRIPLED)
    assert name_of(coach, first) is None
    coach("structures", "add", "Irish centre", first.fen(), second.mirror().fen())
    learned = coach.json("structures", "list", "irish")[0]
    assert {"c3", "c4", "c5", "-d", "-e"} <= set(learned["white"]["pawns"].split())
    unseen = chess.Board("r3k3/p1p2p1p/3p2p1/2P1p3/2P5/2P3P1/P4P1P/R3K3 b - - 0 1")
    assert name_of(coach, unseen) == name_of(coach, unseen.mirror()) == "Irish centre"
    coach("structures", "remove", "irish")
    assert name_of(coach, unseen) is None
    coach("cases", "undo")
    assert name_of(coach, unseen) == "Irish centre"


def test_a_users_structure_comes_before_a_shipped_one_and_can_be_edited(ann, tmp_path):
    (tmp_path / "examples.txt").write_text(f"{CARLSBAD}\r\n\r\n1:20\r\n")
    ann.with_games()("structures", "add", "Exchange QGD", str(tmp_path / "examples.txt"))
    ann("structures", "edit", "qgd", "--rename", "Ours", "--white-wants", "b5")
    ann("structures", "edit", "ours", **editor("text = text.replace('note: ', 'note: Hi')"))
    assert name_of(ann, chess.Board(CARLSBAD)) == "Ours"
    assert ann.found("--structure", "ours") == ["1"]
    shown = ann.json("structures", "show", "ours")
    assert (shown["white"]["objectives"], shown["note"]) == (["b5"], "Hi")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "carlsbad", CARLSBAD], "already"),
        (["add", "X"], "give example positions"),
        (["add", "?", CARLSBAD], "a letter or a digit"),
        (["add", "X", "--white-pawns", "d9", "--black-pawns", "d5"], "'d9'"),
        (["add", "X", "--white-pawns", "d4 -d", "--black-pawns", "d5"], "has and lacks"),
        (["add", "X", chess.STARTING_FEN, "4k3/8/8/8/8/8/8/4K3 w - - 0 1"], "every example"),
        (["remove", "carlsbad"], "comes with Tabiya"),
        (["show", "french"], "several"),
        (["discover", "--collection", "none"], "no collection"),
    ],
)
def test_bad_input_is_named(ann, arguments, cause):
    assert cause in ann.refused("structures", *arguments)


def test_discovery_proposes_what_recurs_unnamed_until_it_is_added(coach):
    assert coach.json("structures", "discover")["proposals"] == []
    games = [GAMES]
    for number, square in enumerate(["d1", "d2", "e2", "f1", "d1", "d2"]):
        board = chess.Board(TRIPLED[number // 4])
        board.push_san(f"K{square}")
        games.append(pgn_of(board, White=f"Player{number}"))
    import_text(coach.case_base, "".join(games))
    (proposal,) = coach.json("structures", "discover")["proposals"]
    assert proposal["games"] == 6 and "c3 c4 c5" in proposal["white_pawns"]
    assert proposal["white_pawns"] in coach("structures", "discover")
    coach("structures", "add", "Irish centre", *proposal["examples"])
    after = coach.json("structures", "discover")
    assert (after["proposals"], after["named_share"]) == ([], 1)
