"""Cases, games and structures as the JSON that `--json` prints. Its fields are public."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import chess

from tabiya.casebase import _native
from tabiya.casebase.curated.entries import SIDES, Entry
from tabiya.casebase.curated.game_references import Source
from tabiya.casebase.curated.ids import Subject
from tabiya.casebase.curated.plans import CuratedPlan
from tabiya.casebase.game import Game
from tabiya.casebase.index.skeletons import fit_of
from tabiya.casebase.notes import comment_at
from tabiya.casebase.openings import opening_of_game
from tabiya.common.hops import written
from tabiya.fuzzy_tables.structures import Camp, Structure

if TYPE_CHECKING:
    from tabiya.advisor.lessons.listing import ListedModel

Data = dict[str, Any]


def entry_data(entry: Entry, own: Sequence[Structure]) -> Data:
    data: Data = {"id": entry.id, "kind": entry.kind, "title": entry.title, **_marks(entry)}
    if entry.kind != "case":
        return data
    plans, source = entry.plans(), entry.source
    return data | {
        **_position(entry.board(), own),
        "source": source and _players(source),
        "author": entry.text("author"),
        "collection": entry.text("collection") or None,
        "weight": entry.weight,
        "plans": {
            side: [
                _plan(entry.board(), plan)
                for plan in plans
                if chess.COLOR_NAMES[plan.colour] == side
            ]
            for side in SIDES
        },
    }


def game_data(subject: Subject) -> Data:
    """As a list has it."""
    assert subject.game
    marks = subject.entry if subject.entry and subject.entry.kind == "game" else Entry("game", "")
    return {
        "id": str(subject.game_id),
        **_players(subject.game),
        "event": subject.game.tags.get("Event"),
        "opening": asdict(opening) if (opening := opening_of_game(subject.game)) else None,
        "ply": subject.ply,
        **_marks(marks),
    }


def subject_data(subject: Subject, own: Sequence[Structure]) -> Data:
    """All of it."""
    entry, game = subject.entry, subject.game
    data = entry_data(entry, own) if entry else {"kind": "game" if subject.ply is None else "mined"}
    if game is None:
        return data | {"game": None}
    whole = game_data(subject) | {
        "headers": game.tags,
        "start_fen": game.start_fen or chess.STARTING_FEN,
        "moves": _native.san_moves(game.start_fen, game.moves),
        "comment": None if subject.ply is None else comment_at(game, subject.ply),
    }
    return {**_position(subject.board(), own), **data, "id": subject.id, "game": whole}


def structure_data(structure: Structure) -> Data:
    return {
        "name": structure.name,
        "own": structure.white.own,
        "white": _camp(structure.white),
        "black": _camp(structure.black),
    }


def model_data(model: "ListedModel") -> Data:
    return {
        "id": model.id,
        **_players(model.game),
        "reversed": model.reversed,
        "model_for": model.camp,
        "plan": model.plan or None,
        "moves": model.moves or None,
    }


def _camp(camp: Camp) -> Data:
    return {
        "pawns": camp.pattern,
        "table": {f: row.weights for f, row in zip(chess.FILE_NAMES, camp.table.rows, strict=True)},
        "objectives": camp.objectives,
        "strong_pieces": camp.strong_pieces,
        "weaknesses": camp.weaknesses,
    }


def _position(board: chess.Board, own: Sequence[Structure]) -> Data:
    fit = fit_of(board, own)
    return {"fen": board.fen(), "structure": fit and fit.ours.structure}


def _players(game: Game | Source) -> Data:
    fields = ("white", "black", "year", "result", "white_elo", "black_elo")
    return {field: getattr(game, field) for field in fields}


def _marks(entry: Entry) -> Data:
    return {
        "enabled": entry.enabled,
        "tags": entry["tag"],
        "note": entry.text("note"),
        "conflicts": entry["conflict"],
    }


def _plan(board: chess.Board, plan: CuratedPlan) -> Data:
    return {
        "name": plan.name,
        "moves": written(board, plan.steps),
        "steps": [asdict(step.hop.step) for step in plan.steps],
        "preconditions": [*map(str, plan.conditions)],
        "idea": plan.idea,
    }
