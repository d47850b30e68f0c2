"""From an opponent's games to a report for the one who will face them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import chess

from tabiya.advisor.advice import side_named
from tabiya.advisor.preparation.pointers import pointers_for
from tabiya.advisor.preparation.result import Favourite, Preparation, Repertoire
from tabiya.advisor.preparation.tree import OpeningLine, tree_of
from tabiya.advisor.review.habits import as_habit, plans_favoured, plans_shunned
from tabiya.advisor.review.player_games import PlayerGame, by_structure, record_of
from tabiya.advisor.review.player_report import (
    ENOUGH_GAMES,
    LEAST_GAMES,
    WIDER,
    in_haste,
    is_recurring,
    latest,
    studies_of,
    survey,
    time_use_in,
    weaknesses_in,
)
from tabiya.advisor.review.reviewer import Reviewer, Study
from tabiya.common.english import counted, listed, side
from tabiya.common.progress import Progress

#: At most so many structures are listed for a colour; and so many plans, and kinds of mistake.
STRUCTURES, MOST = 6, 3

#: A plan is a favourite if it was carried out in this share of the games.
OFTEN = 0.15

#: A summary names a move if it was the choice in this share of the games.
NAMED = 0.1


def preparation_for(
    player: str,
    player_games: Sequence[PlayerGame],
    reviewer: Reviewer,
    last: int,
    progress: Progress,
) -> Preparation:
    """Openings, structures and clocks are counted in every game. Only the `last` are reviewed."""
    is_enough = len(player_games) >= ENOUGH_GAMES
    recent = latest(player_games, last)
    recent = recent if len(recent) >= ENOUGH_GAMES else []
    surveyed = latest(player_games, WIDER * last) if is_enough else []
    studies = studies_of(recent, in_haste(reviewer), progress) if recent else {}
    opportunities = survey(surveyed, reviewer, progress) if surveyed else []
    likes = plans_favoured(opportunities)
    favourites = [each for each in _favourites(list(studies.values())) if each.plan not in likes]
    repertoires = []
    with progress.task("Checking the openings", len(chess.COLORS)) as advance:
        for colour in chess.COLORS:
            games = [each for each in player_games if each.colour == colour]
            repertoires.append(_repertoire(surname(player), games, colour, reviewer))
            advance(1)
    weaknesses = [w for w in weaknesses_in(studies) if is_recurring(w.games, len(studies))]
    return Preparation(
        player=player,
        summary=_summary(player_games),
        enough_games=is_enough,
        record=record_of(player_games),
        as_white=repertoires[0],
        as_black=repertoires[1],
        reviewed=len(studies),
        favourites=tuple(favourites[:MOST]),
        weaknesses=tuple(weaknesses[:MOST]),
        surveyed=len(surveyed),
        likes=tuple(as_habit(*each) for each in likes.items()),
        habits=tuple(as_habit(*each) for each in plans_shunned(opportunities).items()),
        time_use=time_use_in(player_games),
    )


def surname(player: str) -> str:
    """The name as it stands in a sentence."""
    return player.partition(",")[0] or player


def _repertoire(
    player: str, games: Sequence[PlayerGame], colour: chess.Color, reviewer: Reviewer
) -> Repertoire:
    root = OpeningLine.root(games)
    structures = by_structure(games, reviewer.structures)
    recurring = [each for each in structures if each.record.games >= LEAST_GAMES]
    # One that goes unusually well or badly is listed, however many are commoner.
    shown = [each for n, each in enumerate(recurring) if n < STRUCTURES or each.verdict]
    return Repertoire(
        side=side_named(colour),
        record=record_of(games),
        summary=_first_moves(player, root, colour),
        pointers=tuple(pointers_for(player, root, games, colour, reviewer)),
        openings=tree_of(root),
        structures=tuple(shown),
    )


def _summary(player_games: Sequence[PlayerGame]) -> str:
    years = sorted(filter(None, (each.game.year for each in player_games)))
    span = " to ".join(map(str, dict.fromkeys(years[:1] + years[-1:])))
    are = "games are" if player_games[1:] else "game is"
    when = f"The {are} from {span}." if len(years) == len(player_games) else ""
    if len(player_games) >= ENOUGH_GAMES:
        return when
    return (
        f"That is too few to tell a habit from chance, which takes {ENOUGH_GAMES}. {when}".strip()
    )


def _first_moves(player: str, root: OpeningLine, colour: chess.Color) -> str:
    if not root.games:
        return f"There is no opening in which {player} has {side(colour)}."
    if colour == chess.WHITE:
        return f"{player} {_choices(root, 'opened with')}."
    firsts = [line for line in _usual(root) if line.continuations]
    answers = [f"Against {line.written()}, {player} {_choices(line, 'played')}." for line in firsts]
    return " ".join(answers)


def _usual(line: OpeningLine) -> list[OpeningLine]:
    """The commonest continuation, and any other that is common."""
    first, *others = line.continuations
    return [first, *(e for e in others if len(e.games) >= max(NAMED * len(line.games), 2))][:MOST]


def _choices(line: OpeningLine, verb: str) -> str:
    """For example "played 1...e5 in 12 and 1...c5 in 5 of 20 games"."""
    usual, ply, games = _usual(line), len(line.moves), len(line.games)
    if len(usual[0].games) == games:
        how = {1: "the only game", 2: "both games"}.get(games, f"all {games:,} games")
        return f"{verb} {usual[0].written(ply)} in {how}"
    if len(usual[0].games) == 1:
        return f"{verb} a different move in each of {counted(games, 'game')}"
    moves = listed(f"{each.written(ply)} in {len(each.games):,}" for each in usual)
    return f"{verb} {moves} of {counted(games, 'game')}"


def _favourites(studies: Sequence[Study]) -> Iterator[Favourite]:
    """The commonest first."""
    moves: defaultdict[str, list[str]] = defaultdict(list)
    for study in studies:
        for name, move in dict(_plans_carried_out(study)).items():
            moves[name].append(move)
    for name, made in sorted(moves.items(), key=lambda item: -len(item[1])):
        if len(made) >= max(LEAST_GAMES, OFTEN * len(studies)):
            ((move, games),) = Counter(made).most_common(1)
            yield Favourite(name, len(made), move if games >= LEAST_GAMES else None)


def _plans_carried_out(study: Study) -> Iterable[tuple[str, str]]:
    """Each with its last move, as "e4" or "...e5"."""
    review = study.review
    return (
        (each.name, "..." * (each.side == "black") + review.moves[each.plies[-1]].rstrip("+#"))
        for chapter in review.chapters
        for each in chapter.followed
        if each.side == review.player and each.finished
    )
