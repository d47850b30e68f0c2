"""A pupil's games, as `review --player` reads them."""

from tabiya.advisor.review.player_games import PlayerGame
from tabiya.casebase.casebase import CaseBase
from tabiya.frontends.console.streams import notify
from tabiya.frontends.review.inputs import FoundPlayer, GameInput, player_games_of

#: The structures of so many of the latest games are counted.
MOST = 500


def games_of_pupil(given: GameInput, case_base: CaseBase) -> tuple[str, list[PlayerGame]]:
    """With the name that the games give the player. Raises `InputError`."""
    pupil = FoundPlayer.among(given.games(case_base.progress), given.player or "")
    notify(*given.decoder.notices())
    by_date = sorted(pupil.games, key=lambda each: PlayerGame(each[0], each[1], True, ()).date)
    own = case_base.own_structures()
    return pupil.name, player_games_of(by_date[-MOST:], pupil.spellings, own, case_base.progress)
