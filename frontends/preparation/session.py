"""One run of `tabiya prepare`: reads the opponent's games, and hands on the report."""

import json
from dataclasses import asdict

from tabiya.advisor.advisor import Advisor
from tabiya.advisor.preparation.report import preparation_for
from tabiya.advisor.review.reviewer import Reviewer
from tabiya.advisor.settings import Settings
from tabiya.frontends.console.progress_bar import ProgressBar
from tabiya.frontends.console.streams import notify
from tabiya.frontends.preparation.page import preparation_page
from tabiya.frontends.preparation.terminal import show_preparation
from tabiya.frontends.review.inputs import FoundPlayer, GameInput, player_games_of
from tabiya.frontends.review.outputs import Outputs, write_and_say


def run_preparation(given: GameInput, settings: Settings, outputs: Outputs, last: int) -> None:
    """Raises `InputError`."""
    progress = ProgressBar()
    found = FoundPlayer.among(given.games(progress), given.player or "")
    notify(*given.decoder.notices())
    with Advisor(given.db, progress=progress) as advisor:
        reviewer = Reviewer(advisor, settings)
        games = player_games_of(found.games, found.spellings, reviewer.structures, progress)
        report = preparation_for(found.name, games, reviewer, last, progress)
    if outputs.html:
        write_and_say(outputs.html, preparation_page(report), "HTML")
    if outputs.as_json:
        print(json.dumps({**asdict(report), "skipped": list(map(asdict, found.skipped))}))
    elif outputs.prints:
        show_preparation(report)
