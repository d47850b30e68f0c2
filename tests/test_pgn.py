import gzip
import io
import json

import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import INPUTS, MINORITY_ATTACK, pgn_of, played, random_game

from tabiya.casebase.export import game_to_pgn
from tabiya.casebase.game import Game
from tabiya.casebase.pgn import MAX_GAME_BYTES, Skipped, read_pgn, read_pgn_text, read_pieces

EXPECTED = json.loads((INPUTS / "pgn" / "expected.json").read_text(encoding="utf-8"))
GOOD = pgn_of(played(MINORITY_ATTACK), White="Good")
AWKWARD = "\n".join(
    (INPUTS / "pgn" / f"{name}.pgn").read_text(encoding="utf-8")
    for name in (
        "prose_around_games",
        "comment_semicolon_and_brackets",
        "comment_nested_braces",
        "comment_unclosed",
        "tags_only_then_game",
        "variations_nested",
        "figurines",
    )
)


def read(data):
    return [entry for batch in read_pgn(io.BytesIO(data), "f") for entry in batch]


@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_files_get_their_stated_result(name):
    expected, entries = EXPECTED[name], read((INPUTS / "pgn" / name).read_bytes())
    games = [entry for entry in entries if isinstance(entry, Game)]
    skipped = [entry for entry in entries if isinstance(entry, Skipped)]
    assert [game.board(game.plies).board_fen() for game in games] == expected["final_fens"]
    assert len(skipped) == expected["skipped"]
    assert all(expected["message_names"] in entry.reason for entry in skipped)
    for field in {"white", "result", "year", "white_elo", "plies"} & set(expected):
        assert [getattr(game, field) for game in games] == expected[field]


@given(st.integers(0, 10**6))
def test_random_games_are_read_and_written_as_python_chess_does(seed):
    board = random_game(seed, plies=300)
    text = pgn_of(board)
    (game,) = read_pgn_text(text, "")
    assert game.board(game.plies).move_stack == board.move_stack
    assert game_to_pgn(game).split() == text.split()


@given(st.integers(1, 900))
def test_the_result_does_not_depend_on_where_the_text_is_cut(size):
    pieces = (AWKWARD[start : start + size] for start in range(0, len(AWKWARD), size))
    assert [e for batch in read_pieces(pieces, "") for e in batch] == read_pgn_text(AWKWARD, "")


@settings(max_examples=300)
@given(
    st.integers(0, len(AWKWARD)),
    st.integers(0, 30),
    st.text('[]{}()";$%\\\n .-+=xOK1e4½…', max_size=8),
)
def test_damaged_text_gives_only_legal_games(start, length, insert):
    entries = read_pgn_text(AWKWARD[:start] + insert + AWKWARD[start + length :], "")
    games = [entry for entry in entries if isinstance(entry, Game)]
    assert games
    for game in games:
        board = game.board(0)
        for move in game.board(game.plies).move_stack:
            assert board.is_legal(move)
            board.push(move)


def test_notes_and_tags_survive_export():
    text = '[White "A \\"B\\" C"]\n[Odd "x"]\n\n'
    text += "{start} 1. e4! $14 ; to the end\ne5 (1... c5 {Sicilian}) 2. Nf3 1-0 {on time}"
    (game,) = read_pgn_text(text, "")
    exported = game_to_pgn(game)
    assert read_pgn_text(exported, "")[0].tags == {"White": 'A "B" C', "Odd": "x"}
    first = chess.pgn.read_game(io.StringIO(exported)).next()
    assert first.nags == {chess.pgn.NAG_GOOD_MOVE, 14}
    assert [node.san() for node in first.variations] == ["e5", "c5"]
    assert all(
        comment in exported for comment in ("{start}", "to the end}", "{Sicilian}", "{on time}")
    )


@pytest.mark.parametrize(
    ("movetext", "reason"),
    [
        ("1. e4 " + "( 1. d4 " * 101 + ")" * 101 + " *", "nest"),
        ("1. e4 {" + "x" * 300_000 + "} *", "comment"),
        ("1. e4 {" + "x\n" * MAX_GAME_BYTES + "} *", "MB"),
        ("Nf3 Nf6 Ng1 Ng8 " * 501 + "*", "limit"),
        ("1. e4 e5 0-1", "Result tag"),
    ],
    ids=lambda value: value[:12],
)
def test_a_refused_game_does_not_cost_the_next(movetext, reason):
    refused, following = read(f'[Event "x"]\n[Result "1-0"]\n\n{movetext}\n\n{GOOD}'.encode())
    assert reason in refused.reason
    assert following.white == "Good"


def test_a_cut_archive_is_reported():
    (entry,) = read(gzip.compress(GOOD.encode())[:-20])
    assert "cut short" in entry.reason


def test_the_sites_exports_are_read_as_python_chess_reads_them(shared):
    import lzma

    for path in (shared / "data" / "club").iterdir():
        oracle = io.StringIO(lzma.decompress(path.read_bytes()).decode())
        for entry in read(path.read_bytes())[:300]:
            moves = list(chess.pgn.read_game(oracle).mainline_moves())
            assert moves == (entry.board(entry.plies).move_stack if isinstance(entry, Game) else [])
