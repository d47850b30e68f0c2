"""What a coach can do to entries. Each function that writes makes one change, or none."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

import chess
import sqlalchemy as sa

from tabiya.casebase.curated import store
from tabiya.casebase.curated.checks import checked
from tabiya.casebase.curated.entries import Entry, id_from
from tabiya.casebase.curated.game_references import Source
from tabiya.casebase.curated.history import game_subject, packed_game
from tabiya.casebase.curated.ids import Subject, entries_by_game, subject_of
from tabiya.casebase.curated.merge import merged
from tabiya.casebase.curated.plans import plan_name
from tabiya.casebase.curated.sharing import natural_id
from tabiya.casebase.curated.text import entry_text
from tabiya.casebase.game import Game
from tabiya.casebase.store import records
from tabiya.casebase.store.database import Database
from tabiya.common.errors import InputError
from tabiya.fuzzy_tables.structures import name_key, structures

#: A case that is made of a game's position, and given no plan, takes so many moves of each side.
MOVES_TAKEN = 4

#: The name of the plans that a case is given if its author writes none.
AS_IN_THE_GAME = "As in the game"

NewFacts = Mapping[str, str | Iterable[str]]


def new_case(board: chess.Board, game: Game | None, facts: NewFacts) -> Entry:
    """Not yet checked or stored. With `game`, the board has that game's moves on its stack."""
    entry = Entry("case", "").changed({"fen": board.fen(), "author": store.current_author()})
    entry = entry.changed(facts)
    if game is None:
        return entry
    has_plans = entry["white"] or entry["black"]
    plans = {} if has_plans else _as_played(game, len(board.move_stack))
    return entry.changed({"game": str(Source.of(game)), **plans})


def with_free_id(connection: sa.Connection, entry: Entry) -> Entry:
    """One that no entry here has ever had. Until it is stored, the same entry gets the same."""
    if entry.kind != "case" and not store.entry_by_id(connection, natural_id(entry)):
        return replace(entry, id=natural_id(entry))
    ids = (id_from(f"{n} {entry_text(entry)}", store.current_author()) for n in count())
    return replace(entry, id=next(i for i in ids if not store.has_been_here(connection, i)))


def add(database: Database, entry: Entry) -> tuple[Entry, bool]:
    """The stored entry, and whether it is new: the very same one is not added twice."""
    entry = checked(entry)
    with store.changing(database, "add") as change:
        for other in store.all_entries(change.connection, entry.kind):
            if other.facts == entry.facts:
                return other, False
        entry = _put(change, with_free_id(change.connection, entry), None)
        change.summary = _summary("add", [entry])
    return entry, True


def entry_for(connection: sa.Connection, subject: Subject) -> Entry:
    """Where to write about a subject. A mined case has no record, so it becomes a curated one."""
    if subject.entry:
        return subject.entry
    assert subject.game and subject.game_id is not None
    if subject.ply is None:
        marks = Entry("game", "").changed({"game": str(Source.of(subject.game))})
        return with_free_id(connection, marks)
    board = subject.board()
    for case in entries_by_game(connection, "case").get(subject.game_id, []):
        if case.text("fen") == board.fen():
            return case
    facts = {"collection": first_collection(connection, subject.game_id)}
    return with_free_id(connection, new_case(board, subject.game, facts))


def first_collection(connection: sa.Connection, game_id: int) -> tuple[str, ...]:
    return records.collections_of(connection, [game_id]).get(game_id, ())[:1]


def revise(
    database: Database, ids: Sequence[str], verb: str, alter: Callable[[Entry], NewFacts]
) -> list[tuple[Entry, bool]]:
    """Give each the facts that `alter` returns for it. Returns it, and whether it changed."""
    results = []
    with store.changing(database, verb) as change:
        for typed in ids:
            before = entry_for(change.connection, subject_of(change.connection, typed))
            after = checked(before.changed(alter(before)))
            differs = after.facts != before.facts
            results.append((_put(change, after, before) if differs else before, differs))
        change.summary = _summary(verb, [entry for entry, differs in results if differs])
    return results


def revised_plans(entry: Entry, side: str, added: list[str], dropped: list[int]) -> list[str]:
    """Plans are numbered from 1. A new one takes the place of one with the same name."""
    if wrong := [number for number in dropped if not 1 <= number <= len(entry[side])]:
        raise InputError(f"{side.capitalize()} has no plan {wrong[0]} in {entry.id}")
    new, plans = list(added), []
    for number, plan in enumerate(entry[side], 1):
        name = plan_name(plan).casefold()
        namesakes = [each for each in new if name and plan_name(each).casefold() == name]
        if namesakes:
            new.remove(namesakes[0])
        plans += namesakes[:1] or [plan] * (number not in dropped)
    return plans + new


def save_edited(database: Database, opened: Entry, edited: Entry) -> Entry:
    """Store a checked entry, merged with whatever others did to it since it was `opened`."""
    with store.changing(database, "edit") as change:
        current = store.entry_by_id(change.connection, opened.id)
        entry = replace(edited, id=opened.id, versions=(current or opened).versions)
        if current and current.facts != opened.facts:
            entry = merged(opened if opened.versions else None, entry, current)
        entry = _put(change, entry, current)
        change.summary = _summary("edit" if current else "add", [entry])
    return entry


def remove(database: Database, ids: Sequence[str]) -> list[Subject]:
    """Entries or whole games. The history keeps them, and what was written of a game stays."""
    with store.changing(database, "remove") as change:
        found = (subject_of(change.connection, typed) for typed in ids)
        subjects = {subject.id: subject for subject in found}
        for subject in subjects.values():
            if subject.entry and subject.entry.id == subject.id:
                change.delete(subject.id)
                continue
            assert subject.game_id is not None
            if subject.ply is not None:
                raise InputError(
                    f"{subject.id} is a position in game {subject.game_id}: "
                    "disable or remove that game"
                )
            filed = records.delete_game(change.connection, subject.game_id)
            change.record(game_subject(subject.game_id), filed and packed_game(filed), None)
        change.summary = f"remove {', '.join(subjects)}"
    return list(subjects.values())


def _put(change: store.Change, entry: Entry, before: Entry | None) -> Entry:
    key = name_key(entry.text("name"))
    if entry.kind == "structure" and not (before and name_key(before.text("name")) == key):
        taken = [e.text("name") for e in store.all_entries(change.connection, "structure")]
        for name in (*taken, *(structure.name for structure in structures())):
            if name_key(name) == key:
                raise InputError(f"there is a structure called {name!r} already")
    return change.put(entry)


def _summary(verb: str, some: Sequence[Entry]) -> str:
    if len(some) == 1:
        return f"{verb} {some[0].id}: {some[0].title}"
    return f"{verb} {', '.join(entry.id for entry in some)}"


def _as_played(game: Game, ply: int) -> dict[str, str]:
    """Each side's next moves. They end at a capture, after which one side's make no sense alone."""
    board = game.board(ply)
    moves: dict[str, list[str]] = {}
    for move in game.board(ply + 2 * MOVES_TAKEN).move_stack[ply:]:
        takes = board.is_capture(move)
        if takes and moves:
            break
        moves.setdefault(chess.COLOR_NAMES[board.turn], []).append(_spelled_out(board, move))
        if takes:
            break
        board.push(move)
    return {side: f"{AS_IN_THE_GAME}: {', '.join(steps)}" for side, steps in moves.items()}


def _spelled_out(board: chess.Board, move: chess.Move) -> str:
    """With the square that a piece comes from, which the replies can no longer make plain."""
    simple = board.is_castling(move) or board.piece_type_at(move.from_square) == chess.PAWN
    return (board.san(move) if simple else board.lan(move)).rstrip("+#")
