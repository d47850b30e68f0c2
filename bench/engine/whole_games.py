"""Matches between configurations of the player, as Bloom proposed.

    python bench/engine/whole_games.py advisor bare games.pgn --games 200 --seconds 0.1
    python bench/engine/whole_games.py middlegame bare games.pgn --games 100 --nodes 15000
    python bench/engine/whole_games.py level3 level2 games.pgn --games 20 --nodes 200000

With --seconds or --clock, `advisor` and `bare` are two `tabiya uci` processes, as in a GUI. With
--nodes they play in this process, and the machine's load does not matter. Consulting the advisor
is then free, and these can play too:

    opening, middlegame, endgame   the guarded constraint in that phase, and else the bare search
    hard                           the constraint in every phase, with no guard
    level1 ... level6              the levels, with their plans

Each opening is played with both colours. Games are added to the PGN file as they end, and a later
run goes on from there.
"""

import argparse
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import chess
import chess.engine
import chess.pgn
from match import Pace, openings, play_game, record, recorded, summary
from players import SUITES

from tabiya.advisor.advisor import Advisor
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.levels import LEVELS
from tabiya.advisor.play.player import Player
from tabiya.advisor.settings import Settings
from tabiya.casebase.index.features import phase_of
from tabiya.engine import Engine, Limits, Line

PHASES = ("opening", "middlegame", "endgame")
LEVEL_NAMES = {f"level{number}": level for number, level in enumerate(LEVELS, 1)}
TIMED = ("advisor", "bare")
NAMES = (*TIMED, *PHASES, "hard", *LEVEL_NAMES)

#: The games leave the book this early, so that the principles have an opening to play.
BOOK_PLIES = 4


class Timed:
    """A UCI process. It counts, by phase, its moves and those that the search did not choose."""

    def __init__(self, name: str, stack: ExitStack) -> None:
        self.moves: Counter[str] = Counter()
        self.advised: Counter[str] = Counter()
        command = [sys.executable, "-P", "-m", "tabiya", "uci"]
        self._engine = stack.enter_context(chess.engine.SimpleEngine.popen_uci(command, timeout=60))
        self._engine.configure({"UseAdvisor": name == "advisor"})
        deadline = time.monotonic() + 60
        while name == "advisor" and not self._is_loaded() and time.monotonic() < deadline:
            time.sleep(0.5)

    def _is_loaded(self) -> bool:
        return "comes from" in self._ask(chess.Board(), chess.engine.Limit(depth=1), None)[1]

    def _ask(
        self, board: chess.Board, limit: chess.engine.Limit, game: object
    ) -> tuple[chess.engine.PlayResult, str]:
        info = chess.engine.INFO_BASIC | chess.engine.INFO_SCORE
        played = self._engine.play(board, limit, game=game, info=info)
        return played, played.info.get("string", "")

    def play(
        self, board: chess.Board, limit: chess.engine.Limit, *, game: object, info: object
    ) -> chess.engine.PlayResult:
        played, said = self._ask(board, limit, game)
        self.moves[phase_of(board)] += 1
        self.advised[phase_of(board)] += bool(re.match(r"\S+ comes from the (?!search)", said))
        return played


class Counted:
    """The same for a player in this process, which has a number of nodes for each move."""

    def __init__(
        self, name: str, options: argparse.Namespace, consult: Callable[[chess.Board], Consultation]
    ) -> None:
        self.moves: Counter[str] = Counter()
        self.advised: Counter[str] = Counter()
        self._name, self._options, self._consult, self._engine = name, options, consult, Engine()
        # Under the short clock that these nodes stand for, there would be no time for plans.
        self._player = Player(
            consult, LEVEL_NAMES.get(name, LEVELS[-1]), is_hurried=name not in LEVEL_NAMES
        )
        self._game: object = None
        self._intention: Intention | None = None

    def play(
        self, board: chess.Board, limit: chess.engine.Limit, *, game: object, info: object
    ) -> chess.engine.PlayResult:
        if game is not self._game:
            self._game, self._intention = game, None
            self._engine.clear()
        line, is_advised = self._choose(board)
        self.moves[phase_of(board)] += 1
        self.advised[phase_of(board)] += is_advised
        score = chess.engine.Cp(max(-9999, min(line.score.centipawns, 9999)))
        return chess.engine.PlayResult(
            line.moves[0], None, {"score": chess.engine.PovScore(score, board.turn)}
        )

    def _choose(self, board: chess.Board) -> tuple[Line, bool]:
        nodes = self._options.nodes
        if self._name in ("hard", "bare", *(set(PHASES) - {phase_of(board)})):
            moves = self._consult(board).candidates if self._name == "hard" else []
            found = self._engine.search(board, Limits(nodes=nodes), root_moves=moves or None)
            return found.lines[0], bool(moves)
        turn = self._player.choose(self._engine, board, Limits(nodes=nodes), self._intention)
        self._intention = turn.intention
        return turn.decision.line, turn.move.source != "search"


def starts(path: Path, plies: int) -> Iterator[chess.Board]:
    """Each distinct beginning of the book's lines, twice."""
    seen = set()
    for board in openings(path):
        while len(board.move_stack) > plies:
            board.pop()
        if board.epd() not in seen:
            seen.add(board.epd())
            yield from (board.copy(), board.copy())


def play_match(options: argparse.Namespace) -> None:
    done = len(recorded(options.pgn))
    if done >= options.games:
        return
    names = options.player, options.opponent
    with ExitStack() as stack:
        consult = partial(stack.enter_context(Advisor()).consult, settings=Settings())
        first, second = (
            Counted(name, options, consult) if options.nodes else Timed(name, stack)
            for name in names
        )
        deadline = time.monotonic() + 60 * options.minutes
        for number, board in enumerate(starts(options.openings, options.book_plies)):
            if number >= options.games or time.monotonic() > deadline:
                break
            if number < done:
                continue
            white = number % 2
            players = {chess.WHITE: (first, second)[white], chess.BLACK: (second, first)[white]}
            first.moves.clear()
            first.advised.clear()
            result, cause = play_game(players, board, Pace(options.seconds, options.clock))
            advised = " ".join(f"{first.advised[each]}/{first.moves[each]}" for each in PHASES)
            tags = {"Result": result, "Termination": cause, "Advised": advised}
            record(options.pgn, board, names, number, **tags)


def shares(games: list[chess.pgn.Headers]) -> str:
    """Of the first player's moves in each phase, how many came from the constraint."""
    counts = [list(map(int, re.findall(r"\d+", game["Advised"]))) for game in games]
    totals = [sum(column) for column in zip(*counts, strict=True)]
    return "advised: " + ", ".join(
        f"{phase} {advised / moves:.0%} of {moves}"
        for phase, advised, moves in zip(PHASES, totals[::2], totals[1::2], strict=False)
        if moves
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Play one configuration against another.")
    parser.add_argument("player", choices=NAMES)
    parser.add_argument("opponent", choices=NAMES)
    parser.add_argument("pgn", type=Path, help="where the games are kept")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.1, help="a move; or the increment")
    parser.add_argument("--clock", type=float, help="seconds for the game")
    parser.add_argument("--nodes", type=int, help="a move, in place of any time")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="pause after this long")
    parser.add_argument("--openings", type=Path, default=SUITES / "openings-8moves.pgn")
    parser.add_argument("--book-plies", type=int, default=BOOK_PLIES)
    options = parser.parse_args()
    if not options.nodes and not {options.player, options.opponent} <= set(TIMED):
        parser.error("only advisor and bare play on time: give --nodes")
    play_match(options)
    games = recorded(options.pgn)
    print(summary(games), shares(games), sep="\n")


if __name__ == "__main__":
    main()
