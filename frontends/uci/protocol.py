"""The words of UCI: reading a GUI's commands and writing the engine's replies.

Every reader raises `ValueError`, with a message that is fit to show to the user.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import chess

from tabiya.advisor.play.levels import LEVELS
from tabiya.engine import Analysis, Limits, Line, chances
from tabiya.engine.checked import checked_fen
from tabiya.engine.search import MAX_HASH_MB, MAX_THREADS

NO_MOVE = "bestmove 0000"

_EMPTY = "<empty>"

# The clock keeps the overhead of this many moves in reserve, or of all before the next control.
_RESERVE_MOVES = 10
# Larger numbers after `go` mean the same as this one.
_LARGEST_NUMBER = 2**62

_NUMBERED = {"wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime"}
_GO_WORDS = _NUMBERED | {"searchmoves", "ponder", "infinite"}


@dataclass(frozen=True)
class Option:
    """A `check` option, or with `bounds` a `spin`."""

    name: str
    default: int
    bounds: tuple[int, int] | None = None

    def declaration(self) -> str:
        if self.bounds is None:
            return f"option name {self.name} type check default {str(bool(self.default)).lower()}"
        low, high = self.bounds
        return f"option name {self.name} type spin default {self.default} min {low} max {high}"

    def read(self, text: str) -> int:
        if self.bounds is None:
            if text.lower() not in ("true", "false"):
                raise ValueError(f"{self.name} must be true or false, not {text!r}")
            return text.lower() == "true"
        low, high = self.bounds
        if not (text.isdecimal() and low <= int(text) <= high):
            raise ValueError(f"{self.name} must be a number from {low} to {high}, not {text!r}")
        return int(text)


@dataclass(frozen=True)
class TextOption:
    """A `string` option, which is empty by default."""

    name: str

    def declaration(self) -> str:
        return f"option name {self.name} type string default {_EMPTY}"

    def read(self, text: str) -> str:
        return "" if text == _EMPTY else text


HASH = Option("Hash", 16, (1, MAX_HASH_MB))
THREADS = Option("Threads", 1, (1, MAX_THREADS))
MULTI_PV = Option("MultiPV", 1, (1, 256))
MOVE_OVERHEAD = Option("Move Overhead", 10, (0, 5000))
PONDER = Option("Ponder", False)
USE_ADVISOR = Option("UseAdvisor", True)
LEVEL = Option("Level", len(LEVELS), (1, len(LEVELS)))
SEED = Option("Seed", 0, (0, 2**31 - 1))
SHOW_WDL = Option("UCI_ShowWDL", False)
OPTIONS = (HASH, THREADS, MULTI_PV, MOVE_OVERHEAD, PONDER, USE_ADVISOR, LEVEL, SEED, SHOW_WDL)
SYZYGY_PATH = TextOption("SyzygyPath")


@dataclass(frozen=True)
class Go:
    """What a `go` command asks for."""

    limits: Limits
    root_moves: tuple[chess.Move, ...] | None
    mate: int | None
    """Stop on finding a mate in this many moves."""
    ponder: bool
    infinite: bool


def _split(words: Sequence[str], keyword: str) -> tuple[Sequence[str], Sequence[str]]:
    at = words.index(keyword) if keyword in words else len(words)
    return words[:at], words[at + 1 :]


def read_option(line: str) -> tuple[Option | TextOption, str]:
    """The option that a `setoption` line names, and its value with any spaces in it."""
    before, *value = re.split(r"\svalue(?:\s|$)", line, maxsplit=1)
    name = " ".join(_split(before.split(), "name")[1])
    known: tuple[Option | TextOption, ...] = (*OPTIONS, SYZYGY_PATH)
    for option in known:
        if option.name.lower() == name.lower():
            return option, "".join(value).strip()
    raise ValueError(f"there is no option {name!r}")


def read_position(words: Sequence[str]) -> chess.Board:
    """From the words after `position`. Impossible castling and en passant rights are dropped."""
    start, moves = _split(words, "moves")
    match start:
        case ["startpos"]:
            board = chess.Board()
        case ["fen", *fields]:
            board = chess.Board(" ".join(fields))
            board.castling_rights = board.clean_castling_rights()
            if board.status() & chess.STATUS_INVALID_EP_SQUARE:
                board.ep_square = None
            checked_fen(board)
        case _:
            raise ValueError("position needs startpos or fen")
    for move in moves:
        if move == "0000" and board.is_check():
            raise ValueError(f"a null move is illegal in check: {board.fen()}")
        board.push_uci(move)
    return board


def read_go(words: Sequence[str], board: chess.Board, overhead_ms: int) -> Go:
    """From the words after `go`. Those that mean nothing are passed over, as UCI asks."""
    arguments: dict[str, list[str]] = {}
    following: list[str] = []
    for word in words:
        if word in _GO_WORDS:
            following = arguments[word] = []
        else:
            following.append(word)

    numbers = {word: _number(word, arguments[word]) for word in arguments if word in _NUMBERED}
    listed = arguments.get("searchmoves")
    return Go(
        limits=_limits(numbers, board.turn, overhead_ms),
        root_moves=None if listed is None else _legal_among(listed, board),
        mate=numbers.get("mate"),
        ponder="ponder" in arguments,
        infinite="infinite" in arguments,
    )


def _number(word: str, following: Sequence[str]) -> int:
    try:
        return max(-_LARGEST_NUMBER, min(int(following[0]), _LARGEST_NUMBER))
    except (IndexError, ValueError):
        raise ValueError(f"go {word} needs a whole number") from None


def _limits(numbers: dict[str, int], turn: chess.Color, overhead_ms: int) -> Limits:
    side = "w" if turn == chess.WHITE else "b"
    moves_to_go = max(numbers.get("movestogo", 0), 0) or None
    reserve_ms = overhead_ms * min(moves_to_go or _RESERVE_MOVES, _RESERVE_MOVES)
    clock_ms = numbers.get(f"{side}time")
    return Limits(
        depth=max(numbers["depth"], 1) if "depth" in numbers else None,
        nodes=max(numbers["nodes"], 1) if "nodes" in numbers else None,
        seconds=(numbers["movetime"] - overhead_ms) / 1000 if "movetime" in numbers else None,
        clock=None if clock_ms is None else (clock_ms - reserve_ms) / 1000,
        increment=numbers.get(f"{side}inc", 0) / 1000,
        moves_to_go=moves_to_go,
    )


def _legal_among(words: Sequence[str], board: chess.Board) -> tuple[chess.Move, ...]:
    moves = []
    for word in words:
        with suppress(ValueError):
            moves.append(board.parse_uci(word))
    if not any(moves):
        raise ValueError(f"searchmoves lists no legal move in {board.fen()}")
    return tuple(filter(None, moves))


def info_lines(analysis: Analysis, board: chess.Board, shows_chances: bool) -> list[str]:
    """One `info` line for each line of play."""
    rate = round(analysis.nodes / analysis.seconds) if analysis.seconds else 0
    effort = (
        f"nodes {analysis.nodes} nps {rate} hashfull {round(1000 * analysis.hash_full)} "
        f"time {round(1000 * analysis.seconds)}"
    )
    return [
        f"info depth {analysis.depth} seldepth {analysis.selective_depth} multipv {rank} "
        f"score {_score(line)}{_chances(board, line) if shows_chances else ''} "
        f"{effort}{_variation(line)}"
        for rank, line in enumerate(analysis.lines, 1)
    ]


def _score(line: Line) -> str:
    return f"cp {line.score.centipawns}" if line.score.mate is None else f"mate {line.score.mate}"


def _chances(board: chess.Board, line: Line) -> str:
    expected = chances(board, line.score)
    win, loss = round(1000 * expected.win), round(1000 * expected.loss)
    return f" wdl {win} {1000 - win - loss} {loss}"


def _variation(line: Line) -> str:
    return " pv " + " ".join(move.uci() for move in line.moves) if line.moves else ""


def info_string(text: str) -> str:
    """Prose for the GUI to show: one line of ASCII, whatever the text holds."""
    return "info string " + " ".join(text.split()).encode("ascii", "replace").decode()


def best_move(line: Line) -> str:
    """The `bestmove` line, with the expected reply if the line has one."""
    if not line.moves:
        return NO_MOVE
    return "bestmove " + " ponder ".join(move.uci() for move in line.moves[:2])
