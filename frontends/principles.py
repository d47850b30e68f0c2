"""Principles and proposals, for the terminal and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import chess
from rich.text import Text

from tabiya.advisor.principles.adopted import adopted, fields_of
from tabiya.advisor.principles.move_filter import shipped
from tabiya.advisor.principles.proposals import TOLERANCE, Count, Proposal
from tabiya.casebase.index.features import Phase
from tabiya.common.english import counted
from tabiya.frontends.console.layout import folded, hanging, new_console, show

_PHASES: tuple[Phase, ...] = ("opening", "endgame")
_MIRROR = "Squares are White's; for Black, read them in the mirror."
_NUMBER = 4


def principles_data() -> dict[str, list[dict[str, Any]]]:
    data = {phase: list(_shipped(phase).values()) for phase in _PHASES}
    own = [
        {"number": number, "maxim": pattern.maxim(weight), **fields_of(pattern), "weight": weight}
        for number, (pattern, weight) in enumerate(adopted().items(), 1)
    ]
    return {"opening": data["opening"], "endgame": data["endgame"], "own": own}


def _shipped(phase: Phase) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for principle, sign, weight in shipped(phase, True).entries:
        entry = {"name": principle.name, "maxim": principle.maxim, "signs": []}
        signs = found.setdefault(principle.name, entry)["signs"]
        signs.append({"name": sign.key, "weight": weight})
    return found


def show_principles(details: bool) -> None:
    console, data = new_console(), principles_data()
    indent = 2 + max(len(each["name"]) for phase in _PHASES for each in data[phase])

    def lines() -> Iterator[Text]:
        for phase in _PHASES:
            yield Text(f"In the {phase}", "bold")
            for each in data[phase]:
                text = folded(f"{each['maxim']}.", console.width - indent)
                if details:
                    # A sign and its weight are not parted at the end of a line.
                    signs = (
                        f"{s['name']} {s['weight']:+g}".replace(" ", "_") for s in each["signs"]
                    )
                    rows = folded(", ".join(signs), console.width - indent)
                    text += [Text(row.plain.replace("_", " "), "dim") for row in rows]
                yield from hanging(each["name"], text, indent)
            yield Text()
        if not data["own"]:
            yield Text("To find more in your games: tabiya principles propose GAMES.pgn")
            return
        yield Text("Your own, in the opening", "bold")
        for each in data["own"]:
            maxim = f"{each['maxim']} ({each['weight']:+g})."
            yield from hanging(str(each["number"]), folded(maxim, console.width - _NUMBER), _NUMBER)
        yield Text(_MIRROR, "dim")

    show(lines(), console)


def proposals_data(proposals: Sequence[Proposal], games: int, adopt: bool) -> dict[str, Any]:
    return {
        "games": games,
        "proposals": [
            {
                "maxim": each.pattern.maxim(each.weight),
                **fields_of(each.pattern),
                "weight": each.weight,
                "found": asdict(each.found),
                "tested": asdict(each.tested),
                "cost": each.cost,
                "verdict": each.verdict,
                "adopted": adopt and each.verdict == "confirmed",
            }
            for each in proposals
        ],
    }


def show_proposals(proposals: Sequence[Proposal], games: int, adopt: bool) -> None:
    console = new_console()
    width, source = console.width, counted(games, "game")
    if not proposals:
        text = f"Nothing in {source} stands out from the present principles."
        show(folded(text + " A few hundred games would show more." * (games < 200), width), console)
        return

    lines = [
        *folded(f"From {source}, half of them kept back for the test. {_MIRROR}", width),
        Text(),
    ]
    for number, each in enumerate(proposals, 1):
        maxim, confirmed = each.pattern.maxim(each.weight), each.verdict == "confirmed"
        head = folded(f"{maxim}: {each.verdict}.", width - _NUMBER, bold=maxim * confirmed)
        evidence = (
            f"Played {_seen(each.found)}; in the test, {_seen(each.tested)}.{_searched(each)}"
        )
        rest = [Text(line.plain, "dim") for line in folded(evidence, width - _NUMBER)]
        lines += hanging(str(number), head + rest, _NUMBER)
    count = sum(each.verdict == "confirmed" for each in proposals)
    if not count:
        last = "None was confirmed."
    elif adopt:
        last = f"Adopted {counted(count, 'principle')}. See them with `tabiya principles list`."
    else:
        them = "them" if count > 1 else "it"
        last = f"{count} confirmed. With --adopt, advice and play would use {them}."
    show([*lines, Text(), *folded(last, width)], console)


def _seen(count: Count) -> str:
    positions = counted(count.positions, "position")
    return f"in {count.played:.0f} of {positions} ({count.expected:.0f} expected)"


def _searched(proposal: Proposal) -> str:
    if proposal.cost is None:
        return ""
    letter = chess.piece_symbol(proposal.pattern.piece).upper().strip("P")
    step = letter + chess.square_name(proposal.pattern.square)
    how = f"{abs(proposal.cost) / 100:.2f} {'below' if proposal.cost > 0 else 'above'}"
    slight = ", which is close" * (abs(proposal.cost) <= TOLERANCE)
    return f" The search rates {step} {how} the likeliest other move{slight}."
