"""Induces the rules for king and pawn against king, and writes data/kpk_rules.json.

    python tools/principles/kpk_rules.py

Negri's loop: learn a formula from a sample, test it, add misclassified positions to the sample
and learn again, until none is left. Here the test is on every position. scikit-learn grows a tree
on the sample, and its branches are then widened into as few rules as will do.
"""

import json
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_

import numpy as np
import subgoals
from sklearn.tree import DecisionTreeClassifier

from tabiya.advisor.principles.kpk.predicates import predicates
from tabiya.advisor.principles.kpk.rules import PRIMARY, SUBGOALS, model_name
from tabiya.advisor.principles.kpk.space import (
    BLACK_KING,
    PAWN_SQUARES,
    WHITE_KING,
    Grid,
    Numbers,
    arena,
)
from tabiya.data import parameters_file

#: As in the paper.
FIRST_SAMPLE = 120
#: A round adds at most this share to the sample.
GROWTH = 0.3

#: A column, a bound, and whether that is the upper one.
Condition = tuple[int, int, bool]
Conjunction = frozenset[Condition]


class Examples:
    """A set of positions is the bits of one integer, since widening a rule tries many."""

    def __init__(self, rows: Numbers, labels: Grid) -> None:
        self._rows = rows
        self._meeting: dict[Condition, int] = {}
        self.yes, self.no = _bits(labels), _bits(~labels)

    def covered(self, rule: Conjunction) -> int:
        return reduce(and_, map(self._meets, rule), self.yes | self.no)

    def _meets(self, condition: Condition) -> int:
        if condition not in self._meeting:
            column, bound, upper = condition
            values = self._rows[:, column]
            self._meeting[condition] = _bits(values <= bound if upper else values >= bound)
        return self._meeting[condition]

    def widened(self, rule: Conjunction) -> Conjunction:
        """Drops or loosens conditions, the most rewarding first, while no counter-example fits."""
        while True:
            size = self.covered(rule).bit_count()
            best, best_gain = rule, (0, 0)
            for condition in sorted(rule):
                column, bound, upper = condition
                rest = rule - {condition}
                for wider in (rest, rest | {(column, bound + (1 if upper else -1), upper)}):
                    covered = self.covered(wider)
                    gain = covered.bit_count() - size, len(rule) - len(wider)
                    if gain > best_gain and not covered & self.no:
                        best, best_gain = wider, gain
            if best == rule:
                return rule
            rule = best

    def cover(self, rules: Sequence[Conjunction]) -> list[Conjunction]:
        """Few of the rules that cover as much as all of them, the widest first."""
        reach = {rule: self.covered(rule) & self.yes for rule in map(self.widened, rules)}
        chosen, left = [], self.yes
        while left:
            chosen.append(max(reach, key=lambda r: ((reach[r] & left).bit_count(), -len(r))))
            left &= ~reach[chosen[-1]]
        for rule in chosen[::-1]:
            others = reduce(int.__or__, (reach[each] for each in chosen if each != rule), 0)
            if not reach[rule] & ~others:
                chosen.remove(rule)
        return chosen

    def misclassified(self, rules: Sequence[Conjunction]) -> Numbers:
        wrong = reduce(int.__or__, map(self.covered, rules), 0) ^ self.yes
        packed = np.frombuffer(wrong.to_bytes(len(self._rows) // 8 + 1, "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little"))


def _bits(flags: Grid) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def branches(tree: DecisionTreeClassifier) -> Iterator[Conjunction]:
    """The ways to the leaves that say yes."""
    nodes = tree.tree_
    pending: list[tuple[int, Conjunction]] = [(0, frozenset())]
    while pending:
        node, rule = pending.pop()
        if nodes.children_left[node] >= 0:
            column, bound = int(nodes.feature[node]), int(nodes.threshold[node] // 1)
            pending.append((nodes.children_left[node], rule | {(column, bound, True)}))
            pending.append((nodes.children_right[node], rule | {(column, bound + 1, False)}))
        elif tree.classes_[nodes.value[node].argmax()]:
            yield rule


def induce(rows: Numbers, labels: Grid) -> tuple[list[Conjunction], str]:
    """With an account of the learning."""
    chance, everything = np.random.default_rng(0), Examples(rows, labels)
    sample = chance.permutation(len(rows))[:FIRST_SAMPLE]
    errors = []
    while True:
        tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
        tree.fit(rows[sample], labels[sample])
        rules = Examples(rows[sample], labels[sample]).cover(list(branches(tree)))
        wrong = everything.misclassified(rules)
        errors.append(len(wrong))
        if not len(wrong):
            break
        sample = np.append(sample, chance.permutation(wrong)[: int(GROWTH * len(sample))])
    rules = everything.cover(rules)
    return rules, (
        f"{len(rules):3} rules, {len(errors):2} rounds, {len(sample):5} of {len(rows):5} "
        f"positions, {1 - errors[0] / len(rows):.1%} right after the first round"
    )


def as_ranges(rule: Conjunction, names: Sequence[str], rows: Numbers) -> dict[str, list[int]]:
    ranges: dict[str, list[int]] = {}
    for column, bound, upper in sorted(rule):
        whole = [int(rows[:, column].min()), int(rows[:, column].max())]
        ends = ranges.setdefault(names[column], whole)
        ends[upper] = min(ends[1], bound) if upper else max(ends[0], bound)
    return ranges


def learn_model(pawns: Sequence[int], white_to_move: bool) -> dict[str, list[dict[str, list[int]]]]:
    legal = {
        pawn: arena(pawn).legal_for_white if white_to_move else arena(pawn).legal_for_black
        for pawn in pawns
    }
    grids = {pawn: predicates(pawn, WHITE_KING, BLACK_KING) for pawn in pawns}
    columns = {
        name: np.hstack([grids[pawn][name][legal[pawn]] for pawn in pawns])
        for name in grids[pawns[0]]
    }
    model, asked = {}, np.ones(len(columns["pawn_rank"]), bool)
    for goal in (*SUBGOALS, PRIMARY):
        solve = getattr(subgoals, goal)
        labels = np.hstack([solve(pawn)[white_to_move][legal[pawn]] for pawn in pawns])
        enough = []
        if goal == PRIMARY:
            # The hierarchy comes first: a subgoal that never fails to win is a rule by itself.
            enough = [each for each in SUBGOALS if labels[columns[each] == 1].all()]
            asked = ~np.any([columns[each] for each in enough], axis=0)
        rows = np.column_stack(list(columns.values()))
        rules, account = induce(rows[asked], labels[asked])
        print(f"  {goal:6}{account}", flush=True)
        model[goal] = [{each: [1, 1]} for each in enough]
        model[goal] += [as_ranges(rule, list(columns), rows) for rule in rules]
        columns[goal] = labels & asked
        asked &= ~labels
    return model


def main() -> None:
    models = []
    for rooks_pawn in (False, True):
        pawns = [pawn for pawn in PAWN_SQUARES if (pawn % 8 == 0) == rooks_pawn]
        for white_to_move in (True, False):
            print(name := model_name(pawns[0], white_to_move))
            goals = (
                f'  "{goal}": [\n' + ",\n".join(f"   {json.dumps(r)}" for r in rules) + "\n  ]"
                for goal, rules in learn_model(pawns, white_to_move).items()
            )
            models.append(f' "{name}": {{\n' + ",\n".join(goals) + "\n }")
    # One rule a line, to be read.
    parameters_file("kpk_rules").write_text("{\n" + ",\n".join(models) + "\n}\n")


if __name__ == "__main__":
    main()
