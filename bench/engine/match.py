"""Plays a match and reports Elo with its interval.

    python bench/engine/match.py glaurung games.pgn --games 200 --seconds 0.1

Each opening is played with both colours. Games are added to the PGN file as they end, and a later
run goes on from there.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Protocol

import chess
import chess.engine
import chess.pgn
from elo import elo_interval
from players import SUITES, TABIYA, open_player

MATE_CENTIPAWNS = 30_000

#: A game is over when both engines have agreed, for so many plies, that it is won or level.
WON_CENTIPAWNS, WON_PLIES = 400, 6
LEVEL_CENTIPAWNS, LEVEL_PLIES, EARLIEST_DRAW_PLY = 25, 10, 70

_WHITE_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class Contestant(Protocol):
    """As much of `chess.engine.SimpleEngine` as a game needs."""

    def play(
        self,
        board: chess.Board,
        limit: chess.engine.Limit,
        *,
        game: object,
        info: chess.engine.Info,
    ) -> chess.engine.PlayResult: ...


@dataclass(frozen=True)
class Pace:
    """Seconds for each move; or, with a clock, seconds for the game and the increment."""

    seconds: float
    clock: float | None

    def limit(self, clocks: dict[chess.Color, float]) -> chess.engine.Limit:
        if self.clock is None:
            return chess.engine.Limit(time=self.seconds)
        return chess.engine.Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=self.seconds,
            black_inc=self.seconds,
        )


def openings(path: Path) -> Iterator[chess.Board]:
    """The file's games in a fixed random order, each played to its end."""
    with path.open() as file:
        offsets = [file.tell()]
        while chess.pgn.read_headers(file) is not None:
            offsets.append(file.tell())
        for offset in random.Random(0).sample(offsets[:-1], len(offsets) - 1):
            file.seek(offset)
            if game := chess.pgn.read_game(file):
                yield game.end().board()


def adjudicate(board: chess.Board, white_scores: list[int | None]) -> tuple[str, str] | None:
    """The result and its cause, if the game is over."""
    if outcome := board.outcome():
        return outcome.result(), outcome.termination.name.lower()
    if board.is_repetition() or board.is_fifty_moves():
        return "1/2-1/2", "draw claimed"

    def agreed(plies: int, low: int, high: int) -> bool:
        last = white_scores[-plies:]
        return len(last) == plies and all(s is not None and low <= s <= high for s in last)

    if agreed(WON_PLIES, WON_CENTIPAWNS, MATE_CENTIPAWNS):
        return "1-0", "adjudication"
    if agreed(WON_PLIES, -MATE_CENTIPAWNS, -WON_CENTIPAWNS):
        return "0-1", "adjudication"
    if board.ply() >= EARLIEST_DRAW_PLY and agreed(
        LEVEL_PLIES, -LEVEL_CENTIPAWNS, LEVEL_CENTIPAWNS
    ):
        return "1/2-1/2", "adjudication"
    return None


def play_game(
    players: Mapping[chess.Color, Contestant], board: chess.Board, pace: Pace
) -> tuple[str, str]:
    """Plays on `board` to the end. An illegal move or a crash raises `chess.engine.EngineError`."""
    clocks = dict.fromkeys(chess.COLORS, pace.clock or 0.0)
    scores: list[int | None] = []
    game = object()  # A new one makes python-chess send `ucinewgame`.
    while (ending := adjudicate(board, scores)) is None:
        started = time.monotonic()
        played = players[board.turn].play(
            board, pace.limit(clocks), game=game, info=chess.engine.INFO_SCORE
        )
        clocks[board.turn] -= time.monotonic() - started
        if pace.clock is not None and clocks[board.turn] < 0:
            return "0-1" if board.turn == chess.WHITE else "1-0", "time forfeit"
        if not played.move:
            raise chess.engine.EngineError(f"no move was given in {board.fen()}")
        clocks[board.turn] += pace.seconds
        score = played.info.get("score")
        scores.append(None if score is None else score.white().score(mate_score=MATE_CENTIPAWNS))
        board.push(played.move)
    return ending


def record(
    path: Path, board: chess.Board, names: tuple[str, str], number: int, **tags: str
) -> None:
    """The first of the names has White in the games of even number, counting from 0."""
    game, white = chess.pgn.Game.from_board(board), number % 2
    game.headers.update(White=names[white], Black=names[1 - white], Round=str(number + 1), **tags)
    with path.open("a") as file:
        print(game, end="\n\n", file=file)


def recorded(path: Path) -> list[chess.pgn.Headers]:
    if not path.exists():
        return []
    with path.open() as file:
        return list(iter(lambda: chess.pgn.read_headers(file), None))


def play_match(options: argparse.Namespace) -> None:
    done = len(recorded(options.pgn))
    if done >= options.games:
        return
    deadline = time.monotonic() + 60 * options.minutes
    names = (options.player, options.opponent)
    starts = (board.copy() for board in openings(options.openings) for _ in chess.COLORS)
    with open_player(names[0]) as first, open_player(names[1]) as second:
        for number, board in zip(count(), starts):
            if number >= options.games or time.monotonic() > deadline:
                break
            if number < done:
                continue
            white = number % 2
            players = {chess.WHITE: (first, second)[white], chess.BLACK: (second, first)[white]}
            result, cause = play_game(players, board, Pace(options.seconds, options.clock))
            record(options.pgn, board, names, number, Result=result, Termination=cause)


def summary(games: list[chess.pgn.Headers]) -> str:
    """For the player who had White in the first game."""
    points = [abs(number % 2 - _WHITE_POINTS[game["Result"]]) for number, game in enumerate(games)]
    pairs = [(a + b) / 2 for a, b in zip(points[::2], points[1::2], strict=False)]
    if not pairs:
        return "no pair of games is finished yet"
    tally = Counter(points[: 2 * len(pairs)])
    low, estimate, high = elo_interval(pairs)
    forfeits = sum(game["Termination"] == "time forfeit" for game in games)
    return (
        f"{games[0]['White']} against {games[0]['Black']}: +{tally[1]} ={tally[0.5]} -{tally[0]}, "
        f"{sum(pairs) / len(pairs):.1%}, Elo {estimate:+.0f} (95%: {low:+.0f} to {high:+.0f}), "
        f"{forfeits} lost on time"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Play a match between two UCI engines.")
    parser.add_argument("opponent", help="a peer, or the command line of any UCI engine")
    parser.add_argument("pgn", type=Path, help="where the games are kept")
    parser.add_argument("--player", default=TABIYA, help="the engine that the result is for")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.1, help="a move; or the increment")
    parser.add_argument("--clock", type=float, help="seconds for the game")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="pause after this long")
    parser.add_argument("--openings", type=Path, default=SUITES / "openings-8moves.pgn")
    options = parser.parse_args()
    play_match(options)
    print(summary(recorded(options.pgn)))


if __name__ == "__main__":
    main()
