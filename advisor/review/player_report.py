"""From a player's games to a report: structures, habits, and what to study."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import chess

from tabiya.advisor.diagnosis.assessment import CLEAR
from tabiya.advisor.review.clocks import GameClocks, ended_on_time
from tabiya.advisor.review.first_pass import Turn, turns_of
from tabiya.advisor.review.habits import Opportunity, habits_of, opportunities_in
from tabiya.advisor.review.mistakes import mistake_at
from tabiya.advisor.review.player_games import PlayerGame, by_structure, record_of
from tabiya.advisor.review.result import (
    Assignment,
    Example,
    Habit,
    Moment,
    Profile,
    StructureRecord,
    TimeUse,
    Weakness,
)
from tabiya.advisor.review.reviewer import Reviewer, Study, playable_positions
from tabiya.advisor.review.scores import lead
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.progress import Progress
from tabiya.fuzzy_tables.structures import find_structure

#: With fewer games than this, a pattern may well be chance.
ENOUGH_GAMES = 10

#: The games are reviewed in this share of the time. The examples get all of it, and so do games
#: that are too few for a report.
HASTE = 0.15

#: Plans are looked for in this many times as many games as are reviewed.
WIDER = 4

#: A kind of mistake is one to study if it came in this share of the games, and in so many.
RECURRING, LEAST_GAMES = 0.2, 3

#: So many kinds are studied, and for each so many moments are tried as its example.
DRILLS, TRIES = 2, 3

#: By a moment's theme: what it is called when one allows it, and when one misses it.
_TACTICS = {
    "loose piece": ("Leaving a man to be taken", "Not taking a loose man"),
    "fork": ("Allowing a fork", "Missing a fork"),
    "pin": ("Losing to a pin", "Missing a pin"),
    "mate": ("Allowing mate", "Missing a mate"),
    "combination": ("Allowing a combination", "Missing a combination"),
    "draw": ("Allowing a draw", "Allowing a draw"),
}
_LAPSES = {
    "positional error": "Positional errors",
    "missed break": "Missing a break",
    "drifting": "Drifting",
}
_REMEDIES = {
    "Leaving a man to be taken": "Before each move, name every capture that it would allow.",
    "Not taking a loose man": "After each move of the opponent's, ask what it left unguarded.",
    "Allowing a fork": "Before each move, look at the opponent's checks and knight moves.",
    "Missing a fork": "Look for two targets at once: the king, and any unguarded piece.",
    "Losing to a pin": "Notice what stands on a line with your king or queen.",
    "Missing a pin": "When a man is pinned, try attacking it once more.",
    "Allowing mate": "Before each move, look at every check that the opponent would have.",
    "Missing a mate": "Look at every check before any other move, and learn the basic mates.",
    "Allowing a combination": "Follow the opponent's checks and captures one move further.",
    "Missing a combination": "Follow your own checks and captures to the end, unlikely ones too.",
    "Allowing a draw": "When far ahead, count the opponent's legal moves before you make yours.",
    "Positional errors": "Before a pawn move or an exchange, ask what it gives up for good.",
    "Missing a break": "At each quiet move, ask which pawn could challenge one of the opponent's.",
    "Drifting": "When nothing is threatened, choose a plan from the pawns first, and then a move.",
}


def profile_of(
    player: str,
    player_games: Sequence[PlayerGame],
    reviewer: Reviewer,
    last: int,
    progress: Progress,
) -> tuple[Profile, list[Study]]:
    """Structures are counted in every game. The `last` with a middlegame are reviewed as well."""
    is_enough = len(player_games) >= ENOUGH_GAMES
    hasty = in_haste(reviewer) if is_enough else reviewer
    studies = studies_of(latest(player_games, last), hasty, progress)
    structures = by_structure(player_games, reviewer.structures)
    surveyed = latest(player_games, WIDER * last) if is_enough else []
    habits, weaknesses, study = [], [], []
    time_use = time_use_in(player_games)
    if is_enough:
        opportunities = survey(surveyed, reviewer, progress)

        def turns_in(player_game: PlayerGame) -> Sequence[Turn]:
            boards = playable_positions(player_game.game)
            return turns_of(boards, Analyst(hasty.engine, hasty.settings.time), hasty.tables)

        with progress.task("Checking the examples", None):
            habits = habits_of(opportunities, turns_in, reviewer)
            weaknesses = weaknesses_in(studies)
            study = [
                *_drills(weaknesses, studies, reviewer),
                *_clock_to_watch(time_use, studies),
                *map(_plan_to_learn, habits),
                *_structure_to_learn(structures, studies, reviewer),
            ]
    profile = Profile(
        player=player,
        summary=_summary(player, player_games, len(studies)),
        enough_games=is_enough,
        record=record_of(player_games),
        as_white=record_of(each for each in player_games if each.colour == chess.WHITE),
        as_black=record_of(each for each in player_games if each.colour == chess.BLACK),
        structures=tuple(structures),
        surveyed=len(surveyed),
        reviewed=len(studies),
        habits=tuple(habits),
        weaknesses=tuple(weaknesses),
        study=tuple(study),
        time_use=time_use,
    )
    return profile, list(studies.values())


def in_haste(reviewer: Reviewer) -> Reviewer:
    settings = reviewer.settings
    return Reviewer(reviewer.advisor, replace(settings, time=HASTE * settings.time))


def latest(player_games: Sequence[PlayerGame], last: int) -> list[PlayerGame]:
    """Those with a middlegame before any other. In the order of the file."""
    ranked = sorted(player_games, key=lambda each: (each.has_middlegame, each.date, each.number))
    return sorted(ranked[-last:], key=lambda each: each.number)


def studies_of(
    player_games: Sequence[PlayerGame], reviewer: Reviewer, progress: Progress
) -> dict[PlayerGame, Study]:
    """Of the player's own moves."""
    tracked = _tracked(player_games, "Reviewing the latest games", progress)
    return {each: reviewer.study(each.game, [each.colour]) for each in tracked}


def survey(
    player_games: Sequence[PlayerGame], reviewer: Reviewer, progress: Progress
) -> list[Opportunity]:
    tracked = _tracked(player_games, "Looking for missed plans", progress)
    return [found for each in tracked for found in opportunities_in(each, reviewer)]


def time_use_in(player_games: Sequence[PlayerGame]) -> TimeUse | None:
    """None unless enough games have clock times, and time trouble recurs in them."""
    timed = {each: clocks for each in player_games if (clocks := GameClocks.of(each.game)).left}
    short = sum(
        clocks.short_since(int(each.game.board(0).turn != each.colour)) is not None
        for each, clocks in timed.items()
    )
    losses = [each for each in timed if each.points == 0]
    on_time = sum(ended_on_time(each.game) for each in losses)
    if len(timed) < ENOUGH_GAMES or not is_recurring(max(short, on_time), len(timed)):
        return None
    text = f"Short of time in {short:,} of the {len(timed):,} games with clock times."
    if on_time > 1:
        text += f" Of the {len(losses):,} losses, {on_time:,} were on time."
    return TimeUse(len(timed), short, len(losses), on_time, text)


def is_recurring(games: int, among: int) -> bool:
    return games >= max(RECURRING * among, LEAST_GAMES)


def _tracked(
    player_games: Sequence[PlayerGame], label: str, progress: Progress
) -> Iterator[PlayerGame]:
    with progress.task(label, len(player_games)) as advance:
        for player_game in player_games:
            yield player_game
            advance(1)


def _summary(player: str, player_games: Sequence[PlayerGame], reviewed: int) -> str:
    games = len(player_games)
    if games < ENOUGH_GAMES:
        return (
            f"{player} has {games} game{'s' * (games > 1)} here, which is too few to tell a habit "
            f"from chance: that takes {ENOUGH_GAMES} at least."
        )
    middlegames = sum(each.has_middlegame for each in player_games)
    named = sum(any(stretch.name for stretch in each.stretches) for each in player_games)
    which = "All" if reviewed == games else f"The latest {reviewed}"
    return (
        f"Of these games, {middlegames:,} reached a middlegame, and {named:,} had a named "
        f"structure. {which} {'was' if reviewed == 1 else 'were'} reviewed move by move"
        f"{', which is too few to show a habit' * (reviewed < ENOUGH_GAMES)}."
    )


def _name_of(moment: Moment) -> str:
    if moment.theme:
        return _TACTICS[moment.theme][moment.kind == "missed tactic"]
    return _LAPSES[moment.kind]


def weaknesses_in(studies: Mapping[PlayerGame, Study]) -> list[Weakness]:
    games = Counter(
        name
        for study in studies.values()
        for name in dict.fromkeys(map(_name_of, study.review.moments))
    )
    return [Weakness(*each) for each in games.most_common()]


def _drills(
    weaknesses: Sequence[Weakness], studies: Mapping[PlayerGame, Study], reviewer: Reviewer
) -> Iterator[Assignment]:
    for weakness in weaknesses[:DRILLS]:
        if is_recurring(weakness.games, len(studies)):
            text = f"In {weakness.games} of {len(studies)} games. {_REMEDIES[weakness.name]}"
            example = _example_of(weakness.name, studies, reviewer)
            yield Assignment(weakness.name, text, example, example.model if example else None)


def _example_of(
    name: str, studies: Mapping[PlayerGame, Study], reviewer: Reviewer
) -> Example | None:
    """A clear case is best: one that spoiled an open game, in a short line."""

    def murkiness(moment: Moment) -> tuple[int, ...]:
        is_decided = abs(lead(moment.before, moment.side == "white")) >= CLEAR
        plies = len(moment.refutation or moment.better)
        usual = 1 if moment.theme in ("loose piece", "mate") else 3
        return is_decided, moment.glyph != "??", abs(plies - usual)

    cases = [
        (player_game, moment)
        for player_game, study in reversed(list(studies.items()))
        for moment in study.review.moments
        if _name_of(moment) == name
    ]
    for player_game, hasty in sorted(cases, key=lambda case: murkiness(case[1]))[:TRIES]:
        turns = studies[player_game].turns
        moment = mistake_at(turns[hasty.plies[0]], reviewer.second_look(turns))
        if moment and _name_of(moment) == name:
            return Example(
                game=player_game.number,
                opponent=player_game.opponent,
                side=moment.side,
                fen=moment.fen,
                played=moment.moves,
                better=moment.better,
                refutation=moment.refutation,
                text=moment.text,
                plan=None,
                model=None if moment.theme else moment.model,
            )
    return None


def _clock_to_watch(
    time_use: TimeUse | None, studies: Mapping[PlayerGame, Study]
) -> Iterator[Assignment]:
    """Only if time trouble costs games or brings mistakes."""
    spoilt = sum(
        any(GameClocks.of(study.game).is_short(m.plies[0]) for m in study.review.moments)
        for study in studies.values()
    )
    if time_use and is_recurring(time_use.lost_on_time, time_use.losses):
        cost = f"It lost {time_use.lost_on_time:,} games."
    elif time_use and is_recurring(spoilt, len(studies)):
        cost = f"It brought a mistake in {spoilt} of {len(studies)} games."
    else:
        return
    remedy = "Make forced and familiar moves quickly, and keep half of the time for after move 20."
    yield Assignment("Time trouble", f"{cost} {remedy}")


def _plan_to_learn(habit: Habit) -> Assignment:
    played = f"played in {habit.played}" if habit.played else "never played"
    text = (
        f"It was usual and sound in {habit.offered} games, and {played}. "
        f"Masters play it in {habit.support:.0%} of such positions."
    )
    return Assignment(
        habit.plan, text, habit.example, habit.example.model if habit.example else None
    )


def _structure_to_learn(
    structures: Sequence[StructureRecord], studies: Mapping[PlayerGame, Study], reviewer: Reviewer
) -> Iterator[Assignment]:
    """One that goes badly, or else the one in which the most points were dropped."""
    frequent = [each for each in structures if each.record.games >= LEAST_GAMES]
    if not frequent:
        return
    chosen = max(
        frequent, key=lambda s: (s.verdict == "worse", 2 * s.record.losses + s.record.draws)
    )
    record = chosen.record
    why = "It goes worse than the other games"
    if chosen.verdict != "worse":
        why = "It is the commonest" if chosen is structures[0] else "Most points were dropped in it"
    structure = find_structure(chosen.name, reviewer.structures)
    camp = structure.black if chosen.camp == "black" else structure.white
    owner = f"With {chosen.camp.capitalize()}'s pawns" if chosen.camp else "As White"
    aims = "".join(f" {owner}, one wants {aim}." for aim in camp.objectives[:1])
    models = (
        chapter.white_model if player_game.colour == chess.WHITE else chapter.black_model
        for player_game, study in studies.items()
        for chapter in study.review.chapters
        if (there := chapter.structure)
        and player_game.camp((there.name, not there.reversed), reviewer.structures)
        == (chosen.name, chosen.camp)
    )
    text = (
        f"{why}: {record.wins} won, {record.draws} drawn, {record.losses} lost.{aims} "
        f'For its plans and model games, run: tabiya structures show "{chosen.name}"'
    )
    yield Assignment(f"Structure: {chosen.name}", text, None, next(filter(None, models), None))
