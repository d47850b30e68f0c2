"""Questions whose answers, taken together, show every public field of the JSON.

Each function takes an empty folder and the starter case base, and gives named answers.
"""

import json
import shutil
import sqlite3
from contextlib import closing

from released_games import (
    ILLEGAL,
    KINGS_INDIAN,
    MINORITY_ATTACK,
    OTHERS,
    bad_habits,
    rook_pawn_openings,
)
from released_user import CARLSBAD, HERE, User

PLANS = (
    '--white "Minority attack: Rab1, b4-b5 if black pawn on c6 -- leave c6 weak" '
    '--black "Ng6, Ne4 -- play on the kingside"'
)
POSITIONS = {
    "the Carlsbad": CARLSBAD,
    "an isolated pawn": "r1bq1rk1/pp2bppp/2n1pn2/8/3P4/2NB1N2/PP3PPP/R1BQR1K1 b - - 4 12",
    "an outpost": "r2q1rk1/5ppp/p1np1b2/1p1Np3/4P3/2P5/PP3PPP/R2QKB1R w KQ - 0 14",
    "an attacked queen": "r2qrnk1/1p2bpp1/p1p1b2p/3p4/1n1P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14",
    "a threat of mate": "r1bq1rk1/pp2bppp/2n1p3/3n3Q/3P4/2NB1N2/PP3PPP/R1B1R1K1 b - - 4 13",
    "an opening": "1. e4 e5 2. Nf3",
    "a mate in one": "1. f3 e5 2. g4",
    "a finished game": "1. f3 e5 2. g4 Qh4#",
    "an ending": "8/5pk1/6p1/8/8/1P4P1/r4PK1/1R6 w - - 0 40",
    "a won KPK": "8/4k3/8/4K3/4P3/8/8/8 b - - 0 1",
    "a drawn KPK": "8/4k3/8/4K3/4P3/8/8/8 w - - 0 1",
    "impossible castling": CARLSBAD.replace(" w - ", " w KQ "),
}


def _with_games(folder):
    user = User(folder)
    user.write("games.pgn", MINORITY_ATTACK + OTHERS + ILLEGAL)
    user.run("cases init --empty")
    return user, user.json("cases import games.pgn --collection Club")


def advise(folder, starter_db):
    user = User(folder / "starter", starter_db)
    batch = "\n".join([*POSITIONS.values(), "nonsense"])
    for options in ("--time 0.1", "--no-engine"):
        *answers, refusal = user.lines(f"advise --batch - {options}", batch)
        assert len(answers) == len(POSITIONS)
        yield from (("advice", each) for each in answers)
        yield "batch_error", refusal
    for position, idea in ((CARLSBAD, "b4 b5"), (CARLSBAD, "Nxd5"), ("e4 e5 Nf3", "Qf6")):
        yield "advice", user.json(f'advise "{position}" --try "{idea}" --time 0.1')
    for position in (CARLSBAD, POSITIONS["a won KPK"]):
        answer = user.json(f'advise "{position}" --explain --no-engine')
        yield "advice", {key: value for key, value in answer.items() if key != "comparison"}
        yield "explained", {key: value for key, value in answer.items() if key == "comparison"}

    coach, _ = _with_games(folder / "coach")
    coach.run(f'cases add "{CARLSBAD}" --title "The lever" --note "Push the b-pawn." {PLANS}')
    yield "advice", coach.json(f'advise "{CARLSBAD}" --time 0.1')


def review(folder, starter_db):
    user = User(folder, starter_db)
    user.write("games.pgn", MINORITY_ATTACK + KINGS_INDIAN + bad_habits(1) + OTHERS + ILLEGAL)
    *reviews, refusal = user.lines("review games.pgn --time 0.05")
    yield from (("review", each) for each in reviews)
    yield "review_error", refusal
    user.write("adams.pgn", bad_habits(10) + ILLEGAL)
    yield "report", user.json("review adams.pgn --player Adams --last 3 --time 0.02")


def cases(folder, _):
    user, imported = _with_games(folder / "anna")
    yield "cases_import", imported
    case = user.json(f"cases add 1:20 --title Lever --note Push --tag lesson {PLANS}")
    bare = user.json(f'cases add "{CARLSBAD}" {PLANS}')
    yield from (("case", case), ("case", bare))
    user.run("cases tag 1 model")

    other = User(folder / "ben", name="ben")
    other.run("cases init --empty")
    yield "cases_stats", other.json("cases stats")
    other.run("cases import -", user.run("cases share -"))
    for each in (user, other):
        note = each.environment["TABIYA_AUTHOR"]
        yield "case", each.json(f"cases edit {case['id']} --note {note}")
    yield "cases_import", user.lines("cases import -", other.run("cases share -"))[0]

    for each in (case, bare):
        yield "shown_case", user.json(f"cases show {each['id']}")
    yield "shown_game", user.json("cases show 1")
    yield "shown_game", user.json("cases show 3")
    yield "shown_position", user.json("cases show 1:23")
    yield "cases_list", user.json("cases list")
    yield "cases_list", user.json("cases search lever")
    user.run(f"cases remove {bare['id']}")
    user.run("cases undo")
    yield "cases_history", user.json("cases history")
    yield "cases_collections", user.json("cases collections")
    yield "cases_stats", user.json("cases stats")
    yield "cases_check", user.json("cases check")

    damaged = User(folder / "damaged")
    file = shutil.copy(HERE / "a819921" / "cases.sqlite", damaged.folder)
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE games SET year = 1900")
    yield "cases_check", damaged.json("cases check", status=1)
    yield "cases_check", damaged.json("cases check --repair")


def structures(folder, starter_db):
    starter = User(folder / "starter", starter_db)
    yield "shown_structure", starter.json("structures show Carlsbad --games 1")
    yield "discovery", starter.json("structures discover --count 1")
    user, _ = _with_games(folder / "own")
    wants = "--white-wants b5 --black-wants Ne4 --note Ours"
    yield "added_structure", user.json(f'structures add "Club centre" 1:22 {wants}')
    yield "added_structure", user.json('structures edit "Club centre" --example 1:26')
    yield "shown_own_structure", user.json('structures show "Club centre"')
    yield "structures_list", user.json("structures list")


def principles(folder, _):
    user = User(folder)
    user.write("games.pgn", rook_pawn_openings(40))
    yield "proposals", user.json("principles propose games.pgn --count 2 --adopt")
    own = {"piece": "pawn", "to": "c3", "when": "always", "weight": 0.8}
    user.write("principles.json", json.dumps({"version": 1, "opening": [own]}))
    yield "principles_list", user.json("principles list")


ADVICE_FIELDS = {
    "position": MINORITY_ATTACK,
    "move": "12b",
    "game": 1,
    "time": 0.05,
    "engine": True,
    "margin": 30,
    "weights": {"king": 6, "black_pawns": 0.5},
    "structure": "Carlsbad",
    "metric": "paper",
    "collection": "Club",
    "player": "Adams",
    "min_rating": 2000,
    "idea": "a6",
}
CASE_FIELDS = {
    "position": MINORITY_ATTACK,
    "game": 1,
    "ply": 22,
    "title": "The lever",
    "note": "Push the b-pawn.",
    "collection": "Lessons",
    "weight": 2.5,
    "white": ["Minority attack: b4-b5 if white pawn on a7"],
    "black": ["Ne4"],
    "tags": ["lesson"],
}

#: The route, the request, the status, and the name of the answer.
REQUESTS = [
    ("POST /api/advice", {"position": CARLSBAD, "engine": False, "idea": None}, 200, "advice"),
    ("POST /api/advice", ADVICE_FIELDS, 200, "advice"),
    ("POST /api/game", {"position": "1:22"}, 200, "opened_game"),
    ("POST /api/game", {"position": OTHERS, "game": 1, "reversed": True}, 200, "opened_game"),
    ("POST /api/game", {"position": POSITIONS["impossible castling"]}, 200, "opened_game"),
    ("POST /api/game?game=2", OTHERS.encode(), 200, "opened_game"),
    ("POST /api/move", {"position": CARLSBAD, "move": "Bh7+"}, 200, "position"),
    ("POST /api/move", {"position": CARLSBAD, "move": "b2b4"}, 200, "position"),
    ("GET /api/structures", None, 200, "structures_route"),
    ("POST /api/cases", CASE_FIELDS, 201, "added_case"),
    ("POST /api/cases", CASE_FIELDS, 200, "added_case"),
    ("POST /api/cases", {"position": CARLSBAD, "white": ["nonsense"]}, 400, "case_refusal"),
    ("POST /api/advice", {"position": "nonsense"}, 400, "refusal"),
    ("POST /api/advice", {"position": CARLSBAD, "no_such_field": 1}, 400, "refusal"),
    ("POST /api/move", {"position": CARLSBAD}, 400, "refusal"),
    ("POST /api/advice", {"position": " " * 2_100_000}, 413, "refusal"),
    ("POST /api/advice", b"{}", 415, "refusal"),
]


def routes(folder, _):
    user, _ = _with_games(folder)
    with user.serving() as request:
        for route, body, expected, name in REQUESTS:
            status, answer = request(route, body)
            assert status == expected, f"{route}: {status} {answer}"
            yield name, answer
        status, answer = request("GET /api/structures", headers={"Origin": "http://localhost:1"})
        assert status == 403
        yield "refusal", answer
        assert request("GET /?position=1:22")[0] == 200


QUESTIONS = {
    each.__name__: each for each in (advise, review, cases, structures, principles, routes)
}
