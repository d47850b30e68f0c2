"""Makes the things that users store, and reads back what they hold."""

import json
import shutil

from released_games import MINORITY_ATTACK, OTHERS, rook_pawn_openings
from released_questions import PLANS
from released_user import CARLSBAD, User

#: Worked out at each reading, or worded for people, so free to change.
_DERIVED = {"structure", "summary", "table", "maxim"}

_CONDITIONS = [
    *("castled", "uncastled", "they castled", "developed", "no queens", "closed"),
    *("our pawn d4", "our bishop g2", "their knight c6"),
]


def written_part(value):
    if isinstance(value, dict):
        return {key: written_part(item) for key, item in value.items() if key not in _DERIVED}
    return [*map(written_part, value)] if isinstance(value, list) else value


def entries(user):
    """Every case, game and structure of the user's own."""
    listed = user.json("cases list --limit 0")
    own = [each for each in user.json("structures list") if each["own"]]
    return written_part(
        {f"case {each['id']}": each for each in listed["cases"]}
        | {f"game {each['id']}": each for each in listed["games"]}
        | {f"structure {each['name']}": each for each in own}
    )


def contents(user):
    found = entries(user)
    structures = [name.partition(" ")[2] for name in found if name.startswith("structure")]
    return {
        "entries": found,
        "structures": [
            written_part(user.json(f'structures show "{n}" --games 0')) for n in structures
        ],
        "collections": user.json("cases collections"),
        "pgn": user.run("cases export").splitlines(),
    }


def history(user):
    return written_part(user.json("cases history --limit 0"))


def with_shared_file(folder, file):
    """A new case base that is given the games, and then the file."""
    user = User(folder, name="cleo")
    user.run("cases init --empty")
    user.run("cases import -", MINORITY_ATTACK + OTHERS)
    shutil.copy(file, user.folder / "lessons.tabiya")
    return user, user.json("cases import lessons.tabiya")


def make_case_base(folder, release):
    anna, ben = User(folder / "anna"), User(folder / "ben", name="ben")
    for user in (anna, ben):
        user.run("cases init --empty")
    anna.run("cases import - --collection Club", MINORITY_ATTACK + OTHERS)
    anna.run('cases import - --collection "Model games"', MINORITY_ATTACK)
    lever = anna.json(f'cases add 1:20 --title "The lever" --tag lesson --weight 3 {PLANS}')["id"]
    bare = anna.json(f'cases add "{CARLSBAD}" --title "Für später" --collection Lessons {PLANS}')
    gone = anna.json('cases add 1:26 --title "A mistake"')["id"]
    anna.run(f'structures add "Club centre" 1:22 "{CARLSBAD}" --white-wants b5 --note "Ours."')
    ben.run("cases import -", anna.run("cases share - --tag lesson"))
    ben.run(f'cases edit {lever} --note "Prepare it with a4." --tag queenside')
    anna.run(f'cases edit {lever} --note "Push at once." --add-note "Then take on c6."')
    anna.run("cases import -", ben.run("cases share -"))
    for line in (
        'cases edit 1 --note "A model game." --tag model',
        f"cases disable {bare['id']} 2",
        f"cases remove {gone} 4",
        f"cases weight {lever} 9",
        "cases undo",
    ):
        anna.run(line)
    anna.run("cases share lessons.tabiya")
    shutil.copy(anna.folder / "lessons.tabiya", release)
    shutil.copy(anna.folder / "cases.sqlite", release)

    held = {"contents": contents(anna), "history": history(anna), "undoing": []}
    before = held["contents"]["entries"]
    while anna.attempt("cases undo").returncode == 0:
        after = entries(anna)
        names = sorted(before.keys() | after.keys())
        held["undoing"].append({n: after.get(n) for n in names if after.get(n) != before.get(n)})
        before = after
    shared = contents(with_shared_file(folder / "cleo", release / "lessons.tabiya")[0])
    return held, {key: shared[key] for key in ("entries", "structures")}


def make_games(folder, release, starter_db):
    games = {
        "with-a-plan": (f'"{CARLSBAD}" --colour black --time 0.4 --clock 10+5', "Ng6\n"),
        "from-given-moves": ("e4 e5 Nf3 --colour black --level casual --time 0.1", "Nc6\n"),
        "resigned": ("--level beginner --time 0.1", "d4\nresign\nquit\n"),
    }
    (release / "games").mkdir()
    for name, (options, typed) in games.items():
        user = User(folder / name, starter_db)
        user.run(f"play {options} --seed 7", typed)
        [file] = (user.folder / "games").iterdir()
        shutil.copy(file, release / "games" / f"{name}.pgn")


def make_principles(folder, release):
    """One is adopted from games. The others are edited in, and the command writes them again."""
    user, file = User(folder), folder / "principles.json"
    user.run("principles propose - --count 1 --adopt", rook_pawn_openings(40))
    kept = json.loads(file.read_text(encoding="utf-8"))
    kept["opening"] += [
        {"piece": "knight", "to": "h3", "when": when, "weight": -1.5}
        for when in [*_CONDITIONS, "always"]
    ]
    user.write(file.name, json.dumps(kept))
    user.run(f"principles forget {len(kept['opening'])}")
    shutil.copy(file, release)
    return written_part(user.json("principles list")["own"])
