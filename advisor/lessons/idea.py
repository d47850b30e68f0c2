"""The idea of a lesson: a paragraph, and each side's plans on one typical position."""

from collections import Counter
from collections.abc import Iterator, Sequence

import chess

from tabiya.advisor.advice import side_named
from tabiya.advisor.lessons.lesson import Idea, SidePlans, TaughtPlan
from tabiya.advisor.lessons.survey import SurveyedGame, is_calm
from tabiya.advisor.lessons.themes import Theme
from tabiya.advisor.lessons.wording import joined, why
from tabiya.common.english import listed, sentence, side
from tabiya.common.geometry import as_white
from tabiya.common.hops import spelled
from tabiya.common.notation import square_names
from tabiya.fuzzy_tables.patterns import ADVANCES, parse_pattern
from tabiya.fuzzy_tables.structures import Camp, Structure

#: The typical position is one of so many games.
COMPARED = 120


def idea_of(structure: Structure, games: Sequence[SurveyedGame], themes: Sequence[Theme]) -> Idea:
    """There must be a game."""
    board = typical_position(games, themes)
    camps = {chess.WHITE: structure.white, chess.BLACK: structure.black}
    pawns = (_pawns(board, colour, camp) for colour, camp in camps.items())
    aims = (
        f"{side(colour)} wants {aim}." if not number else f"Another aim is {aim}."
        for colour, camp in camps.items()
        for number, aim in enumerate(each.rstrip(".") for each in camp.objectives[:2])
    )
    sides = (
        SidePlans(
            side_named(colour),
            board.fen(),
            tuple(plans_on(board, themes, colour)),
            camp.strong_pieces,
            camp.weaknesses,
        )
        for colour, camp in camps.items()
    )
    author = "" if structure.white.own else None
    return Idea(structure.name, joined(*pawns, *aims), tuple(sides), author)


def typical_position(games: Sequence[SurveyedGame], themes: Sequence[Theme]) -> chess.Board:
    """A calm one in which the plans are still to be played, and the men stand where they most
    often do. It is in the lesson's colours."""
    boards = [
        as_white(game.line.boards[ply], not game.reversed)
        for game in games[:COMPARED]
        for ply in range(game.ply, game.plies.stop, 4)[:2]
    ]
    places = Counter(place for board in boards for place in board.piece_map().items())

    def merit(board: chess.Board) -> tuple[int, ...]:
        drawn = sum(bool(theme.hops_on(board)) for theme in themes)
        usualness = sum(places[place] for place in board.piece_map().items())
        return is_calm(board), drawn, not board.castling_rights, usualness

    return max(boards, key=merit)


def plans_on(
    board: chess.Board, themes: Sequence[Theme], colour: chess.Color
) -> Iterator[TaughtPlan]:
    for theme in themes:
        if theme.target.camp == colour and (hops := theme.hops_on(board)):
            wish, route = theme.wish, tuple(hop.move.uci() for hop in hops)
            reason = sentence(wish.idea.rstrip(".")) if wish and wish.idea else why(board, hops)
            author = wish.author if wish and wish.idea else None
            yield TaughtPlan(theme.name, spelled(board, hops), route, reason, author)


def _pawns(board: chess.Board, colour: chess.Color, camp: Camp) -> str:
    """The defining ones, where they stand on this board."""
    terms = [t for t in parse_pattern(camp.pattern, black=colour == chess.BLACK) if t.defining]
    files = {chess.BB_FILES[term.file] for term in terms if 0 < len(term.advances) < ADVANCES}
    there = square_names(board.pieces_mask(chess.PAWN, colour) & sum(files))
    missing = [f"{chess.FILE_NAMES[term.file]}-" for term in terms if not term.advances]
    facts = [
        *[f"{'pawns' if there[1:] else 'a pawn'} on {listed(there)}"] * bool(there),
        *[f"no {' or '.join(sorted(missing))}pawn"] * bool(missing),
    ]
    return f"{side(colour)} has {', and '.join(facts)}." if facts else ""
