"""Rebuilds the learned parameters in data/, with the starter games as the case base.

    python tools/learning/train.py ../shared/data/games/masters-to-2021.pgn.xz

Each stage uses what those before it wrote. To run some of them only, name them after the file.
"""

import argparse
import json
import warnings
from pathlib import Path
from typing import Any

import confidence
import examples
import forecast
import rankers
import similarity
from sklearn.exceptions import ConvergenceWarning

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.features import Phase
from tabiya.data import parameters_file

ROOT = Path(__file__).resolve().parents[2]

#: Which of the drawn positions each stage learns from. One that builds on another's output has
#: positions of its own, on which that output is as good as it will be in use.
STAGES = {
    "similarity": slice(0, 2_000),
    "rankers": slice(0, 14_000),
    "blind": slice(0, 14_000),
    "forecast": slice(21_500, 27_000),
    "confidence": slice(20_000, 21_500),
    "ending_forecast": slice(0, 1_800),
}
#: The rest are for choosing constants, which the test positions must not be used for.
DRAWN = 28_000


def save(file: Path, parameters: Any, indent: int | None = None) -> None:
    separators = None if indent else (",", ":")
    file.write_text(json.dumps(parameters, indent=indent, separators=separators) + "\n")
    print(f"wrote {file}", flush=True)


def run(stage: str, case_base: CaseBase, drawn: list[examples.Example]) -> None:
    match stage:
        case "similarity":
            save(parameters_file("similarity"), similarity.fit(case_base, drawn), indent=1)
        case "rankers":
            steps, candidates = rankers.fit(case_base, drawn)
            save(parameters_file("steps"), steps)
            save(parameters_file("candidates"), candidates)
        case "confidence":
            save(parameters_file("confidence"), confidence.fit(case_base, drawn), indent=1)
        case "forecast" | "ending_forecast":
            searched = ROOT / "build" / "playouts.jsonl"
            save(parameters_file(stage), forecast.fit(case_base, drawn, searched))
        case "blind":
            save(ROOT / "bench" / "no_precedents.json", rankers.fit_without_precedents(drawn))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    parser.add_argument("stages", nargs="*", default=STAGES, help=", ".join(STAGES))
    options = parser.parse_args()
    # The networks are trained one pass at a time.
    warnings.simplefilter("ignore", ConvergenceWarning)

    with CaseBase() as case_base:
        for stage in options.stages:
            phase: Phase = "endgame" if stage == "ending_forecast" else "middlegame"
            if not (drawn := ROOT / "build" / f"{phase}-examples.jsonl").exists():
                drawn.parent.mkdir(exist_ok=True)
                examples.draw(options.games, DRAWN, drawn, phase)
            run(stage, case_base, examples.load(drawn)[STAGES[stage]])


if __name__ == "__main__":
    main()
