"""Annotates a model game where each side carries out its plan, and where that has paid."""

from collections.abc import Iterator, Mapping, Sequence

import chess

from tabiya.advisor.advice import side_named
from tabiya.advisor.diagnosis.assessment import CLEAR, assess
from tabiya.advisor.lessons.aftermath import aftermath_of
from tabiya.advisor.lessons.lesson import AnnotatedGame, Annotation, Way
from tabiya.advisor.lessons.models import Glances, Showing
from tabiya.advisor.lessons.survey import QuietMove, SurveyedGame, is_calm
from tabiya.advisor.lessons.themes import Theme
from tabiya.advisor.lessons.wording import joined, step_of, titled, why
from tabiya.advisor.review.plans_offered import lower_case
from tabiya.advisor.review.plans_played import OWN_IDEA
from tabiya.advisor.search.analyst import Analyst
from tabiya.casebase.game import Game
from tabiya.casebase.notes import comment_text
from tabiya.common.english import side
from tabiya.common.hops import Hop
from tabiya.common.notation import in_san

#: The share of the time for saying why a side has come to stand better.
ASSESSMENT_SHARE = 0.15

#: That is said within so many plies of its coming about, in one of so many positions.
SOON = 12
TRIES = 6


def annotated(showing: Showing, themes: Sequence[Theme], analyst: Analyst) -> AnnotatedGame:
    game, colour = showing.game, showing.move.board.turn
    outcome = list(_outcome(showing, analyst))
    notes = [*plans_in(game, themes, showing), *outcome]
    aftermath = aftermath_of(showing.move) if showing.theme.is_break else None
    if aftermath and all(aftermath.ply != note.ply for note in outcome):
        notes.append(aftermath)
    shows = f"{side(colour)} plays {titled(showing.theme, game.reversed)}"
    return AnnotatedGame(
        game.citation,
        side_named(colour),
        shows + ", with colours reversed" * game.reversed,
        in_san(game.line.boards[0], game.line.moves),
        tuple(sorted([*notes, *own_comments(game.game)], key=lambda note: note.ply)),
    )


def own_comments(game: Game) -> Iterator[Annotation]:
    """Those that the game came with."""
    author = game.tags.get("Annotator", "").strip("?")
    for ply, note in game.notes or ():
        if text := comment_text(note):
            yield Annotation(ply, text, author=author)


def plans_in(
    game: SurveyedGame, themes: Sequence[Theme], showing: Showing | None = None
) -> Iterator[Annotation]:
    """The lesson's plans as both sides played them. A side that played none of them has its best
    idea told instead. Nothing is told once the game is decided."""
    glances = Glances()
    end = (showing and showing.fruit) or game.ending
    made = [(t, m) for t in themes for m in t.made if m.game is game and m.ply < end]
    yield from _setting(game, themes, dict(made))
    for theme, move in made:
        is_shown = showing is not None and move is showing.move
        if not is_shown and glances.is_unsound(move):
            text = f"{side(move.board.turn)} tries the usual plan, but this is the wrong moment."
            yield Annotation(move.ply + 1, text, _ways(move))
            continue
        for ply in move.journey[:-1][:1]:
            who, step = side(move.board.turn), step_of(theme, game.reversed)
            man = chess.piece_name(move.target.piece)
            text = (
                f"{who} prepares {step}." if man == "pawn" else f"The {man} heads for {step[-2:]}."
            )
            yield Annotation(ply + 1, text, _ways(move))
        yield _carried_out(move, theme.name, is_key=is_shown)
    for camp in set(chess.COLORS) - {theme.target.camp for theme, _ in made}:
        own = [m for m in game.moves if m.target.camp == camp and m.ply < end and not m.is_passing]
        ideas = [(m.kind, m) for m in own if m.kind and m.kind.interest >= OWN_IDEA]
        for kind, move in sorted(ideas, key=lambda pair: -pair[0].interest)[:1]:
            if not glances.is_unsound(move):
                yield _carried_out(move, kind.name, is_key=False)


def _setting(
    game: SurveyedGame, themes: Sequence[Theme], made: Mapping[Theme, QuietMove]
) -> Iterator[Annotation]:
    """A plan of each side, drawn before either has begun."""
    latest = min([game.ply, *(move.journey[0] for move in made.values())])
    plies = range(latest, game.plies.start - 1, -1)
    for ply in [ply for ply in plies if is_calm(game.line.boards[ply])][:1]:
        aims, ways = [], []
        for colour in chess.COLORS:
            own = (t for t in (*made, *themes) if t.target.camp == (colour != game.reversed))
            routes = ((t, t.hops_on(game.line.boards[ply], game.reversed)) for t in own)
            for theme, hops in [pair for pair in routes if pair[1]][:1]:
                aims.append(f"{side(colour)} aims for {step_of(theme, game.reversed)}")
                route = tuple(hop.move.uci() for hop in hops)
                if theme in made:  # The way that the game took, if it begins here.
                    taken = made[theme].route
                    start = game.line.boards[ply].piece_at(chess.parse_square(taken[0][:2]))
                    route = taken if start == chess.Piece(theme.target.piece, colour) else route
                ways.append(Way(side_named(colour), route))
        if aims:
            yield Annotation(ply, f"{', and '.join(aims)}.", tuple(ways))


def _carried_out(move: QuietMove, name: str, is_key: bool) -> Annotation:
    text = f"{side(move.board.turn)}'s plan: {lower_case(name)}."
    reason = why(move.board, [Hop.of(move.board, move.move)])
    return Annotation(move.ply + 1, joined(text, reason), _ways(move), is_key)


def _ways(move: QuietMove) -> tuple[Way, ...]:
    return (Way(side_named(move.board.turn), move.route),)


def _outcome(showing: Showing, analyst: Analyst) -> Iterator[Annotation]:
    """At the first position, from the plan's fruit on, in which no exchange is under way."""
    if showing.fruit is None:
        return
    game, colour = showing.game.line, showing.move.board.turn
    plies = range(showing.fruit, min(showing.fruit + SOON, len(game.moves)))
    for ply in [n for n in plies if not (game.victims[n] or game.boards[n].is_check())][:TRIES]:
        board = game.boards[ply]
        line = analyst.extended(board, analyst.lines(board, ASSESSMENT_SHARE)[0])
        if line.score.centipawns * (1 if board.turn == colour else -1) >= CLEAR:
            yield Annotation(ply, assess(board, line, is_sharp=False).text, is_key=True)
            return
