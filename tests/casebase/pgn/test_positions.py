import gzip
import io
import json

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CARLSBAD, INPUTS, MINORITY_ATTACK, pgn_of, played

from tabiya import InputError
from tabiya.casebase.pgn.positions import WhichMove, read_position, read_position_file

PASTED = json.loads((INPUTS / "positions.json").read_text(encoding="utf-8"))
SPANISH = played("e4 e5 Nf3 Nc6 Bb5").fen()


@pytest.mark.parametrize("entry", PASTED, ids=lambda entry: entry["why"][:40])
def test_pasted_positions_get_their_stated_result(entry, advisor):
    if entry["expect"] is None:
        with pytest.raises(InputError, match="|".join(entry["message_names"])):
            advisor.advise(entry["input"], engine=False)
        return
    advice = advisor.advise(entry["input"], engine=False)
    assert advice.fen == entry["expect"]
    assert [entry["notice"] in notice for notice in advice.notices] == [True] * ("notice" in entry)


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 e5 2. Nf3 Nc6 3. Bb5",
        "1.e4 e5 2.Nf3!? Nc6 3.Bb5 *",
        "e4 e5 Nf3 Nc6 Bb5",
        "e4,e5,nf3,nc6,bb5",
        "e2e4 e7e5 g1f3 b8c6 f1b5",
        "E2-E4 E7-E5 NG1-F3 NB8-C6 BF1-B5",
        "1. e4 e5 2. ♘f3 ♞c6 3. ♗b5",
        "1. e4 e5 2. Sf3 Sc6 3. Lb5",
        "position startpos moves e2e4 e7e5 g1f3 b8c6 f1b5",
        "https://lichess.org/analysis/pgn/e4_e5_Nf3_Nc6_Bb5#5",
        "lichess.org/editor/" + SPANISH.replace(" ", "_"),
        "https://www.chess.com/analysis?fen="
        + SPANISH.replace("/", "%2F").replace(" ", "+")
        + "&flip=1",
        f'[FEN "{SPANISH}"]',
        f"`{SPANISH}`",
        SPANISH.replace(" - ", " – "),
        SPANISH.replace(" ", "_"),
        SPANISH.removesuffix(" 3 3") + " hmvc 3; fmvn 3;",
    ],
)
def test_every_way_of_giving_a_position_agrees(text):
    assert read_position(text).board.fen() == SPANISH


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("e4 e5 Ke3", "2. Ke3 is illegal"),
        ("d4 d5 Nf3 Nf6 Nd2", "ambiguous"),
        ("hello there", "not a position"),
        (f"{CARLSBAD}\n{CARLSBAD}", "--batch"),
        (CARLSBAD.replace("1 14", "1 99999999999"), "counter"),
        (CARLSBAD.replace(" w ", " x "), "side to move"),
        ("https://lichess.org/analysis/atomic/" + SPANISH.replace(" ", "_"), "variant"),
        ("bqnrkrnb/pppppppp/8/8/8/8/PPPPPPPP/BQNRKRNB w KQkq - 0 1", "960"),
        ("e4 " * 2_000_000, "MB"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_position(text)


def test_a_move_number_picks_a_position_in_a_game():
    moves = MINORITY_ATTACK.split()
    text = (pgn_of(played("e4 e5")) + pgn_of(played(MINORITY_ATTACK))).encode()

    def at(**place):
        return read_position_file(io.BytesIO(gzip.compress(text)), WhichMove(**place))

    assert at(game=2, move="12").board == played(" ".join(moves[:22]))
    assert (
        at(game=2, move="12b").board
        == at(game=2, move="12...").board
        == played(" ".join(moves[:23]))
    )
    assert len(at().notices) == 2
    with pytest.raises(InputError, match="from 1 to 23"):
        at(game=2, move="40")
    with pytest.raises(InputError, match="no game 3"):
        at(game=3)


@settings(max_examples=400)
@given(
    st.integers(0, len(CARLSBAD)),
    st.integers(0, 4),
    st.text('KQRBNPkqrbnp0123456789/ -wbe;"[]{}()²٣\n\0\ud800', max_size=5),
)
def test_a_damaged_fen_is_a_legal_position_or_an_input_error(start, length, insert):
    try:
        board = read_position(CARLSBAD[:start] + insert + CARLSBAD[start + length :]).board
    except InputError as error:
        assert str(error)
    else:
        assert board.status() == chess.STATUS_VALID


@pytest.mark.parametrize(
    ("link", "moves"),
    [
        ("https://lichess.org/analysis/pgn/e4_e5_Nf3_Nc6_Bb5#2", "e4 e5"),
        ("https://lichess.org/analysis/pgn/e4_e5_Nf3?color=black#0", ""),
        ("https://lichess.org/analysis/pgn/f3_e5_g4_Qh4##3", "f3 e5 g4"),
        ("https://lichess.org/analysis/pgn/f3_e5_g4_Qh4#", "f3 e5 g4 Qh4"),
        ("https://www.chess.com/explorer?moveList=e4+f5+Qh5%2B", "e4 f5 Qh5"),
        ("https://www.chess.com/explorer?moveList=e4+e5+Nf3&ply=2&origMoves=e4", "e4 e5"),
    ],
)
def test_a_link_gives_the_position_that_it_shows(link, moves):
    assert read_position(link).board == played(moves)


def test_a_ply_that_a_link_lacks_is_mentioned():
    position = read_position("https://lichess.org/analysis/pgn/e4_e5#9")
    assert position.board == played("e4 e5") and "no ply 9" in position.notices[0]


@pytest.mark.parametrize(
    "start",
    [
        "lichess.org/analysis/atomic?",
        "lichess.org/editor?variant=crazyhouse&",
        "lichess.org/analysis/kingOfTheHill/pgn/e4?",
        "chess.com/variants/atomic/analysis?",
    ],
)
def test_a_link_to_a_variant_is_refused(start):
    with pytest.raises(InputError, match="variant"):
        read_position(f"{start}fen={SPANISH.replace(' ', '_')}")
