"""The games that a review or a report is about: from files, online sources or the case base."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tabiya.advisor.review.player_games import PlayerGame, spellings_meant
from tabiya.advisor.review.reviewer import playable_positions
from tabiya.advisor.review.stretches import stretches_of
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.game import Game
from tabiya.casebase.online.sources import SiteAccount, online_source
from tabiya.casebase.pgn.files import games_in, pgn_files
from tabiya.casebase.pgn.read import Skipped
from tabiya.casebase.players import bare_name, is_called, spellings_taken
from tabiya.casebase.scope import Scope
from tabiya.common.encodings import Decoder
from tabiya.common.english import counted
from tabiya.common.errors import InputError
from tabiya.common.progress import Progress
from tabiya.frontends.console.streams import notify
from tabiya.fuzzy_tables.structures import Structure

#: A game, and its place in the input, from 1.
Numbered = tuple[int, Game | Skipped]


@dataclass(frozen=True)
class GameInput:
    #: With none, the player's games in the case base are meant.
    sources: Sequence[str | Path]
    player: str | None
    collection: str | None
    db: str | None
    decoder: Decoder

    @classmethod
    def named(
        cls,
        sources: Sequence[str],
        player: str | None,
        collection: str | None,
        db: str | None,
        encoding: str | None,
    ) -> "GameInput":
        """A player such as "lichess:anna" is a source as well. Raises `InputError`."""
        if player is not None and isinstance(account := online_source(player), SiteAccount):
            sources, player = sources or [player], account.name
        if player is not None and not player.strip():
            raise InputError("the player's name is empty")
        if sources and collection is not None:
            raise InputError("--collection chooses games of the case base, so name no other games")
        if not sources and player is None:
            raise InputError("name some games to review, or a --player whose games are imported")
        return cls(pgn_files(sources), player, collection, db, Decoder(encoding))

    @property
    def files(self) -> list[Path]:
        return [source for source in self.sources if isinstance(source, Path)]

    def games(self, progress: Progress) -> Iterator[Numbered]:
        """Bad games are counted too, as `advise --game` counts them. Raises `InputError`."""
        games: Iterator[Game | Skipped]
        if self.sources:
            games, lack = games_in(self.sources, self.decoder), "the input is empty"
        else:
            with CaseBase(self.db, progress=progress) as case_base:
                games = iter(list(case_base.games(Scope(self.collection, self.player))))
            lack = "the player has none in that collection"
        numbered = enumerate(games, 1)
        if (first := next(numbered, None)) is None:
            raise InputError(f"there is no game to review: {lack}")
        return chain([first], numbered)


@dataclass(frozen=True)
class FoundPlayer:
    #: The commonest first.
    spellings: Sequence[str]
    #: Each has a name that the typed one could mean.
    games: Sequence[tuple[int, Game]]
    #: Of the whole input.
    skipped: Sequence[Skipped]

    @classmethod
    def among(cls, games: Iterator[Numbered], typed: str) -> "FoundPlayer":
        """Raises `InputError` if the name fits nobody, or several people."""
        names, fitting, skipped = Counter[str](), list[tuple[int, Game]](), list[Skipped]()
        for number, game in games:
            if isinstance(game, Skipped):
                notify(f"{game.file}:{game.line}: skipped: {game.reason}")
                skipped.append(game)
                continue
            names.update((game.white, game.black))
            if is_called(game.white, typed) or is_called(game.black, typed):
                fitting.append((number, game))
        if not names:
            raise InputError("no game could be reviewed")
        spellings = spellings_meant(typed, names)
        notify(*spellings_taken(typed, spellings))
        return cls(spellings, fitting, skipped)

    @property
    def name(self) -> str:
        return bare_name(self.spellings[0])


def player_games_of(
    games: Sequence[tuple[int, Game]],
    spellings: Sequence[str],
    own: Sequence[Structure],
    progress: Progress,
) -> list[PlayerGame]:
    """A game that is there twice counts once. Raises `InputError` if none is usable."""
    games = [each for each in games if {each[1].white, each[1].black} & set(spellings)]
    found, copies = dict[object, PlayerGame](), 0
    label = f"Reading {counted(len(games), 'game')}"
    with progress.task(label, len(games)) as advance:
        for number, game in games:
            advance(1)
            when = [game.tags.get(tag) for tag in ("Date", "Round", "UTCTime", "EndTime")]
            if (key := (game.white, game.black, game.moves, *when)) in found:
                copies += 1
                continue
            try:
                stretches = stretches_of(playable_positions(game), own)
            except InputError as error:
                notify(f"game {number}: skipped: {error}")
            else:
                found[key] = PlayerGame(number, game, game.white in spellings, stretches)
    if copies:
        notify(f"Left out: {counted(copies, 'duplicate')}.")
    if not found:
        raise InputError("no game could be reviewed")
    return list(found.values())
