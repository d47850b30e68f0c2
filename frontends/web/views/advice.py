"""What the page shows of an `Advice` beyond its fields: the terminal's wording, and arrows."""

import re
from collections.abc import Sequence

import chess

from tabiya.advisor.advice import Advice, Move, Plan, Purpose, Threat, Trial
from tabiya.common.english import side
from tabiya.common.geometry import with_turn
from tabiya.common.notation import numbered, read_moves
from tabiya.frontends.svg import PLAN_COLOURS, Arrow, route_arrows
from tabiya.frontends.web.views.drawing import Data, line_view, marks, model_view, rings
from tabiya.frontends.wording import (
    game_title,
    next_structure,
    played_text,
    prospect_text,
    track_record,
    warning_text,
)

_COMMONEST = 5

_SENTENCE_END = re.compile(r"(?<=[.!?]) +")


def view_of(advice: Advice) -> Data:
    """Its lists are in the order of the advice's."""
    board, move, prospect = chess.Board(advice.fen), advice.move, next_structure(advice)
    trial, plans = advice.trial, advice.plans.of(board.turn)
    return {
        "move": move
        and {
            "numbered": numbered(board, [move.san]),
            "reasons": reasons_for(board, move, plans),
            "line": line_view(board, move.line),
            "overruled": line_view(board, move.overruled),
        },
        "plans": {
            name: [_evidence(advice, plan, colour) for plan in advice.plans.of(colour)]
            for colour, name in ((chess.WHITE, "white"), (chess.BLACK, "black"))
        },
        "trial": trial
        and _evidence(advice, trial, board.turn)
        | {"purposes": [_purpose(trial.route[0], each) for each in trial.purposes]},
        "threats": [_threat(board, threat) for threat in advice.threats],
        "warnings": [_warning(board, plan) for plan in advice.warnings.of(board.turn)],
        "played": played_text(board, advice.played, _COMMONEST) if advice.played else None,
        "ahead": prospect and prospect_text(board, prospect),
        "forced": numbered(board, advice.forced),
        "titles": {precedent.id: game_title(precedent) for precedent in advice.precedents},
    }


def reasons_for(board: chess.Board, move: Move, plans: Sequence[Plan] = ()) -> list[Data]:
    """The reason, a sentence at a time, each with what it speaks of on the board. The purposes
    that it leaves out come after it, as `minor` ones."""
    said, left = [], list(move.purposes)
    for sentence in filter(None, _SENTENCE_END.split(move.reason)):
        told = [each for each in left if each.text.removeprefix("It ") in sentence]
        left = [each for each in left if each not in told]
        arrows = route_arrows([move.uci], "yellow")
        for plan in [plan for plan in plans if f'"{plan.name}"' in sentence][:1]:
            arrows *= move.uci not in plan.route
            arrows += route_arrows(plan.route, PLAN_COLOURS[board.turn])
        squares = [square for each in told for square in each.squares]
        said.append(_pointed(sentence, arrows + rings(squares, "yellow")))
    return said + [_purpose(move.uci, each) | {"minor": True} for each in left]


def _pointed(text: str, arrows: Sequence[Arrow]) -> Data:
    return {"text": text, "marks": marks(arrows)}


def _purpose(uci: str, purpose: Purpose) -> Data:
    return _pointed(purpose.text, route_arrows([uci], "yellow") + rings(purpose.squares, "yellow"))


def _threat(board: chess.Board, threat: Threat) -> Data:
    first = [move.uci() for move in read_moves(with_turn(board, not board.turn), threat.moves[:1])]
    return _pointed(threat.text, route_arrows(first, "red") + rings(threat.squares, "red"))


def _warning(board: chess.Board, plan: Plan) -> Data:
    """The plan that fails, and the answer that shows it."""
    arrows, verdict = route_arrows(plan.route, "yellow", hollow=True), plan.verdict
    if verdict:
        sans = (verdict.unprepared or verdict.line).moves
        replies = list(zip(sans, read_moves(board, sans), strict=True))[1::2]
        arrows += route_arrows([m.uci() for san, m in replies if san == verdict.answer][:1], "red")
    return _pointed(warning_text(plan), arrows)


def _evidence(advice: Advice, plan: Plan | Trial, colour: chess.Color) -> Data:
    """A coach's plan has its case before any games."""
    board, games = chess.Board(advice.fen), {game.id: game for game in advice.precedents}
    cases = plan.precedents[:1] if isinstance(plan, Plan) and plan.curated else ()
    # Forced moves head all the plans at once.
    lead_in = plan.after if isinstance(plan, Plan) and not advice.forced else ()
    models = [*((case, "") for case in cases), *((each.id, each.moves) for each in plan.models)]
    return {
        "after": numbered(board, lead_in),
        "record": plan.score and track_record(plan.score, side(colour)),
        "line": plan.verdict and line_view(board, plan.verdict.line),
        "unprepared": plan.verdict and line_view(board, plan.verdict.unprepared),
        "models": [model_view(games[key], moves) for key, moves in models if key in games],
    }
