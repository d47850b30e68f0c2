"""One run of `tabiya review`: reads the games, goes on past bad ones, and hands on the results."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

import chess

from tabiya.advisor.advisor import Advisor
from tabiya.advisor.review.player_games import PlayerGame, spellings_meant
from tabiya.advisor.review.player_report import profile_of
from tabiya.advisor.review.result import Review
from tabiya.advisor.review.reviewer import WORK, Reviewer, playable_positions
from tabiya.advisor.review.stretches import stretches_of
from tabiya.advisor.settings import Settings
from tabiya.casebase.game import Game
from tabiya.casebase.pgn.files import games_in
from tabiya.casebase.pgn.read import Skipped
from tabiya.casebase.players import bare_name, is_called, spellings_taken
from tabiya.common.encodings import Decoder
from tabiya.common.english import counted
from tabiya.common.errors import InputError
from tabiya.frontends.console.progress_bar import ProgressBar
from tabiya.frontends.console.streams import notify
from tabiya.frontends.review.outputs import Outputs, write
from tabiya.frontends.review.page import GamePage, profile_page, review_page
from tabiya.frontends.review.pgn import annotated
from tabiya.frontends.review.terminal import show_profile, show_review

#: With more games than this, the user is told of the quicker ways.
MANY = 5

#: Reading looks so far ahead, to say how many games there are.
_COUNTED = 10_000

Entry = tuple[int, Game | Skipped]


class ReviewRun:
    def __init__(
        self, db: str | None, settings: Settings, outputs: Outputs, decoder: Decoder
    ) -> None:
        self._settings, self._outputs, self._decoder = settings, outputs, decoder
        self._progress = ProgressBar()
        self._advisor = Advisor(db, progress=self._progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._advisor.close()
        notify(*self._decoder.notices())

    def review_games(self, files: Sequence[Path], wanted: int | None, player: str | None) -> None:
        """Every game, or one. If the run is cut short, the games that were finished are written."""
        entries = _entries(files, self._decoder)
        if wanted is not None:
            entries = iter([_numbered(entries, wanted)])
        first = list(islice(entries, _COUNTED))
        is_alone, total = len(first) == 1, f" of {len(first):,}" * (1 < len(first) < _COUNTED)
        if len(first) > MANY:
            notify("Each game is reviewed in turn. --game N picks one; --player NAME sums them up.")
        sheets = []
        try:
            for number, game in chain(first, entries):
                if isinstance(game, Skipped):
                    self._skip(number, f"{game.file}:{game.line}", game.reason, is_alone)
                elif problem := _problem_with(game):
                    self._skip(number, f"game {number}", problem, is_alone)
                else:
                    bottom = _colour_of(player, game)
                    review = self._reviewed(game, f"Reviewing game {number}{total}")
                    sheets.append(GamePage(game, review, bottom))
                    if self._outputs.as_json:
                        _print_json({"game": number, **asdict(review)})
                    elif self._outputs.prints:
                        show_review(game, review, None if is_alone else number)
        finally:
            if sheets:
                self._write_pgn([(sheet.game, sheet.review) for sheet in sheets])
                if self._outputs.html:
                    _write(self._outputs.html, review_page(sheets), "HTML")
        if not sheets:
            raise InputError("no game could be reviewed")

    def report_on(self, files: Sequence[Path], typed: str, last: int) -> None:
        names, games, skipped = Counter[str](), list[tuple[int, Game]](), list[Skipped]()
        for number, game in _entries(files, self._decoder):
            if isinstance(game, Skipped):
                notify(f"{game.file}:{game.line}: skipped: {game.reason}")
                skipped.append(game)
                continue
            names.update((game.white, game.black))
            if is_called(game.white, typed) or is_called(game.black, typed):
                games.append((number, game))
        if not names:
            raise InputError("no game could be reviewed")
        spellings = spellings_meant(typed, names)
        notify(*spellings_taken(typed, spellings))
        player_games = self._outings(games, spellings)
        profile, studies = profile_of(
            bare_name(spellings[0]), player_games, self._reviewer, last, self._progress
        )
        self._write_pgn([(study.game, study.review) for study in studies])
        if self._outputs.html:
            _write(self._outputs.html, profile_page(profile), "HTML")
        if self._outputs.as_json:
            _print_json({**asdict(profile), "skipped": list(map(asdict, skipped))})
        elif self._outputs.prints:
            show_profile(profile)

    @cached_property
    def _reviewer(self) -> Reviewer:
        return Reviewer(self._advisor, self._settings)

    def _reviewed(self, game: Game, label: str) -> Review:
        reviewer = self._reviewer  # A first use builds the case base, under a bar of its own.
        with self._progress.task(label, WORK) as advance:
            return reviewer.study(game, advance=advance).review

    def _outings(
        self, games: Sequence[tuple[int, Game]], spellings: Sequence[str]
    ) -> list[PlayerGame]:
        """A game that is there twice counts once."""
        own, player_games, copies = self._reviewer.structures, dict[object, PlayerGame](), 0
        games = [each for each in games if {each[1].white, each[1].black} & set(spellings)]
        with self._progress.task(f"Reading {counted(len(games), 'game')}", len(games)) as advance:
            for number, game in games:
                advance(1)
                when = [game.tags.get(tag) for tag in ("Date", "Round", "UTCTime", "EndTime")]
                if (key := (game.white, game.black, game.moves, *when)) in player_games:
                    copies += 1
                    continue
                try:
                    stretches = stretches_of(playable_positions(game), own)
                except InputError as error:
                    notify(f"game {number}: skipped: {error}")
                else:
                    player_games[key] = PlayerGame(number, game, game.white in spellings, stretches)
        if copies:
            notify(f"Left out: {counted(copies, 'duplicate')}.")
        if not player_games:
            raise InputError("no game could be reviewed")
        return list(player_games.values())

    def _skip(self, number: int, where: str, reason: str, is_alone: bool) -> None:
        if is_alone:
            raise InputError(f"{where}: {reason}")
        notify(f"{where}: skipped: {reason}")
        if self._outputs.as_json:
            _print_json({"game": number, "error": reason})

    def _write_pgn(self, games: Sequence[tuple[Game, Review]]) -> None:
        if self._outputs.pgn:
            _write(self._outputs.pgn, "".join(annotated(*each) for each in games), "PGN")


def _entries(files: Sequence[Path], decoder: Decoder) -> Iterator[Entry]:
    """Bad games are counted too, as `advise --game` counts them."""
    entries = enumerate(games_in(files, decoder), 1)
    if (first := next(entries, None)) is None:
        raise InputError("there is no game to review: the input is empty")
    return chain([first], entries)


def _numbered(entries: Iterator[Entry], wanted: int) -> Entry:
    for entry in entries:
        if entry[0] == wanted:
            return entry
    raise InputError(f"there is no game {wanted}: the input has {entry[0]}")


def _problem_with(game: Game) -> str | None:
    try:
        playable_positions(game)
    except InputError as error:
        return str(error)
    return None


def _colour_of(player: str | None, game: Game) -> chess.Color:
    return player is None or game.white in spellings_meant(
        player, Counter((game.white, game.black))
    )


def _write(out: Path, text: str, kind: str) -> None:
    write(out, text, kind)
    if out.is_file():
        notify(f"Wrote {out}.")


def _print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields), flush=True)
