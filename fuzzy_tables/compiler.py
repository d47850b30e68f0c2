"""The membership functions and the weight rules, in scikit-fuzzy.

scikit-fuzzy takes half a second to import, so answers read its results from ``compiled.json``.
After a change here or in ``structures.toml``, write that file and ``structures.json`` again:

    python -m tabiya.fuzzy_tables.compiler
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import skfuzzy
from skfuzzy import control

from tabiya.fuzzy_tables.patterns import ADVANCES
from tabiya.fuzzy_tables.sources import knowledge, structures_checksum

#: A trapezoid, by its four corners.
Shape = Sequence[float]

#: How many steps from its ideal square a pawn stops counting at all.
REACH = {"defining": 1.4, "typical": 2.5}

#: Each rule base maps one reading of the position, 0-100, to one weight: "if the reading is
#: <shape>, the weight is <level>". The pawn rules meet the three points that ICONCHESS shows
#: (closeness 91, 60 and 28 give 10, 4 and 1).
RULES: Mapping[str, Sequence[tuple[Shape, str]]] = {
    # The closer a side is to a canonical structure, the more its pawns say about the plan ...
    "pawns": [
        ((0, 0, 28, 60), "slight"),
        ((28, 60, 60, 90), "fair"),
        ((60, 90, 100, 100), "decisive"),
    ],
    # ... and the less is left for the pieces to say.
    "influence": [
        ((0, 0, 30, 60), "decisive"),
        ((30, 60, 60, 90), "strong"),
        ((60, 90, 100, 100), "fair"),
    ],
    # Most kings are safe, so a king in danger tells positions apart.
    "king": [
        ((0, 0, 10, 40), "small"),
        ((10, 40, 40, 75), "fair"),
        ((40, 75, 100, 100), "strong"),
    ],
    # Likewise, material is usually level, and matters when it is not.
    "material": [
        ((0, 0, 0, 20), "small"),
        ((0, 20, 20, 50), "fair"),
        ((20, 50, 100, 100), "strong"),
    ],
}

LEVELS = {"slight": 1, "small": 2, "fair": 4, "strong": 6.5, "decisive": 10}


def advance_memberships(reach: float) -> list[list[float]]:
    """For each ideal advance, how far a pawn with each actual advance counts as being there."""
    advances = np.arange(ADVANCES, dtype=float)
    return [
        skfuzzy.trimf(advances, [ideal - reach, ideal, ideal + reach]).round(3).tolist()
        for ideal in range(ADVANCES)
    ]


def rule_system(factor: str) -> Any:
    """The Mamdani system that infers a factor's ``weight`` from its ``reading``."""
    reading = control.Antecedent(np.arange(101), "reading")
    weight = control.Consequent(np.linspace(0, 11, 111), "weight")
    rules = []
    for shape, level in RULES[factor]:
        peak = LEVELS[level]
        reading[level] = skfuzzy.trapmf(reading.universe, shape)
        weight[level] = skfuzzy.trimf(weight.universe, [peak - 1, peak, peak + 1])
        rules.append(control.Rule(reading[level], weight[level]))
    return control.ControlSystemSimulation(control.ControlSystem(rules))


def weight_curve(factor: str) -> list[float]:
    """The factor's weight at each reading from 0 to 100."""
    system = rule_system(factor)
    curve = []
    for reading in range(101):
        system.input["reading"] = reading
        system.compute()
        curve.append(round(float(system.output["weight"]), 1))
    return curve


def compile_all() -> dict[str, list[Any]]:
    memberships = {kind: advance_memberships(reach) for kind, reach in REACH.items()}
    return {**memberships, **{factor: weight_curve(factor) for factor in RULES}}


if __name__ == "__main__":
    rows = (f'  "{name}": {json.dumps(values)}' for name, values in compile_all().items())
    Path(__file__).with_name("compiled.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")
    copy = {"checksum": structures_checksum(), "entries": knowledge("structures")}
    Path(__file__).with_name("structures.json").write_text(json.dumps(copy) + "\n")
