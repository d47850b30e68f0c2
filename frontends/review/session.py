"""One run of `tabiya review`: reads the games, goes on past bad ones, and hands on the results."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import chain, islice
from typing import Any, Self

import chess

from tabiya.advisor.advisor import Advisor
from tabiya.advisor.review.player_games import spellings_meant
from tabiya.advisor.review.player_report import profile_of
from tabiya.advisor.review.result import Review
from tabiya.advisor.review.reviewer import WORK, Reviewer, playable_positions
from tabiya.advisor.settings import Settings
from tabiya.casebase.game import Game
from tabiya.casebase.pgn.read import Skipped
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError
from tabiya.frontends.console.progress_bar import ProgressBar
from tabiya.frontends.console.streams import notify
from tabiya.frontends.review.inputs import FoundPlayer, GameInput, Numbered, player_games_of
from tabiya.frontends.review.outputs import Outputs, write_and_say
from tabiya.frontends.review.page import GamePage, profile_page, review_page
from tabiya.frontends.review.pgn import annotated
from tabiya.frontends.review.terminal import show_profile, show_review

#: With more games than this, the user is told of the quicker ways.
MANY = 5

#: Reading looks so far ahead, to say how many games there are.
_COUNTED = 10_000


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

    def review_games(self, given: GameInput, wanted: int | None) -> None:
        """Every game, or one. If the run is cut short, the games that were finished are written."""
        entries = given.games(self._progress)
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
                    colours = _colours_of(given.player, game)
                    review = self._reviewed(game, colours, f"Reviewing game {number}{total}")
                    sheets.append(GamePage(game, review, colours[0]))
                    if self._outputs.as_json:
                        _print_json({"game": number, **asdict(review)})
                    elif self._outputs.prints:
                        show_review(game, review, None if is_alone else number)
        finally:
            if sheets:
                self._write_pgn([(sheet.game, sheet.review) for sheet in sheets])
                if self._outputs.html:
                    write_and_say(self._outputs.html, review_page(sheets), "HTML")
        if not sheets:
            raise InputError("no game could be reviewed")

    def report_on(self, given: GameInput, typed: str, last: int) -> None:
        """Games that are too few for conclusions are told one by one."""
        found = FoundPlayer.among(given.games(self._progress), typed)
        own = self._reviewer.structures
        player_games = player_games_of(found.games, found.spellings, own, self._progress)
        profile, studies = profile_of(
            found.name, player_games, self._reviewer, last, self._progress
        )
        self._write_pgn([(study.game, study.review) for study in studies])
        numbers = {id(each.game): each.number for each in player_games}
        told = [] if profile.enough_games else [(numbers[id(s.game)], s) for s in studies]
        if self._outputs.html:
            sheets = [GamePage(s.game, s.review, s.review.player == "white") for _, s in told]
            page = review_page(sheets, profile.summary) if told else profile_page(profile)
            write_and_say(self._outputs.html, page, "HTML")
        if self._outputs.as_json:
            reviews = [{"game": number, **asdict(study.review)} for number, study in told]
            skipped = list(map(asdict, found.skipped))
            _print_json({**asdict(profile), "reviews": reviews, "skipped": skipped})
        elif self._outputs.prints:
            show_profile(profile)
            for number, study in told:
                show_review(study.game, study.review, number)

    @cached_property
    def _reviewer(self) -> Reviewer:
        return Reviewer(self._advisor, self._settings)

    def _reviewed(self, game: Game, colours: Sequence[chess.Color], label: str) -> Review:
        reviewer = self._reviewer  # A first use builds the case base, under a bar of its own.
        with self._progress.task(label, WORK) as advance:
            return reviewer.study(game, colours, advance).review

    def _skip(self, number: int, where: str, reason: str, is_alone: bool) -> None:
        if is_alone:
            raise InputError(f"{where}: {reason}")
        notify(f"{where}: skipped: {reason}")
        if self._outputs.as_json:
            _print_json({"game": number, "error": reason})

    def _write_pgn(self, games: Sequence[tuple[Game, Review]]) -> None:
        if self._outputs.pgn:
            write_and_say(self._outputs.pgn, "".join(annotated(*each) for each in games), "PGN")


def _numbered(entries: Iterator[Numbered], wanted: int) -> Numbered:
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


def _colours_of(player: str | None, game: Game) -> Sequence[chess.Color]:
    """Whose moves are judged. The first is at the bottom of the board."""
    if player is None:
        return chess.COLORS
    return [game.white in spellings_meant(player, Counter((game.white, game.black)))]


def _print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields), flush=True)
