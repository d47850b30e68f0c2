"""The shape of JSON: for each path, such as `plan.steps[].to`, the types found there."""

from collections import Counter, defaultdict

#: An object that stands in several places is described once, under a name. So a plan is checked
#: wherever one turns up, and has to turn up only somewhere.
PLACES = {
    "index": ["advice.index", "explained.comparison.index"],
    "king": ["index.king.white", "index.king.black"],
    "structure": ["advice.structure", "review.chapters[].structure"],
    "precedent": ["advice.precedents[]", "model.game"],
    "plans": ["advice.plans", "review.chapters[].plans"],
    "plan": ["plans.white[]", "plans.black[]", "review.moments[].plan", "example.plan"],
    "score": ["plan.score", "advice.trial.score"],
    "model_game": ["plan.models[]", "advice.trial.models[]"],
    "verdict": ["plan.verdict", "advice.trial.verdict"],
    "line": ["verdict.line", "verdict.unprepared", "advice.move.line", "advice.move.overruled"],
    "account": ["advice.point_count.white", "advice.point_count.black"],
    "point": ["account.assets[]", "account.weaknesses[]"],
    "assessment": ["advice.principles", "advice.trial.principles"],
    "remark": ["assessment.follows[]", "assessment.breaks[]"],
    "goal": ["advice.kpk.goal", "goal.subgoals[]"],
    "worth": ["review.scores[]", "review.moments[].before", "review.moments[].after"],
    "model": [
        "review.chapters[].white_model",
        "review.chapters[].black_model",
        "review.moments[].model",
        "report.study[].model",
        "example.model",
    ],
    "record": ["report.record", "report.as_white", "report.as_black", "report.structures[].record"],
    "example": ["report.habits[].example", "report.study[].example"],
    "curated_plans": ["cases_list.cases[].plans", "case.plans", "shown_case.plans"],
    "curated_plan": ["curated_plans.white[]", "curated_plans.black[]"],
    "whole_game": ["case.game", "shown_case.game", "shown_game.game", "shown_position.game"],
    "case": ["added_case.case"],
    "listed_structure": ["structures_list[]", "structures_route.structures[]"],
    "camp": [
        f"{name}.{side}"
        for name in ("listed_structure", "shown_structure", "shown_own_structure")
        for side in ("white", "black")
    ],
    "principle": ["principles_list.opening[]", "principles_list.endgame[]"],
    "position": ["opened_game.positions[]"],
}
_NAMES = {path: name for name, paths in PLACES.items() for path in paths}

#: Types that an answer may or may not show, as the advice goes. They are checked wherever they
#: turn up. Every other field has to turn up with a value.
BY_CHANCE = {
    "null": """
        precedent.year precedent.site plan.score plan.difference score.others score.edge
        score.interval verdict.cost verdict.answer advice.trial.score advice.trial.verdict
        advice.trial.becomes.structure review.moments[].theme review.chapters[].followed[].support
        report.structures[].camp record.points report.habits[].example report.study[].example
        report.study[].model example.plan example.model proposals.proposals[].cost
        shown_structure.games[].year shown_structure.games[].white_elo
        shown_structure.games[].black_elo case.structure shown_case.structure shown_game.structure
        shown_position.structure cases_list.cases[].structure whole_game.event
    """,
    "boolean": "point.holds",
    "integer": """
        review.swings[] cases_list.games[].ply shown_structure.games[].white_elo
        shown_structure.games[].black_elo
    """,
    "string": """
        point.reason plan.difference verdict.preparation[] advice.trial.becomes.changes[]
        review.notices[] report.structures[].verdict shown_game.structure
    """,
    "line": "verdict.unprepared advice.move.overruled",
    "plan": "review.moments[].plan example.plan",
    "model": "review.moments[].model example.model report.study[].model",
    "example": "report.habits[].example",
}

#: The keys of these are a game's tags, and no fields.
_MAPS = {"whole_game.headers"}

_TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "list",
    dict: "object",
}


def shape_of(answers):
    """Of pairs of a name and a value. A field that only some objects have is also `absent`."""
    types, objects, fields = defaultdict(set), Counter(), Counter()

    def walk(path, value):
        if isinstance(value, dict) and path in _NAMES:
            types[path].add(_NAMES[path])
            path = _NAMES[path]
        types[path].add(_TYPES[type(value)])
        if isinstance(value, list) or path in _MAPS:
            for item in value.values() if isinstance(value, dict) else value:
                walk(f"{path}[]", item)
        elif isinstance(value, dict):
            objects[path] += 1
            for key, item in value.items():
                fields[path, key] += 1
                walk(f"{path}.{key}", item)

    for name, value in answers:
        walk(name, value)
    for (path, key), count in fields.items():
        if count < objects[path]:
            types[f"{path}.{key}"].add("absent")
    return dict(types)


def changes(released, found):
    """The released fields that are missing from an object, or hold another type."""
    for path, types in released.items():
        parent = path.rpartition(".")[0]
        if path in found:
            allowed = types | ({"integer"} if "number" in types else set())
            if strange := found[path] - allowed:
                yield f"{path} was {written(types)}, and is {written(strange)}"
        elif "object" in found.get(parent, ()) and not path.endswith("[]"):
            yield f"{path} is gone"


def unseen(released, found):
    """The released fields that no answer shows, as when a list is always empty."""
    excused = " ".join(paths for kind, paths in BY_CHANCE.items() if kind != "null").split()
    nothing = {"null", "absent"}
    return [
        path
        for path, types in released.items()
        if path not in excused and types - nothing and not found.get(path, nothing) - nothing
    ]


def written(types):
    return " | ".join(sorted(types, key=lambda name: (name in ("null", "absent"), name)))


def read(table):
    return {path: set(types.split(" | ")) for path, types in table.items()}
