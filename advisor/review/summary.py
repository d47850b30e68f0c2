"""A game in a few sentences: its structures, how it turned, and how it ended."""

from collections.abc import Collection, Iterator, Sequence

import chess

from tabiya.advisor.diagnosis.assessment import CLEAR
from tabiya.advisor.review.chapters import structure_title
from tabiya.advisor.review.clocks import GameClocks, ended_on_time
from tabiya.advisor.review.first_pass import Turn
from tabiya.advisor.review.moments import turning_point
from tabiya.advisor.review.result import Moment, Worth
from tabiya.advisor.review.scores import lead, standing
from tabiya.advisor.review.stretches import Stretch
from tabiya.casebase.game import Game
from tabiya.common.english import listed, side
from tabiya.common.rules import DRAW, drawn_by

#: So many structures are named: those that lasted longest.
STRUCTURES = 3

_WINNERS = {"1-0": chess.WHITE, "0-1": chess.BLACK}


def summary_of(
    game: Game,
    turns: Sequence[Turn],
    scores: Sequence[Worth],
    stretches: Sequence[Stretch],
    moments: Sequence[Moment],
    colours: Collection[chess.Color],
) -> str:
    """It speaks of the clocks of those colours only."""
    sentences = (
        _structures(stretches, turns),
        _course(turns, scores, moments),
        *_time_trouble(game, turns, moments, colours),
        _end(game, turns, scores),
    )
    return " ".join(filter(None, sentences))


def _structures(stretches: Sequence[Stretch], turns: Sequence[Turn]) -> str:
    if stretches[-1].phase == "opening":
        return "The game did not get beyond the opening."
    named = [stretch for stretch in stretches if stretch.name]
    longest = sorted(named, key=lambda stretch: stretch.start - stretch.end)[:STRUCTURES]

    def since(stretch: Stretch) -> str:
        if not (first := stretch.plies[0]):
            return "the start"
        is_early = stretches[0].phase == "opening" and first <= stretches[0].end
        return "the opening" if is_early else f"move {turns[first - 1].board.fullmove_number}"

    spans = (
        f"{structure_title(*s.name)} from {since(s)}" for s in named if s.name and s in longest
    )
    return f"The pawn structure was {', then '.join(spans)}." if named else ""


def _course(turns: Sequence[Turn], scores: Sequence[Worth], moments: Sequence[Moment]) -> str:
    if all(worth.result == "draw" for worth in scores):
        return "The position was a draw throughout."
    leader = scores[-1].centipawns > 0
    if lead(scores[-1], leader) < CLEAR:
        peaks = filter(None, (_peak(colour, turns, scores) for colour in chess.COLORS))
        chances = [_chance(peak, scores) for peak in sorted(peaks, key=lambda turn: turn.ply)]
        return f"{listed(chances)}." if chances else "Neither side was ever clearly better."
    behind = [ply for ply, worth in enumerate(scores) if lead(worth, leader) < CLEAR]
    if not behind:
        return f"{side(leader)} was ahead from the first position."
    turn = turns[behind[-1]]
    peak = _peak(not leader, turns, scores)
    chance = _chance(peak, scores) if peak else ""
    if turn is turning_point(turns, scores) and any((turn.ply,) == m.plies for m in moments):
        start = f"{chance}, but the" if chance else "The"
        return f"{start} game turned on {turn.label}, and {side(leader)} stayed on top from there."
    since = "at the end" if turn is turns[-1] else f"from move {turn.after.fullmove_number} onward"
    return f"{chance}{', but ' * bool(chance)}{side(leader)} was on top {since}."


def _peak(colour: chess.Color, turns: Sequence[Turn], scores: Sequence[Worth]) -> Turn | None:
    """Where a side was clearly better, and with the move, so that it was there to be taken."""
    own = [turn for turn in turns if turn.colour == colour]
    peak = max(own, key=lambda turn: lead(scores[turn.ply], colour), default=None)
    return peak if peak and lead(scores[peak.ply], colour) >= CLEAR else None


def _chance(peak: Turn, scores: Sequence[Worth]) -> str:
    return f"{standing(scores[peak.ply], 'was')} at move {peak.board.fullmove_number}"


def _time_trouble(
    game: Game, turns: Sequence[Turn], moments: Sequence[Moment], colours: Collection[chess.Color]
) -> Iterator[str]:
    """Only where it had a cost: a mistake, or the game."""
    clocks = GameClocks.of(game)
    for first in turns[:2]:
        since = clocks.short_since(first.ply)
        if first.colour not in colours or since is None or since >= len(turns):
            continue
        erred = any(m.plies[0] % 2 == first.ply and clocks.is_short(m.plies[0]) for m in moments)
        if erred or (ended_on_time(game) and _WINNERS.get(game.result) == (not first.colour)):
            move = turns[since].board.fullmove_number
            yield f"{side(first.colour)} ran short of time at move {move}."


def _end(game: Game, turns: Sequence[Turn], scores: Sequence[Worth]) -> str:
    last, final = turns[-1], scores[-1]
    move, rule = last.board.fullmove_number, drawn_by(last.after)
    if last.after.is_checkmate():
        return f"It ended in mate by {last.label.rstrip('#')}."
    if last.after.is_game_over() or (rule and game.result == DRAW):
        return f"It was drawn by {rule} at move {move}."
    then, on_time = f"when {standing(final, 'was')}", " on time" * ended_on_time(game)
    if game.result in _WINNERS:
        winner = _WINNERS[game.result]
        won = f"{side(winner)} won{on_time} at move {move}"
        if lead(final, winner) <= -CLEAR:
            return f"{won}, although {standing(final, 'was')}."
        return f"{won}." if lead(final, winner) >= CLEAR else f"{won}, {then}."
    if game.result == "*":
        return f"The record stops at move {move}, {then}."
    return f"It was drawn{on_time} at move {move}{f', {then}' * (abs(final.centipawns) >= CLEAR)}."
