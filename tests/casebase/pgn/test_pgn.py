import bz2
import gzip
import io
import json
import lzma
import random
import subprocess

import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sanitizers import sanitized
from support import INPUTS, MINORITY_ATTACK, ROOT, pgn_of, played, random_game

from tabiya.casebase.game import Game
from tabiya.casebase.pgn.read import MAX_GAME_BYTES, Skipped, read_pgn, read_pgn_text, read_pieces
from tabiya.casebase.pgn.write import game_to_pgn, reread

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
        assert reread(game) == game
        board = game.board(0)
        for move in game.board(game.plies).move_stack:
            assert board.is_legal(move)
            board.push(move)


def test_notes_and_tags_survive_export():
    text = '[White "A \\"B\\" C"]\n[Odd "x"]\n\n'
    text += "{start} 1. e4! $14 ; to the end\ne5 (1... c5 {Sicilian}) 2. Nf3 1-0 {on time}"
    (game,) = read_pgn_text(text, "")
    exported = game_to_pgn(game)
    assert read_pgn_text(exported, "")[0].tags.items() >= {("White", 'A "B" C'), ("Odd", "x")}
    first = chess.pgn.read_game(io.StringIO(exported)).next()
    assert first.nags == {chess.pgn.NAG_GOOD_MOVE, 14}
    assert [node.san() for node in first.variations] == ["e5", "c5"]
    assert all(
        comment in " ".join(exported.split())
        for comment in ("{start}", "to the end}", "{Sicilian}", "{on time}")
    )


@pytest.mark.parametrize(
    ("movetext", "reason"),
    [
        ("1. e4 " + "( 1. d4 " * 101 + ")" * 101 + " *", "nest"),
        ("1. e4 {" + "x" * 300_000 + "} *", "comment"),
        ("1. e4 {" + "x\n" * MAX_GAME_BYTES + "} *", "MB"),
        ("Nf3 Nf6 Ng1 Ng8 " * 501 + "*", "limit"),
        ("1. e4 ;" + "x" * 300_000 + "\n *", "comment"),
        ("1. e4 " + "{x} " * (MAX_GAME_BYTES // 3) + "*", "MB"),
        ("1. e4 " + "(" * MAX_GAME_BYTES * 3, "MB"),
        ('[Long "' + "x" * 9000 + '"]\n1. e4 1-0', "too long"),
        ("".join(f'[T{i} ""]' for i in range(300)) + "1. e4 1-0", "256 tags"),
        ('[PlyCount "80"]\n1. e4 e5', "cut off"),
        ("1. e4 e5 0-1", "Result tag"),
    ],
    ids=lambda value: value[:12],
)
def test_a_refused_game_does_not_cost_the_next(movetext, reason):
    refused, following = read(f'[Event "x"]\n[Result "1-0"]\n\n{movetext}\n\n{GOOD}'.encode())
    assert reason in refused.reason
    assert following.white == "Good"


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, bz2.compress])
def test_a_cut_archive_is_reported_after_the_games_that_it_still_has(pack):
    texts = [pgn_of(random_game(seed, 20)).encode() for seed in range(40)]
    # bzip2 unpacks only whole blocks, so the cut is in a second stream.
    packed = pack(b"".join(texts[:20])) + pack(b"".join(texts[20:]))
    *games, last = read(packed[:-200])
    assert len(games) >= 20 and games == read(b"".join(texts[: len(games)]))
    assert "cut short" in last.reason
    assert last.line == 1 + b"".join(texts[: len(games)]).count(b"\n")


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#1-0", "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7 1-0"),
        ("1. e4 e5*", "1. e4 e5 *"),
        ('[White "A"]<br />[Black "B"]<br><br>1. e4<br/>e5 *', '[White "A"][Black "B"] e4 e5 *'),
        ("1. e4 e5\n\n1. d4 d5\n\n2. c4", "1. e4 e5 *\n1. d4 d5 2. c4 *"),
        ("1. e4 1-0\n{one} ;two\n\n{prose}", "1. e4 {one} ;two\n1-0"),
        ("1. Sf3 (1. Sc3 {Dh5?} Sf6 2. b8=D) *", "1. Nf3 (1. Nc3 {Dh5?} Nf6 2. b8=Q) *"),
        ("1. ♘f3 (1. ♘c3 ♟e5) *", "1. Nf3 (1. Nc3 e5) *"),
    ],
)
def test_other_ways_of_writing_give_the_same_games(text, clean):
    games = read_pgn_text(clean, "")
    assert games and all(isinstance(game, Game) for game in games)
    assert read_pgn_text(text, "") == games


@pytest.mark.parametrize(
    "following", ['[Event "x"]\n\n1. d4 *', '  [White "A"]\n  [Black "B"]\nd4 *']
)
def test_an_unclosed_comment_does_not_swallow_the_next_game(following):
    refused, game = read_pgn_text(f"1. e4 {{never closed\n\n{following}", "")
    assert "comment" in refused.reason and [game] == read_pgn_text(following, "")


def test_a_binary_file_is_refused_as_a_whole():
    (entry,) = read(random.Random(1).randbytes(3_000_000))
    assert "binary" in entry.reason


def test_the_reader_survives_fuzzing_under_sanitizers(tmp_path):
    fuzzer = sanitized(ROOT / "tests/casebase/pgn/pgn_fuzzer.cpp", tmp_path)
    samples = sorted((INPUTS / "pgn").glob("*.pgn"))
    run = subprocess.run([fuzzer, "1", "3000", *samples], capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    assert min(map(int, run.stdout.split())) > 500


def test_other_readers_sound_files_are_read_as_python_chess_reads_them(shared):
    for path in (shared / "data" / "pgn-forms").rglob("*.pgn"):
        entries = read(path.read_bytes())
        # python-chess cannot tell the games of these apart.
        if path.name in ("0.pgn", "leading-whitespace.pgn"):
            assert len(entries) in (1, 4) and all(isinstance(entry, Game) for entry in entries)
        elif all(isinstance(entry, Game) for entry in entries):
            oracle = io.StringIO(path.read_text(encoding="utf-8-sig", errors="replace"))
            for game in entries:
                expected = chess.pgn.read_game(oracle)
                assert game.board(game.plies).move_stack == list(expected.mainline_moves()), path


def test_the_sites_exports_are_read_as_python_chess_reads_them(shared):
    for path in (shared / "data" / "club").iterdir():
        oracle = io.StringIO(lzma.decompress(path.read_bytes()).decode())
        for entry in read(path.read_bytes())[:300]:
            moves = list(chess.pgn.read_game(oracle).mainline_moves())
            assert moves == (entry.board(entry.plies).move_stack if isinstance(entry, Game) else [])
