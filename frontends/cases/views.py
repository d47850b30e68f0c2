"""Cases, games and their history on the terminal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

import chess
from rich.console import Console
from rich.text import Text

from tabiya.casebase import _native
from tabiya.casebase.curated.entries import DEFAULT_WEIGHT, SIDES, Entry
from tabiya.casebase.curated.game_references import Source
from tabiya.casebase.curated.history import Difference, RecordedChange
from tabiya.casebase.curated.ids import Subject
from tabiya.casebase.game import Game
from tabiya.casebase.index.skeletons import fit_of
from tabiya.casebase.notes import comment_text
from tabiya.casebase.openings import opening_of_game
from tabiya.casebase.search.cases import structure_name
from tabiya.frontends.console.diagram import diagram
from tabiya.frontends.console.layout import beside, labelled, plain, show, show_table
from tabiya.fuzzy_tables.structures import Structure


def game_line(game: Game | Source) -> str:
    facts = (f"{game.white} - {game.black}", game.year, game.result)
    return ", ".join(str(fact) for fact in facts if fact not in (None, "*"))


def name_of(subject: Subject) -> str:
    """For a sentence."""
    entry, game = subject.entry, subject.game
    if entry and entry.kind != "game":
        return f"{entry.kind} {entry.id} ({entry.title})"
    if game:
        return f"game {subject.game_id} ({game_line(game)})"
    return f"the marks {subject.id} ({entry and entry.title})"


def show_cases(cases: Sequence[Entry], own: Sequence[Structure], console: Console) -> None:
    rows = ((e.id, e.title, structure_name(e, own) or "", _marks(e)) for e in cases)
    show_table(("Case", "Title", "Structure", "Tags"), rows, console)


def show_games(found: Sequence[Subject], console: Console) -> None:
    def row(subject: Subject, game: Game) -> tuple[str, ...]:
        year, event = str(game.year or ""), game.tags.get("Event", "").strip("?")
        marks = _marks(subject.entry) if subject.entry else ""
        opening = opening_of_game(game)
        named = f"{opening.eco} {opening.name}" if opening else ""
        return subject.id, game.white, game.black, year, game.result, named, event, marks

    rows = (row(subject, subject.game) for subject in found if subject.game)
    headings = "Game", "White", "Black", "Year", "Result", "Opening", "Event", "Tags"
    show_table(headings, rows, console)


def show_subject(
    subject: Subject, cases: Sequence[Entry], own: Sequence[Structure], console: Console
) -> None:
    """`cases` are the curated ones from the same game."""
    entry, game = subject.entry, subject.game
    if game is None and not (entry and entry["fen"]):
        lines = [plain(name_of(subject), "bold"), plain("Its game is not in this case base.")]
    else:
        board = subject.board()
        bottom = chess.WHITE if game and subject.ply is None else board.turn
        lines = [*beside(diagram(board, bottom, console), _facts(subject, board, own), console)]
        lines += [Text(), *labelled("FEN", [Text(board.fen())], console)]
    if entry:
        lines += written_sections(entry, console)
    others = (plain(f"{case.id}  {case.title}") for case in cases if case != entry)
    lines += labelled("Cases", others, console)
    if game:
        lines += labelled("Moves", [_movetext(game, subject.ply)], console)
    show(lines, console)


def written_sections(entry: Entry, console: Console) -> Iterator[Text]:
    for side in SIDES:
        plans = (plain(f"{number}) {plan}") for number, plan in enumerate(entry[side], 1))
        yield from labelled(side.capitalize(), plans, console)
    yield from labelled("Note", map(plain, entry["note"]), console)
    yield from labelled("Conflict", (plain(line, "yellow") for line in entry["conflict"]), console)


def show_history(
    changes: Sequence[tuple[RecordedChange, list[Difference]]], console: Console
) -> None:
    lines = []
    for record, revisions in changes:
        time = f"{datetime.fromisoformat(record.time).astimezone():%Y-%m-%d %H:%M}"
        heading = plain(f"  {time}  {record.author}  {record.summary}{' (undone)' * record.undone}")
        lines.append(Text.assemble((f"{record.number:4}", "bold cyan"), heading))
        for revision in revisions:
            lines += [plain(f"      {revision.subject}", "bold")] * (len(revisions) > 1)
            lines += [plain(f"      - {line}", "red") for line in revision.removed]
            lines += [plain(f"      + {line}", "green") for line in revision.added]
    show(lines, console)


def numbered_moves(game: Game) -> list[str]:
    """14.b4, 14...a5 and so on."""
    moves = enumerate(_native.san_moves(game.start_fen, game.moves), game.board(0).ply())
    return [f"{ply // 2 + 1}{'...' if ply % 2 else '.'}{san}" for ply, san in moves]


def comments_of(game: Game) -> dict[int, str]:
    """By the number of plies before them."""
    said = defaultdict(list)
    for ply, note in game.notes or ():
        said[ply].append(comment_text(note))
    return {ply: text for ply, some in said.items() if (text := " ".join(filter(None, some)))}


def position_line(board: chess.Board, own: Sequence[Structure]) -> Text:
    mover = chess.COLOR_NAMES[board.turn].capitalize()
    turn = f"{mover} is mated." if board.is_checkmate() else f"{mover} to move."
    if (fit := fit_of(board, own)) is None:
        return Text(turn)
    turned = not fit.ours.usually_white and fit.ours.table != fit.theirs.table
    return plain(f"{turn} Structure: {fit.ours.structure}{', colours reversed' * turned}.")


def _facts(subject: Subject, board: chess.Board, own: Sequence[Structure]) -> Iterator[Text]:
    entry, game = subject.entry, subject.game
    is_titled = entry and entry.kind == "case" and (entry["title"] or not game)
    if entry and is_titled:
        yield plain(entry.title, "bold")
    if game:
        yield plain(game_line(game), "" if is_titled else "bold")
    if entry and entry.kind == "case":
        collection = entry["collection"] and f", in the collection {entry.text('collection')}"
        yield plain(f"Case {entry.id}, by {entry.text('author') or '?'}{collection or ''}.")
    if game:
        place = (game.tags.get(tag, "").strip("?") for tag in ("Event", "Site"))
        rated = game.white_elo and game.black_elo
        ratings = f"rated {game.white_elo}-{game.black_elo}" if rated else ""
        yield plain(", ".join(filter(None, [f"Game {subject.game_id}", *place, ratings])) + ".")
        if opening := opening_of_game(game):
            yield Text(f"{opening}.")
    elif entry and entry.source:
        yield plain(f"From {game_line(entry.source)}, which is not in this case base.")
    yield Text()
    if game and subject.ply is None and not (entry and entry["fen"]):
        yield Text("The last position.")
    elif game and subject.ply is not None:
        yield Text(f"Position {subject.game_id}:{subject.ply}, at move {board.fullmove_number}.")
    yield position_line(board, own)
    if entry and (marks := _marks(entry)):
        yield plain(f"Tags: {marks}" if entry["tag"] else marks)


def _marks(entry: Entry) -> str:
    states = {
        "disabled": not entry.enabled,
        "conflict": entry["conflict"],
        f"weight {entry.weight:g}": entry.weight != DEFAULT_WEIGHT,
    }
    flags = [f"[{state}]" for state, applies in states.items() if applies]
    return " ".join([*flags, ", ".join(entry["tag"])]).strip()


def _movetext(game: Game, here: int | None) -> Text:
    comments, words = comments_of(game), []
    for ply, move in enumerate([*numbered_moves(game), game.result]):
        breaks = [plain(f"{{{comments[ply]}}}", "green")] if ply in comments else []
        breaks += [Text("[diagram]", "bold yellow")] * (ply == here)
        words += [*breaks, Text(move if breaks or not ply else move.rpartition("...")[2])]
    return Text(" ").join(words)
