"""A pupil's games, as `review --player` reads them."""

from collections.abc import Iterator

from tabiya.advisor.review.player_games import PlayerGame
from tabiya.casebase.casebase import CaseBase
from tabiya.frontends.review.inputs import FoundPlayer, Numbered, player_games_of

#: The structures of so many of the latest games are counted.
MOST = 500


def games_of_pupil(
    games: Iterator[Numbered], typed: str, case_base: CaseBase
) -> tuple[str, list[PlayerGame]]:
    """With the name that the games give the player. Raises `InputError`."""
    pupil = FoundPlayer.among(games, typed)
    by_date = sorted(pupil.games, key=lambda each: PlayerGame(each[0], each[1], True, ()).date)
    own = case_base.own_structures()
    return pupil.name, player_games_of(by_date[-MOST:], pupil.spellings, own, case_base.progress)
