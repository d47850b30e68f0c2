"""Whether purposes name the motifs of Lichess puzzles, and the themes of the Strategic Test Suite.

python bench/purposes.py
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator

import chess
from measures import DATA, allow_for_a_busy_machine, interval, report

from tabiya import Advisor

MOTIFS = {
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discoveredAttack": "discovered_attack",
    "hangingPiece": "hanging_piece",
    "trappedPiece": "trapped_piece",
    "deflection": "deflection",
    "capturingDefender": "removes_defender",
}
THEMES = {
    "Undermine": {"pawn_break"},
    "Open Files": {"open_file", "diagonal"},
    "Knight Outposts": {"outpost", "improves_piece"},
    "Offer of Simplification": {"trade"},
    "King Activity": {"king_activity"},
    "7th Rank": {"seventh_rank"},
    "Pawn Play in the Center": {"pawn_break", "centre"},
}

#: The figure that a position counts for, whether it is met, and what was said.
Outcome = tuple[str, bool, str]


def motifs(advisor: Advisor, seconds: float) -> Iterator[Outcome]:
    for puzzle in map(json.loads, (DATA / "suites" / "puzzles.jsonl").read_text().splitlines()):
        tags, is_mate = (
            {MOTIFS[tag] for tag in puzzle["themes"] if tag in MOTIFS},
            "mate" in puzzle["themes"],
        )
        if not (tags or is_mate) or not (move := advisor.advise(puzzle["fen"], time=seconds).move):
            continue
        kinds = [purpose.kind for purpose in move.purposes]
        said = f"{puzzle['fen']} {sorted(tags)}: {move.san} {kinds} {move.reason}"
        if is_mate:
            yield "mates named", "mate" in kinds, said
            continue
        yield "motifs named", move.uci == puzzle["line"][0] and not tags.isdisjoint(kinds), said
        if claimed := [kind for kind in kinds if kind in MOTIFS.values()]:
            yield "motifs claimed rightly", claimed[0] in tags, said


def themes(advisor: Advisor, seconds: float) -> Iterator[Outcome]:
    for line in (DATA / "suites" / "sts.epd").read_text().splitlines():
        board, best = chess.Board(" ".join(line.split()[:4])), re.findall(r"bm (\S+?);", line)[0]
        for theme in (theme for theme in THEMES if theme in line):
            trial = advisor.advise(board, time=seconds, idea=best).trial
            kinds = [purpose.kind for purpose in trial.purposes[:2]] if trial else []
            is_named = not THEMES[theme].isdisjoint(kinds)
            yield "themes", is_named, f"{board.fen()} {theme}: {best} {kinds}"
            yield f"  {theme}", is_named, ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["motifs", "themes"])
    parser.add_argument("--time", type=float, default=1.0)
    parser.add_argument("--misses", action="store_true", help="print each")
    options = parser.parse_args()
    allow_for_a_busy_machine()
    figures: defaultdict[str, list[bool]] = defaultdict(list)
    with Advisor() as advisor:
        for part in options.parts:
            for label, is_met, said in {"motifs": motifs, "themes": themes}[part](
                advisor, options.time
            ):
                figures[label].append(is_met)
                if options.misses and said and not is_met:
                    print(f"{label}: {said}")
    for label, values in figures.items():
        report(f"{label} ({len(values)})", interval(values))


if __name__ == "__main__":
    main()
