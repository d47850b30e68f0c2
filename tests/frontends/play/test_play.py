"""`tabiya play`, as a player meets it."""

import io
import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import chess
import chess.pgn
import pytest
from pgn_judges import assert_others_read
from support import CARLSBAD, COMMAND, MINORITY_ATTACK, pgn_of, played, run
from systems import uses_a_terminal
from typer.testing import CliRunner

from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.levels import LEVELS
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.cli import app
from tabiya.common.errors import InputError
from tabiya.engine import Engine, Limits
from tabiya.frontends.play.clocks import TimeControl, clock_face
from tabiya.frontends.play.game import LiveGame, Ply, Terms
from tabiya.frontends.play.keyboard import FlagFallError, LineReader
from tabiya.frontends.play.pgn import from_pgn, to_pgn

ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
PATIENCE = 120


@pytest.fixture
def play(case_base):
    """Plays in this process, with no games in the case base, and returns what was printed."""

    def at_the_board(*options, typed=(), db=case_base.path):
        arguments = ["play", "--time", "0.02", "--db", db, *options]
        lines = "".join(f"{line}\n" for line in typed)
        result = CliRunner().invoke(app, list(map(str, arguments)), lines, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return " ".join(result.output.split())

    return at_the_board


def saved(home):
    """By python-chess, oldest first."""
    files = sorted((home / "games").glob("*.pgn"), key=lambda file: file.stat().st_mtime_ns)
    games = [chess.pgn.read_game(io.StringIO(file.read_text())) for file in files]
    assert not any(game.errors for game in games)
    return games


def moves_of(game):
    return [node.san() for node in game.mainline()]


class Terminal:
    def __init__(self, process, fd):
        self.process, self._fd = process, fd
        self.raw, self._read = b"", 0

    def type(self, text):
        os.write(self._fd, text.encode())

    def expect(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while True:
            text = ESCAPES.sub("", self.raw.decode(errors="ignore"))
            if match := re.compile(pattern, re.DOTALL).search(text, self._read):
                self._read = match.end()
                return match
            assert select.select([self._fd], [], [], deadline - time.monotonic())[0], text
            try:
                self.raw += os.read(self._fd, 65536)
            except OSError:
                pytest.fail(f"no {pattern!r} in {text}")


@contextmanager
def terminal(db, *options, term="xterm-256color", program=COMMAND):
    """The command on a pseudo-terminal of its own, which turns Ctrl-C into a signal."""
    ours, theirs = os.openpty()
    environment = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLORTERM")}
    environment |= {"TERM": term, "LC_ALL": "C.UTF-8", "COLUMNS": "80"}

    def take_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.login_tty(theirs)

    command = [*program, "play", "--db", str(db), *options]
    with subprocess.Popen(
        command, env=environment, preexec_fn=take_terminal, pass_fds=[theirs]
    ) as process:
        os.close(theirs)
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            with suppress(OSError):
                os.close(ours)


@uses_a_terminal
def test_a_whole_game_in_a_terminal_from_the_first_move_to_mate(starter_db, home):
    board, engine = chess.Board(), Engine()
    with terminal(starter_db, "--level", "beginner", "--seed", "1") as screen:
        screen.expect(r"♜  ♞  ♝  ♛  ♚.*White to move.*1\. > ")
        screen.type("e5\n")
        screen.expect("illegal: no white pawn can go to e5.*> ")
        while not board.is_checkmate():
            move = engine.search(board, Limits(nodes=30_000)).lines[0].moves[0]
            screen.type(f"{board.san_and_push(move)}\n")
            if not board.is_checkmate():
                board.push_san(screen.expect(r"Tabiya plays \d+\.\.\.(\S+)\s.*> ")[1])
        screen.expect(r"Checkmate\. White wins\. 1-0.*Game over > ")
        screen.type("\n")
        screen.expect("The game is saved in")
        assert screen.process.wait(PATIENCE) == 0
    assert b"48;5;107" in screen.raw, "the last move's squares have their own colour"
    [game] = saved(home)
    assert game.end().board() == board
    assert game.headers["Result"] == "1-0"
    assert all(node.comments for node in game.mainline() if node.turn() == chess.WHITE)


@uses_a_terminal
@pytest.mark.parametrize(("how", "status"), [("\x03", 130), ("\x04", 0), (None, -9)])
def test_no_way_of_leaving_loses_a_move(case_base, home, play, how, status):
    with terminal(case_base.path, term="xterm") as screen:
        screen.expect(r"1\. > ")
        screen.type("e4\n")
        reply = screen.expect(r"Tabiya plays 1\.\.\.(\S+)\s.*2\. > ")[1]
        screen.type(how) if how else screen.process.kill()
        if how:
            screen.expect("tabiya play --resume")
        assert screen.process.wait(PATIENCE) == status
    assert b"Traceback" not in screen.raw
    assert f"Why 1...{reply} It " in play("--resume", typed=["why", "Nc3"])
    [game] = saved(home)
    assert moves_of(game)[:3] == ["e4", reply, "Nc3"]


@uses_a_terminal
def test_a_ctrl_c_that_does_not_break_into_the_wait_for_a_key_is_heard(case_base, home):
    # As when it comes between the prompt and the wait. Here another thread takes the signal.
    script = """
import signal, threading
from tabiya.cli import main
threading.Thread(target=threading.Event().wait, daemon=True).start()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
main()
"""
    with terminal(case_base.path, program=[sys.executable, "-P", "-c", script]) as screen:
        screen.expect(r"1\. > ")
        screen.type("\x03")
        assert screen.process.wait(PATIENCE) == 130


@uses_a_terminal
def test_a_flag_falls_while_the_player_thinks(case_base, home):
    with terminal(case_base.path, "--clock", "0.005") as screen:
        screen.expect(r"White is out of time\. Black wins\. 0-1.*Game over > ")
    assert "time forfeit" in next((home / "games").iterdir()).read_text()


def test_without_an_alarm_a_flag_falls_too_and_no_line_is_lost(monkeypatch):
    theirs, ours = os.pipe()
    with os.fdopen(theirs) as keys:
        monkeypatch.setattr(sys, "stdin", keys)
        reader = LineReader()
        with os.fdopen(ours, "w") as player:
            with pytest.raises(FlagFallError):
                reader.input("> ", 0.01)
            player.write("why\n\n")
        assert [reader.input("> ", PATIENCE) for _ in range(2)] == ["why", ""]
        with pytest.raises(EOFError):
            reader.input("> ", PATIENCE)


def test_clocks_gain_their_increment_and_survive_a_pause(play, home):
    play("--clock", "5+30", typed=["e4"])
    assert all(300 < node.clock() <= 330 for node in saved(home)[0].mainline())
    assert re.search(r"2\. \(5:[0-2]\d\) >", play("--resume"))


@pytest.mark.parametrize(
    ("start", "move", "ending", "result"),
    [
        ("f3 e5 g4", "Qh4", "Checkmate. Black wins.", "0-1"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", "Draw by stalemate.", "1/2-1/2"),
        ("7k/8/8/8/8/8/1r6/KN6 w - - 0 1", "Kxb2", "Draw by insufficient material.", "1/2-1/2"),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 80", "Rb2", "Draw by the fifty-move rule.", "1/2-1/2"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", "Checkmate. White wins.", "1-0"),
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "Ng8", "Draw by threefold repetition.", "1/2-1/2"),
        ("e4", "resign", "Black resigns. White wins.", "1-0"),
        ("7k/8/8/8/8/8/8/KR6 w - - 0 80", "draw", "Draw by agreement.", "1/2-1/2"),
    ],
)
def test_every_ending_is_recognised(play, home, start, move, ending, result):
    said = play(start, typed=[move, "e4"])
    assert ending in said
    assert "The game is over" in said
    assert saved(home)[0].headers["Result"] == result


def test_a_fallen_flag_is_a_draw_against_a_bare_king():
    game = LiveGame(Terms(chess.WHITE, LEVELS[0], 0), chess.Board("7k/8/8/8/8/8/8/KR6 w - - 0 1"))
    game.event = "time"
    assert game.ending.result == "1/2-1/2"


def test_mistakes_and_questions_cost_no_move(play, home):
    typed = ["Nd2", "--", "hnit", "undo", "why", "\x1b[2J", "hint", "plan", "flip", "help", "fen"]
    said = play("d4 d5 Nf3 Nf6", typed=typed)
    for words in ("Nbd2 or Nfd2", "not a legal move", "Perhaps: hint", "no move to take back"):
        assert words in said
    for words in ("not moved yet", "Hint 3.", "Plan ", "h g f e d c b a", "offer a draw"):
        assert words in said
    assert played("d4 d5 Nf3 Nf6").fen() in said
    assert "\x1b" not in said
    assert saved(home) == []


def test_without_colour_brackets_mark_the_last_move(play):
    said = play("e4")
    assert "4 . . . [P] . . . ." in said
    assert "2 P P P [.] P P P P" in said


def test_undo_takes_back_a_pair_of_moves_a_mate_or_a_resignation(play, home):
    play("--colour", "black", typed=["Nf6", "undo", "resign", "undo", "g6"])
    assert moves_of(saved(home)[0])[1::2] == ["g6"]
    assert "Checkmate" in play("f3 e5", typed=["g4", "undo", "e4"])
    assert moves_of(saved(home)[1])[:3] == ["f3", "e5", "e4"]
    assert saved(home)[1].headers["Result"] == "*"


def test_tabiya_plays_itself_to_the_end_and_gives_its_reasons(play, home):
    said = play("8/8/8/8/8/1k6/8/1K1Q4 b - - 0 60", "--self", "--level", "full")
    [game] = saved(home)
    assert game.end().board().is_checkmate()
    assert all(f"{node.san()} " in said and node.comments for node in game.mainline())


def test_a_seed_repeats_a_game_whatever_is_asked_or_undone(play, home):
    play("--seed", 5, typed=["a3", "h3", "Ra2"])
    play("--seed", 5, typed=["e4", "undo", "a3", "draw", "hint", "h3"])
    play("--resume", typed=["Ra2"])
    first, again = saved(home)
    assert str(first) == str(again)


def test_a_structure_is_practised_from_a_typical_position(play, advisor, starter_db, home):
    said = play("--structure", "carlsbad", "--seed", 2, typed=["plan", "resign"], db=starter_db)
    assert "Pawns Carlsbad." in said
    start = advisor.advise(saved(home)[0].board(), engine=False)
    assert (start.structure.name, start.phase) == ("Carlsbad", "middlegame")


def test_a_game_goes_on_from_a_pgn_file_and_is_retained(play, case_base, tmp_path):
    file = tmp_path / "mine.pgn"
    file.write_text(text := pgn_of(played(MINORITY_ATTACK)))
    said = play(file, "--move", "12", "--retain", typed=["b4", "resign"])
    assert 'in the collection "played"' in said
    assert file.read_text() == text
    with CaseBase(case_base.path) as opened:
        [game] = opened.games()
    assert (game.plies, game.result, game.black) == (24, "0-1", "Tabiya (club)")
    assert game.notes[0][1].startswith("{ It ") and "%eval" in game.notes[0][1]


def test_save_writes_a_copy_but_never_over_another_file(play, tmp_path):
    copy, other = tmp_path / "my game.pgn", tmp_path / "notes.txt"
    other.write_text("precious")
    typed = ["e4", f"save {copy}", "Nc3", f'save "{copy}"', f"save {other}", "save /no/such/x.pgn"]
    said = play("--pgn", tmp_path / "live.pgn", typed=typed)
    assert "is in use" in said
    assert "no such folder" in said
    assert other.read_text() == "precious"
    assert "2. Nc3" in copy.read_text() == (tmp_path / "live.pgn").read_text()


def test_a_game_that_was_edited_elsewhere_goes_on_in_a_new_file(play, home):
    play(typed=["e4"])
    [file] = (home / "games").iterdir()
    edited = file.read_text().replace("1. e4", "1. e4 (1. d4 d5)").replace("\n", "\r\n")
    file.write_bytes(content := edited.encode("utf-16"))
    assert "new file" in play("--resume", file, typed=["Nc3"])
    assert file.read_bytes() == content
    file.unlink()
    assert moves_of(saved(home)[0])[::2] == ["e4", "Nc3"]


def test_a_game_that_cannot_be_saved_goes_on_and_is_printed(play, home):
    home.mkdir()
    (home / "games").write_text("in the way")
    said = play(typed=["e4", "Nc3"])
    assert "The game is not saved" in said
    assert "2. Nc3" in said.partition("here it is")[2]


def test_the_pgn_keeps_the_plan_and_the_clocks_and_tames_users_text():
    terms = Terms(chess.BLACK, LEVELS[1], 7, 0.5, TimeControl(90, 1.5), 'A "B"', "Practice")
    game = LiveGame(terms, chess.Board(CARLSBAD))
    plan = Intention.along(game.board, chess.WHITE, "Odd} plan]\n1-0", ["b2b4", "b4b5"], waited=1)
    game.push(Ply(chess.Move.from_uci("a1b1"), 88.5, "It is {my} plan. " * 9, plan))
    [stored] = read_pgn_text(to_pgn(game), "")
    again = from_pgn(stored)
    assert again.terms == terms
    assert to_pgn(again) == to_pgn(game)
    assert (again.plies[0].clock, again.plies[0].intention.hops) == (88.5, plan.hops)


def test_a_clock_shows_tenths_only_at_the_end():
    assert [*map(clock_face, (3725, 300, 9.99, -1))] == ["1:02:05", "5:00", "0:09.9", "0:00.0"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--level", "7"], "no level '7'"),
        (["--colour", "green"], "white, black or random"),
        (["--clock", "soon"], "like 5[+]3"),
        (["--clock", "0"], "like 5[+]3"),
        (["--time", "nan"], "the time must be"),
        (["--structure", "zzzz"], "zzzz"),
        (["--structure", "carlsbad"], "no game in the case base"),
        (["--structure", "carlsbad", "e4"], "give no POSITION"),
        (["--self", "--colour", "white"], "both sides"),
        (["--move", "3"], "give its PGN file"),
        (["f3 e5 g4 Qh4"], "nothing left to play"),
        (["--resume"], "no unfinished game"),
        (["--resume", "--seed", "1"], "as the game began"),
        (["--resume", "missing.pgn"], "missing.pgn"),
        (["--syzygy", "/no/such/folder"], "Syzygy"),
        (["--pgn", __file__], "is in use"),
    ],
)
def test_bad_options_name_their_cause(play, options, cause):
    with pytest.raises(InputError, match=cause):
        play(*options)


def test_another_programs_game_is_not_resumed(tmp_path):
    file = tmp_path / "mine.pgn"
    file.write_text(pgn_of(played("e4 e5")))
    result = run("play", "--resume", file)
    assert result.returncode == 2
    assert "leave out --resume" in result.stderr


@pytest.mark.parametrize("start", [[], ["8/5k2/8/8/8/2R5/5K2/8 b - - 0 60"], ["1. e4 e5"]])
def test_scid_and_pgn_extract_read_a_saved_game(play, tmp_path, monkeypatch, start):
    monkeypatch.setenv("TABIYA_AUTHOR", 'Ann "the \\ rook" Ü')
    file = tmp_path / "game.pgn"
    colour = "white" if start and "/" in start[0] else "black"
    play(*start, "--colour", colour, "--clock", "5+3", "--pgn", file, typed=["resign", "y"])
    assert_others_read(file)
    assert max(map(len, file.read_text().splitlines())) < 80
