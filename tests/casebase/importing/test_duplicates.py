import pytest
from support import INPUTS, pgn_of, random_game

from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.casebase.store import copies

TAGS = {
    "White": "Reed, Olive",
    "Black": "Marsh, Tom",
    "Date": "2019.04.21",
    "Result": "1/2-1/2",
    "Site": "https://lichess.org/aaaaaaaa",
    "UTCTime": "12:00:00",
}
LONG = pgn_of(random_game(5, 100), **TAGS)


@pytest.mark.parametrize("plies", [20, 44, 70, 100])
@pytest.mark.parametrize(
    "other",
    [
        {"Date": "2023.??.??"},
        {"Date": "2019.09.27"},
        {"Result": "1-0"},
        {"Site": "https://lichess.org/bbbbbbbb"},
        {"Site": "Chess.com", "Link": "https://www.chess.com/game/live/123"},
        {"UTCTime": "12:20:00"},
        {"Black": "Stone, Tom"},
        {"Black": "Tom Stone"},
        {"Black": "Marsh, Ann"},
    ],
    ids=str,
)
def test_one_tag_that_tells_of_another_game_keeps_both(add, plies, other):
    text = LONG + pgn_of(random_game(5, plies), **TAGS | other)
    assert [add(text).imported, add(text).imported] == [2, 0]


@pytest.mark.parametrize("plies", [44, 100])
@pytest.mark.parametrize(
    "other",
    [
        {"Date": "2019.??.??"},
        {"Date": "21/04/2019"},
        {"Date": "2019-4-21"},
        {"Result": "*"},
        {"Site": "London"},
        {"Site": "lichess.org/aaaaaaaaWXYZ/black#12"},
        {"Black": "IM Tom Marsh (2410)"},
        {"Black": "Marsh, T."},
        {"Black": "?"},
    ],
    ids=str,
)
def test_another_way_of_saying_the_same_is_a_copy(add, plies, other):
    assert add(LONG + pgn_of(random_game(5, plies), **TAGS | other)).imported == 1


def test_a_whole_long_game_may_be_a_day_out_but_a_shared_line_may_not(add):
    add(LONG)
    later = TAGS | {"Date": "2019.04.22"}
    assert [add(pgn_of(random_game(5, n), **later)).imported for n in (100, 70)] == [0, 1]


def test_a_game_that_was_wrongly_merged_comes_back_when_it_is_imported_again(add, case_base):
    file = INPUTS / "faults" / "two-games-one-line.pgn"
    text = file.read_text()
    add(text[text.rindex("[Event") :])
    with case_base.database.writing() as connection:
        copies.remember(connection, [(read_pgn_text(text, "")[0], 1)])
    assert [case_base.import_files([file]).imported for _ in range(2)] == [1, 0]
