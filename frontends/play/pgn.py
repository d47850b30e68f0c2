"""A game as PGN, with all that is needed to go on with it. docs/play.md describes the tags."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Mapping
from typing import get_args

import chess
import chess.pgn

from tabiya.advisor.advice import Line
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.levels import level_called
from tabiya.advisor.settings import Settings
from tabiya.casebase.game import Game as StoredGame
from tabiya.casebase.notes import comment_text
from tabiya.common.errors import InputError
from tabiya.common.rules import Event
from tabiya.frontends.play.clocks import TimeControl
from tabiya.frontends.play.game import LiveGame, Ply, Terms

#: By the colour that Tabiya has, the human's.
_HUMAN = {"white": chess.BLACK, "black": chess.WHITE, "both": None}

_MOVE = "[a-h][1-8][a-h][1-8][qrbn]?"
_PLAN = re.compile(rf"\[%plan\s+(\d)\s+({_MOVE}(?:,{_MOVE})*)\s+([^\]]*)\]")
_CLOCK = re.compile(r"\[%clk\s+(\d{1,6}):(\d\d):(\d\d(?:\.\d+)?)\]")
_EVAL = re.compile(r"\[%eval\s+(?:#(-?\d{1,3})|(-?\d{1,3}\.\d+))\]")
_WIDTH = 76
_TAMED = str.maketrans("{}[]", "()()")


def to_pgn(game: LiveGame) -> str:
    terms, ending = game.terms, game.ending
    sheet = chess.pgn.Game.from_board(game.board)
    tags = {
        "Event": terms.title,
        "Date": terms.date,
        "White": terms.name_of(chess.WHITE),
        "Black": terms.name_of(chess.BLACK),
        "Result": ending.result if ending else "*",
        "TimeControl": terms.control,
        "Termination": "time forfeit" if game.event == "time" else None,
        "TabiyaPlays": next(name for name, human in _HUMAN.items() if human == terms.human),
        "TabiyaLevel": terms.level.name,
        "TabiyaSeed": terms.seed,
        "TabiyaTime": terms.seconds,
        "TabiyaFrom": game.given_plies or None,
        "TabiyaEnd": game.event,
    }
    sheet.headers.update({k: _tame(str(value)) for k, value in tags.items() if value is not None})
    for node, ply in zip(list(sheet.mainline())[game.given_plies :], game.plies, strict=True):
        node.set_clock(ply.clock)
        words = " ".join([_comment(ply, not node.turn()), *node.comments]).strip()
        # A command keeps its spaces, for readers that look for it within a line.
        unbroken = re.sub(r"\[%.*?\]", lambda command: command[0].replace(" ", "\0"), words)
        wrapped = textwrap.fill(unbroken, _WIDTH, break_on_hyphens=False, break_long_words=False)
        node.comments = [wrapped.replace("\0", " ")] if words else []
    return sheet.accept(chess.pgn.StringExporter()) + "\n\n"


def _comment(ply: Ply, mover: chess.Color) -> str:
    words, sign = [_tame(ply.reason)], 1 if mover == chess.WHITE else -1
    if line := ply.line:
        # A mate is counted from after the move, as `%eval` has it.
        mate = line.mate and line.mate - (line.mate > 0)
        if mate != 0:
            score = f"#{sign * mate}" if mate else f"{sign * line.centipawns / 100:.2f}"
            words.append(f"[%eval {score}]")
    if plan := ply.intention:
        words.append(f"[%plan {plan.waited} {','.join(plan.route)} {_tame(plan.name)}]")
    return " ".join(words).strip()


def _tame(text: str) -> str:
    """A name or a plan that a user wrote can end neither a comment nor a line."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).translate(_TAMED).split())


def from_pgn(stored: StoredGame) -> LiveGame:
    """Raises `InputError` unless `to_pgn` wrote it, whatever has saved it since."""
    tags = stored.tags
    if tags.get("TabiyaPlays") not in _HUMAN:
        raise InputError(
            "`tabiya play` did not save this game: leave out --resume to play on in it"
        )
    given = _number(tags, "TabiyaFrom")
    if given > stored.plies:
        raise InputError("the tag TabiyaFrom is beyond the game's last move")
    game = LiveGame(_terms(stored), stored.board(given))
    notes = defaultdict(list)
    for at, note in stored.notes or ():
        notes[at].append(note)
    for at, move in enumerate(stored.board(stored.plies).move_stack[given:], given + 1):
        game.push(_ply(game.board, move, [note for note in notes[at] if note.startswith("{")]))
    game.event = next((it for it in get_args(Event) if it == tags.get("TabiyaEnd")), None)
    return game


def _terms(stored: StoredGame) -> Terms:
    tags = stored.tags
    human, control = _HUMAN[tags["TabiyaPlays"]], tags.get("TimeControl", "-")
    try:
        seconds = Settings(float(tags["TabiyaTime"])).time if "TabiyaTime" in tags else None
    except ValueError:
        raise InputError("the tag TabiyaTime is not a number of seconds") from None
    return Terms(
        human,
        level_called(tags.get("TabiyaLevel", "")),
        _number(tags, "TabiyaSeed"),
        seconds,
        None if control in ("-", "?") else TimeControl.read(control, unit=1),
        name=tags.get("White" if human else "Black", "?"),
        title=tags.get("Event", "?"),
        date=tags.get("Date", "????.??.??"),
    )


def _number(tags: Mapping[str, str], name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,20}", text := tags.get(name, "0")):
        raise InputError(f"the tag {name} is not a whole number")
    return int(text)


def _ply(board: chess.Board, move: chess.Move, comments: list[str]) -> Ply:
    text, sign = " ".join(" ".join(comments).split()), 1 if board.turn == chess.WHITE else -1
    clock = line = intention = None
    if match := _CLOCK.search(text):
        clock = 3600 * int(match[1]) + 60 * int(match[2]) + float(match[3])
    if match := _EVAL.search(text):
        mate = match[1] and sign * int(match[1])
        centipawns = sign * round(100 * float(match[2] or 0))
        line = Line((board.san(move),), centipawns, mate + (mate > 0) if mate else None)
    if match := _PLAN.search(text):
        after = board.copy(stack=False)
        after.push(move)
        intention = Intention.along(after, board.turn, match[3], match[2].split(","), int(match[1]))
    return Ply(move, clock, " ".join(filter(None, map(comment_text, comments))), intention, line)
