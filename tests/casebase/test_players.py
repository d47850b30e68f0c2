import json

import pytest
from support import CARLSBAD, INPUTS, pgn_of, random_game, run

import tabiya
from tabiya.casebase.players import bare_name, is_called

SPELLINGS = [
    ("Korchnoi", "Kortchnoi", "Kortschnoj", "Корчной"),
    ("Yusupov", "Jussupow", "Youssoupov", "Юсупов"),
    ("Alekhine", "Aljechin", "Alekhin", "Алехин"),
    ("Nimzowitsch", "Nimzovich"),
    ("Bogoljubow", "Bogolyubov", "Bogoljuboff"),
    ("Chigorin", "Tchigorin", "Tschigorin"),
    ("Petrosian", "Petrosjan", "Petrosyan"),
    ("Polugaevsky", "Polugayevsky", "Polugajewski", "Полугаевский"),
    ("Dreev", "Dreyev", "Drejew"),
    ("Alekseev", "Alexeyev"),
    ("Nepomniachtchi", "Nepomnyashchy", "Nepomnjaschtschi"),
    ("Bronstein", "Bronshtein", "Бронштейн"),
    ("Ragozin", "Ragosin"),
    ("Zaitsev", "Saizew"),
    ("Chiburdanidze", "Tschiburdanidse"),
    ("Gligorić", "Gligoric", "Gligorich"),
    ("Hübner", "Huebner", "Hubner"),
    ("Karpov, Anatoly", "Karpov, Anatoli", "Karpow, Anatolij", "Карпов, Анатолий", "Karpov, An"),
    ("Kasparov, Garry", "Kasparov, Gary", "Kasparow, G."),
    ("Olsen, Kari", "Olsen, Kari (1850)", "WFM Olsen, Kari", "Olsen, Kari 1872", "Olsen, K [NOR]"),
]


@pytest.mark.parametrize("names", SPELLINGS, ids=lambda names: names[0])
def test_each_spelling_finds_the_others_and_nobody_else(names):
    for others in SPELLINGS:
        assert {is_called(name, typed) for name in others for typed in names} == {others == names}


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Larsen, Bent", "Larson"),
        ("Fernandes, Antonio", "Fernandez"),
        ("Ju, Wenjun", "Yu"),
        ("Jung, Hans", "Young"),
        ("Karpova, A.", "Karpov"),
        ("Sokolov, Ivan", "Andrei Sokolov"),
        ("GM Olsen", "GM"),
        ("Olsen (1850)", "1850"),
        ("Guest 1850", "Guest 1872"),
    ],
)
def test_different_people_are_not_confused(name, typed):
    assert not is_called(name, typed)


@pytest.mark.parametrize("name", ["Im, Sung", "IM, SUNG", "Wim Smit", "Pupil 1", "gm_fan", "(x)"])
def test_what_only_looks_like_a_title_stays(name):
    assert bare_name(name) == name


def test_the_starter_games_are_found_under_all_spellings_and_those_are_named(starter_db):
    done = run("cases", "export", "--player", "Korchnoi", "--db", starter_db)
    assert done.stdout.count("[Event ") >= 453 + 3005
    assert all(name in done.stderr for name in ("Korchnoi, V", "Kortchnoi, V", "Kortschnoj, V"))
    advice = tabiya.advise(CARLSBAD, engine=False, player="Anatoly Karpov", db=starter_db)
    assert "Karpov, Anatoli" in advice.notices[-1]


def test_a_report_has_the_games_of_a_name_with_any_rating(case_base):
    file = INPUTS / "faults" / "name-with-rating.pgn"
    options = ["--last", 1, "--time", 0.02, "--json", "--db", case_base.path]
    report = json.loads(run("review", file, "--player", "Olsen, Kari", *options).stdout)
    assert (report["player"], report["record"]["games"]) == ("Olsen, Kari", 3)


def test_a_limit_that_cannot_apply_says_so(case_base, tmp_path):
    file, db = tmp_path / "a.pgn", ["--db", case_base.path]
    file.write_text(pgn_of(random_game(1), White="Anna"))
    for options, words in [
        (["--min-rating", 2000], "--min-rating cannot judge 1 game"),
        (["--year", 2000], "--year cannot judge 1 game"),
        (["--player", "Ben"], 'No game is by "Ben"'),
        ([INPUTS / "lessons.tabiya", "--speed", "classical"], "games only"),
    ]:
        assert words in run("cases", "import", file, *options, *db).stderr
    assert "cannot judge 1 of" in run("cases", "list", "--min-rating", 2000, *db).stderr
    bare = "8/8/4k3/8/8/8/2P5/2K5 w - - 0 60"
    ending = tabiya.advise(bare, engine=False, player="Anna", db=case_base.path)
    assert "do not apply" in ending.notices[-1]
