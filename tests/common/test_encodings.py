import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INPUTS, run, tabiya_cases

from tabiya import InputError
from tabiya.casebase.pgn.read import read_pgn
from tabiya.common.encodings import Decoder
from tabiya.common.textfiles import text_pieces

SAMPLES = [
    *(("utf-8", name) for name in ("Hübner, Robert", "Dvořák, Jan", "丁立人")),
    *(("cp1250", name) for name in ("Dvořák, Jan", "Gajewski, Michał", "Šarić, Ivan")),
    *(("cp1251", name) for name in ("Карпов, Анатолий", "Сочи", "цейтнот", "Чемпионат СССР")),
    *(("cp1252", name) for name in ("Peña, Iván", "Tromsø", "Bø, Kåre", "Loïc", "O’Kelly ½ ±")),
    ("cp850", "Zürich"),
    ("koi8-r", "Карпов, Анатолий"),
    ("cp1253", "Παπαϊωάννου, Ιωάννης"),
]

#: Each is the only clue in its game.
NAMES = {
    "cp1252": """Liège Guimarães Hélène Geneviève Compiègne Anaïs Benoît Neuchâtel Châteauroux
        Nîmes Covilhã Simões Gràcia Besòs Forlì Nardò Cantù Bodø Næstved Århus Malmö Jyväskylä
        Tõnu Þröstur Hafnarfjörður Tórshavn Logroño Gießen Mémorial Cœur Hœnheim
        l’Échiquier ¿Qué? «à» “Zug” 1º 2ª 20°C ¼final O-O³ Nf3² ¹Bb5 Ciriè Garcìa""",
    "cp1250": """Dvořák Luděk Navrátilová Ftáčnik Šťastný Vojtěch Litoměřice
        Wrocław Świdnica Michał Ljubojević Kovač Čačak Portorož Szabó
        Timişoara""",
    "cp1251": """Таль Глеб Осип Алла Елко Евсеев Ильин Шелест Їжакевич Іванчук Москва Пловдив
        Мемориал""",
    "cp850": """Nürnberg Brüssel Åke Østergaard Forlì""",
}


def game_of(name):
    return f'[Event "x"]\n[White "{name}"]\n\n1. e4 e5 *\n\n'


def decoded(data, size=1000, encoding=None):
    ((_, pieces),) = text_pieces(io.BytesIO(data), size, Decoder(encoding))
    return "".join(pieces)


@given(st.permutations(SAMPLES), st.integers(80, 900))
def test_each_game_of_a_joined_file_keeps_its_letters(samples, size):
    data = b"".join(game_of(name).encode(encoding) for encoding, name in samples)
    assert decoded(data, size) == "".join(game_of(name) for _, name in samples)


@pytest.mark.parametrize("encoding", NAMES)
def test_one_word_is_enough(encoding):
    games = list(map(game_of, NAMES[encoding].split()))
    assert [decoded(game.encode(encoding)) for game in games] == games


def test_many_western_words_together_stay_western():
    game = game_of(NAMES["cp1252"])
    assert decoded(game.encode("cp1252")) == game


@pytest.mark.parametrize(
    "moves", ["1. e4 ± e5 ½-½", "1. e4\xa0e5 2… Nf3", "1. O–O N×e5", "1. e4 {très fort} e5 ²"]
)
def test_signs_among_the_moves_are_not_taken_for_letters(moves):
    assert decoded(moves.encode("cp1252")) == moves


@pytest.mark.parametrize("note", ["{Un pion à d5}", "{Il cavallo è forte}", "{O bispo é bom}"])
def test_a_word_of_one_letter_is_western(note):
    assert decoded(note.encode("cp1252")) == note


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_is_read_with_or_without_its_mark(encoding, mark):
    text = game_of("Dvořák, Иван")
    assert decoded((mark + text.replace("\n", "\r\n")).encode(encoding)) == text


def test_a_comment_in_another_encoding_does_not_spoil_the_names():
    head, tail = '[White "Dvořák"]\n\n', "1. e4 ± {Schöner Zug} ½-½\n"
    assert decoded(head.encode() + tail.encode("cp1252")) == head + tail


def test_a_named_encoding_replaces_the_guess_and_leaves_utf_8_alone():
    games = game_of("Köln"), game_of("Hübner")
    assert decoded(games[0].encode("cp850") + games[1].encode(), encoding="cp850") == "".join(games)
    assert decoded("Ян".encode("utf-16-le"), encoding="utf-16-le") == "Ян"


def test_text_that_is_not_in_the_named_encoding_is_refused():
    stream = io.BytesIO(game_of("Köln").encode("cp1252"))
    ((skipped,),) = read_pgn(stream, "f", decoder=Decoder("utf-8"))
    assert "not in utf-8" in skipped.reason


@pytest.mark.parametrize("name", ["klingon", "base64", ""])
def test_an_unknown_encoding_is_refused_before_anything_is_made(home, name):
    with pytest.raises(InputError, match="not an encoding"):
        tabiya_cases("import", "-", "--encoding", name)
    assert not home.exists()


def test_an_import_says_what_it_guessed(case_base):
    file = INPUTS / "faults" / "joined-utf8-cp1251.pgn"
    assert "windows-1251 in 1 game" in run("cases", "import", file, "--db", case_base.path).stderr
    assert [game.white for game in case_base.games()] == ["Hübner, Robert", "Карпов, Анатолий"]


def test_the_option_reaches_the_import(case_base, tmp_path):
    (tmp_path / "a.pgn").write_bytes(game_of("Pachman, Luděk").encode("cp1250"))
    tabiya_cases("import", tmp_path / "a.pgn", "--encoding", "cp1250", "--db", case_base.path)
    assert [game.white for game in case_base.games()] == ["Pachman, Luděk"]
