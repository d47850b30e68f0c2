"""Records a release for the tests here to hold: `python record_release.py COMMIT`.

Run it with that release installed. See README.md.
"""

import json
import sys
import tempfile
from pathlib import Path

import released_interfaces as interfaces
import released_stores as stores
from released_questions import QUESTIONS
from released_shapes import BY_CHANCE, shape_of, written
from released_user import HERE, User


def json_shapes(folder, starter_db):
    """Each path goes under the first group of questions whose answers have it."""
    answers = {name: list(ask(folder / name, starter_db)) for name, ask in QUESTIONS.items()}
    types = shape_of(answer for group in answers.values() for answer in group)
    for kind, paths in BY_CHANCE.items():
        for path in paths.split():
            types.setdefault(path, set()).add(kind)
    groups = {}
    for name, group in answers.items():
        seen = shape_of(group)
        roots = {path for path in seen if "." not in path}
        paths = [path for path in sorted(types) if path.partition(".")[0] in roots]
        groups[name] = {path: written(types.pop(path)) for path in paths}
    return groups


def record(release, folder):
    release.mkdir(exist_ok=True)
    if (release / "commands.json").exists():
        sys.exit(f"{release.name} is recorded already, and a record is never rewritten")
    user = User(folder / "starter")
    user.run("cases init")
    starter_db = user.folder / "cases.sqlite"
    case_base, shared_file = stores.make_case_base(folder / "stored", release)
    stores.make_games(folder / "games", release, starter_db)
    files = {
        "fields.json": json_shapes(folder / "json", starter_db),
        "python.json": interfaces.python(),
        "uci.json": interfaces.uci_options(user),
        "held.json": {
            "cases.sqlite": case_base,
            "lessons.tabiya": shared_file,
            "principles.json": stores.make_principles(folder / "principles", release),
        },
        "commands.json": interfaces.commands(user),
    }
    for name, data in files.items():
        text = json.dumps(data, indent=1, ensure_ascii=False)
        (release / name).write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(HERE / sys.argv[1], Path(scratch))
