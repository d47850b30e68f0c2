"""`--details` and `--try`: plans and ideas with all their evidence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

import chess
from rich.console import Console
from rich.text import Text

from tabiya.advisor.advice import (
    DECISIVE,
    Advice,
    Assessment,
    Line,
    ModelGame,
    Plan,
    Point,
    Remarks,
    Trial,
    Verdict,
)
from tabiya.common.english import counted, listed, sentence, side
from tabiya.common.notation import numbered
from tabiya.frontends.console.layout import MARGIN, folded, hanging, show
from tabiya.frontends.console.streams import printable
from tabiya.frontends.wording import (
    case_title,
    game_title,
    plan_title,
    played_text,
    prospect_text,
    score,
    track_record,
)

_INDENTED_LABEL = 13
_MODELS_OF_AN_IDEA = 2
_NEAREST = 5
_COMMONEST = 8
_SOURCES = {
    "curated": "a curated case",
    "precedents": "the similar games",
    "playouts": "the engine's own games",
    "structure": "the structure",
}

_Rows = Iterable[tuple[str, Sequence[str]]]


def show_details(advice: Advice, console: Console) -> None:
    board, width = chess.Board(advice.fen), console.width
    lines: list[Text] = []

    def section(title: str, rows: _Rows) -> None:
        if body := list(_rows(((f"  {label}", texts) for label, texts in rows), width)):
            lines.extend([Text(), *folded(title, width, bold=title), *body])

    if (move := advice.move) and move.line:
        purposes = [purpose.text for purpose in move.purposes]
        overruled = [_line(board, move.overruled)] if move.overruled else []
        section(
            f"The move {move.san}, at depth {move.depth}",
            [
                ("Purposes", purposes),
                ("Line", [_line(board, move.line)]),
                ("Chances", _chances(advice.assessment)),
                ("Overruled", overruled),
            ],
        )
    if structure := advice.structure:
        outlooks = ("White", structure.white), ("Black", structure.black)
        title = f"{printable(structure.name)} (closeness {structure.closeness})"
        section(
            title, [(name, [f"Wants {aim}." for aim in each.objectives]) for name, each in outlooks]
        )
    played = [played_text(board, advice.played, _COMMONEST)] if advice.played else []
    ahead = [prospect_text(board, prospect) for prospect in advice.prospects]
    section(str(advice.opening or "The opening"), [("Played", played), ("Ahead", ahead)])
    section("Threats", [(threat.kind.capitalize(), [threat.text]) for threat in advice.threats])
    if advice.move and advice.principles:
        section(f"The principles on {advice.move.san}", _principles(advice.principles))
    for colour in (board.turn, not board.turn):
        name = side(colour)
        account = getattr(advice.point_count, name.lower())
        counts = ("Assets", account.assets), ("Weak", account.weaknesses)
        section(f"{name}'s point count", [(label, [*map(_point, each)]) for label, each in counts])
        for number, plan in enumerate(advice.plans.of(colour), 1):
            section(f"{name}'s plan {number}. {plan_title(plan)}", _plan(advice, plan, name))
    section(
        f"The nearest cases, confidence {advice.confidence:.2f} (`tabiya cases show ID` shows one)",
        [
            (game.id, [case_title(game), *filter(None, [game.comment])])
            for rank, game in enumerate(advice.precedents)
            if rank < _NEAREST or game.comment
        ],
    )
    show(lines, console)


def trial_lines(advice: Advice, trial: Trial, width: int) -> Iterator[Text]:
    board, verdict = chess.Board(advice.fen), trial.verdict
    yield Text()
    title = f"{trial.moves}  {verdict.text if verdict else 'No search ran, so it is unchecked.'}"
    yield from hanging("Idea", folded(title, width - MARGIN, bold=trial.moves))
    tried = ["None of the similar games had it."] if advice.has_precedent else []
    if trial.games:
        tried = [f"In {counted(trial.games, 'similar game')}."]
        if trial.score:
            tried = [track_record(trial.score, side(board.turn))]
        tried += _models(advice, trial.models[:_MODELS_OF_AN_IDEA])
    later = [_line(board, verdict.line)] if verdict and verdict.preparation else []
    rows = (
        (
            "Does",
            [" ".join(purpose.text for purpose in trial.purposes[:2])] if trial.purposes else [],
        ),
        ("Cost", _cost(board, verdict)),
        ("Later", later),
        ("Tried", tried),
        ("Pawns", _pawns(advice, trial)),
    )
    yield from _rows(rows, width, MARGIN)
    if trial.principles and not (
        advice.move and advice.move.source == "bitbase" and verdict and verdict.status == "refuted"
    ):
        yield from _rows([("Rules", [trial.principles.reason])], width, MARGIN)


def _rows(rows: _Rows, width: int, label_width: int = _INDENTED_LABEL) -> Iterator[Text]:
    for label, texts in rows:
        room = max(label_width, len(label) + 1)
        body = (line for text in texts for line in folded(printable(text), width - room))
        yield from hanging(label, body, room)


def _chances(assessment: Assessment | None) -> list[str]:
    if assessment is None or max(astuple(shares := assessment.chances)) == 1:
        return []
    return [
        f"Between masters, White wins {shares.white_wins:.0%} of such games, Black wins "
        f"{shares.black_wins:.0%}, and {shares.draws:.0%} are drawn."
    ]


def _principles(assessment: Remarks) -> _Rows:
    for label, remarks in (("Follows", assessment.follows), ("Breaks", assessment.breaks)):
        yield label, [f"{each.principle.capitalize()}: it {each.fact}." for each in remarks]


def _point(point: Point) -> str:
    return f"{point.text}. {point.reason}" if point.reason else point.text


def _plan(advice: Advice, plan: Plan, name: str) -> _Rows:
    board, step = chess.Board(advice.fen), plan.main_step
    played = f"The {step.piece} went to {step.to} in {counted(plan.games, 'similar game')}"
    played += f": {plan.support:.0%}, with the nearer ones counting more." if plan.games else "."
    sources = listed(_SOURCES[each] for each in plan.sources)
    yield "Why", [plan.reason] if plan.reason else []
    yield (
        "Chance",
        [f"{plan.chance:.0%} that a master makes its main step, by {sources}."],
    )
    if plan.verdict:
        yield "Verdict", [plan.verdict.text]
        if plan.verdict.status == "prepare":
            yield "", [_line(board, plan.verdict.line)]
    if plan.curated:
        yield "Curated", [game_title(p) for p in advice.precedents if p.id == plan.precedents[0]]
    yield "Played", [played] if advice.steps else []
    yield "Score", [track_record(plan.score, name)] if plan.score else []
    yield "Games", _models(advice, plan.models)
    yield "Shared", [sentence("; ".join(plan.shared))] if plan.shared else []
    yield "Differs", [plan.difference] if plan.difference else []
    yield "Needs", [sentence(listed(plan.preconditions))] if plan.preconditions else []


def _models(advice: Advice, models: Sequence[ModelGame]) -> list[str]:
    games = {precedent.id: precedent for precedent in advice.precedents}
    return [
        f"{game_title(games[model.id])}{', reversed' * games[model.id].reversed}: {model.moves}"
        for model in models
    ]


def _line(board: chess.Board, line: Line) -> str:
    return f"{numbered(board, line.moves)} ({score(board, line)})"


def _cost(board: chess.Board, verdict: Verdict | None) -> list[str]:
    if verdict is None or verdict.cost is None:
        return []
    if verdict.status == "playable" and verdict.unprepared:
        return [f"Nothing for the first step: {_line(board, verdict.line)}"]
    line = verdict.unprepared or verdict.line
    cost = f"{verdict.cost / 100:.2f} against the recommended move" if verdict.cost else "Nothing"
    if verdict.cost > DECISIVE or (verdict.cost and line.mate is not None):
        cost = "A mate is at stake"
    answer = f" The best answer is {verdict.answer}:" if verdict.answer else ""
    return [f"{cost}.{answer} {_line(board, line)}"]


def _pawns(advice: Advice, trial: Trial) -> list[str]:
    before, now = advice.structure and advice.structure.name, trial.becomes.structure
    told = list(trial.becomes.changes)
    if now:
        told.insert(0, f"the structure {'is still' if now == before else 'becomes'} {now}")
    elif before:
        told.insert(0, f"the structure is no longer {before}")
    return [sentence("; ".join(told))] if told else []
