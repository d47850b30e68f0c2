"""Pawn structures on the terminal: the list, one structure with its games, and proposals."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import chess
from rich.console import Console
from rich.text import Text

from tabiya.casebase.curated.entries import Entry
from tabiya.casebase.search.discovery import Discovery
from tabiya.common.english import counted
from tabiya.frontends.cases.json_fields import model_data, structure_data
from tabiya.frontends.cases.views import game_line, written_sections
from tabiya.frontends.console.diagram import diagram
from tabiya.frontends.console.layout import beside, labelled, new_console, plain, show, show_table
from tabiya.fuzzy_tables.patterns import ADVANCES, FILES
from tabiya.fuzzy_tables.structures import Camp, Structure
from tabiya.fuzzy_tables.table import DEFINING_IMPORTANCE

if TYPE_CHECKING:
    from tabiya.advisor.lessons.listing import ListedModel

#: From cold to hot.
_HEAT = (236, 58, 94, 130, 166, 202, 208, 214, 220)
_CELL = 4


def show_structures(some: Sequence[Structure], console: Console) -> None:
    """With the defining pawns alone."""

    def definition(camp: Camp) -> str:
        return " ".join(word for word in camp.pattern.split() if not word.startswith("("))

    rows = (
        (s.name + " (yours)" * s.white.own, definition(s.white), definition(s.black)) for s in some
    )
    show_table(("Structure", "White", "Black"), rows, console)


def print_structure(
    structure: Structure, entry: Entry | None, models: Sequence["ListedModel"], as_json: bool
) -> None:
    if as_json:
        written = {"note": entry.text("note"), "examples": entry["example"]} if entry else {}
        games = [*map(model_data, models)]
        print(json.dumps(structure_data(structure) | written | {"games": games}))
    else:
        show_structure(structure, entry, models, new_console())


def show_structure(
    structure: Structure, entry: Entry | None, models: Sequence["ListedModel"], console: Console
) -> None:
    """`entry` is that of a user's structure."""
    camps = {"White": structure.white, "Black": structure.black}
    lines = [plain(structure.name, "bold"), Text()]
    for side, camp in camps.items():
        lines += labelled(side, _outlook(camp), console)
    if entry:
        lines += written_sections(entry, console)
        lines += labelled("Examples", map(plain, entry["example"]), console)
    for side in camps:
        if wins := [model for model in models if model.camp == side.lower()]:
            heading = "Model games for" if wins[0].plan else "Wins with"
            lines += [Text(), Text(f"{heading} {side}'s pawns", "bold cyan")]
            lines += [line for model in wins for line in _model(model)]
    white, black = (_heat_map(side, camp, console) for side, camp in camps.items())
    fits_across = white[0].cell_len + black[0].cell_len + _CELL <= console.width
    lines.append(Text())
    lines += beside(white, black, console) if fits_across else [*white, Text(), *black]
    legend = "How well a pawn on each square fits, 0-100. * marks the files that define it."
    show([*lines, *Text(legend, "dim").wrap(console, console.width)], console)


def show_discovery(found: Discovery, console: Console) -> None:
    lines = [
        Text(
            f"{found.named_share:.0%} of {counted(found.positions, 'position')} "
            f"in {counted(found.games, 'game')} have a name."
        )
    ]
    for number, proposal in enumerate(found.proposals, 1):
        board = chess.Board(proposal.fens[0])
        board.set_piece_map(board.piece_map(mask=board.pawns))
        facts = [
            Text(f"{number}. {proposal.share:.1%} of positions, in {proposal.games} games", "bold"),
            Text(),
            Text(f"White: {proposal.white_pawns}"),
            Text(f"Black: {proposal.black_pawns}"),
            plain(f"Nearest name: {proposal.nearest}"),
            Text(f"Examples: {' '.join(proposal.examples)}"),
        ]
        command = (
            f"tabiya structures add NAME --white-pawns='{proposal.white_pawns}' "
            f"--black-pawns='{proposal.black_pawns}'"
        )
        lines += [Text(), *beside(diagram(board, chess.WHITE, console), facts, console)]
        lines.append(Text(command, "dim"))
    if not found.proposals:
        lines.append(Text("No structure without a name recurs often enough to propose."))
    show(lines, console)


def _heat_map(side: str, camp: Camp, console: Console) -> list[Text]:
    """Laid out as on a board with White at the bottom. The furthest rank stands for two."""
    white = side == "White"
    coloured = console.color_system in ("256", "truecolor")
    lines = [Text(f"{side:{3 + 8 * _CELL}}", "bold cyan")]
    for advance in sorted(range(ADVANCES), reverse=white):
        last = ("+" if white else "-") * (advance == ADVANCES - 1)
        line = Text.assemble((f"{2 + advance if white else 7 - advance}{last:2}", "dim"))
        for row in camp.table.rows:
            weight = row.weights[advance]
            heat = round(weight * (len(_HEAT) - 1))
            ink = 16 if heat > len(_HEAT) / 2 else 252
            cell = f"{round(100 * weight) or '.':>{_CELL - 1}} "
            line.append(cell, f"color({ink}) on color({_HEAT[heat]})" if coloured else "")
        lines.append(line)
    stars = ("*" if row.importance == DEFINING_IMPORTANCE else " " for row in camp.table.rows)
    files = "".join(f"{file + star:>{_CELL}}" for file, star in zip(FILES, stars, strict=True))
    return [*lines, Text(f"   {files}", "dim")]


def _outlook(camp: Camp) -> Iterator[Text]:
    parts = {
        "Pawns": camp.pattern,
        "Wants": "; ".join(camp.objectives),
        "Pieces": camp.strong_pieces,
        "Weak": "; ".join(camp.weaknesses),
    }
    for label, text in parts.items():
        if text:
            yield Text.assemble((f"{label}: ", "bold"), plain(text))


def _model(model: "ListedModel") -> Iterator[Text]:
    yield plain(f"{model.id:>10}  {game_line(model.game)}{', colours reversed' * model.reversed}")
    if model.plan:
        yield plain(f"{'':12}{model.plan}: {model.moves}", "dim")
