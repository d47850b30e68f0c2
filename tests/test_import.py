import pytest
from support import MINORITY_ATTACK, pgn_of, played, random_game

from tabiya.casebase.export import game_to_pgn

NAMES = {"White": "Korchnoi, Viktor", "Black": "Huebner, Robert", "Date": "1980.??.??"}
ORIGINAL = pgn_of(played(MINORITY_ATTACK), **NAMES)
TRANSPOSED = MINORITY_ATTACK.replace("d4 d5 c4 e6", "c4 e6 d4 d5")


def first(plies):
    return played(" ".join(MINORITY_ATTACK.split()[:plies]))


@pytest.mark.parametrize(
    "copy",
    [
        ORIGINAL,
        pgn_of(played(TRANSPOSED), **NAMES),
        pgn_of(first(34), **NAMES),
        pgn_of(played(MINORITY_ATTACK.replace("Rfc1", "Rbc1")), **NAMES),
        pgn_of(played(MINORITY_ATTACK), White="Kortschnoj V (SUI)", Black="Robert Hübner"),
    ],
    ids=["same", "transposed", "cut short", "slip", "respelled"],
)
def test_a_copy_is_counted_and_not_stored(add, case_base, copy):
    add(ORIGINAL)
    report = add(copy)
    assert (report.imported, report.duplicates, case_base.count_games()) == (0, 1, 1)


def test_copies_in_one_file_are_found(add):
    report = add(ORIGINAL * 3)
    assert (report.imported, report.duplicates) == (1, 2)


@pytest.mark.parametrize(
    "other", [{"Date": "2024.03.02"}, {"Black": "pupil3"}, {"White": "Somebody, Else"}]
)
def test_the_same_short_game_on_another_occasion_is_another_game(add, other):
    mate = played("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7")
    tags = {"White": "pupil1", "Black": "pupil2", "Date": "2024.03.01"}
    assert add(pgn_of(mate, **tags) + pgn_of(mate, **tags | other)).imported == 2


def test_two_long_games_may_end_in_the_same_position(add):
    def wandering(piece_moves):
        return pgn_of(played(f"{piece_moves} " * 16 + "e4"), White="pupil1")

    assert (
        add(
            wandering("Nf3 Nf6 Ng5 Ng4 Nh3 Nh6 Ng1 Ng8")
            + wandering("Nc3 Nc6 Nb5 Nb4 Na3 Na6 Nb1 Nb8")
        ).imported
        == 2
    )


def test_a_longer_copy_replaces_the_stored_one(add, case_base):
    add(pgn_of(first(34), Annotator="kept", **NAMES))
    assert add(ORIGINAL).duplicates == 1
    (game,) = case_base.games()
    assert (game.plies, game.tags["Annotator"]) == (44, "kept")


def test_nobodys_notes_are_lost_to_a_duplicate(add, case_base):
    for text in (
        ORIGINAL,
        ORIGINAL.replace("b4", "b4 {mine}"),
        ORIGINAL.replace("b4", "b4 {yours}"),
    ) * 2:
        add(text)
    assert [game.notes for game in case_base.games()] == [[(23, "{mine}")], [(23, "{yours}")]]


def test_export_then_import_gives_the_same_games(add, case_base):
    add(
        "".join(
            pgn_of(random_game(seed), White=f"Robert'); DROP TABLE games; {seed}")
            for seed in range(20)
        )
    )
    report = add("".join(map(game_to_pgn, case_base.games())))
    assert (report.imported, report.duplicates, report.skipped) == (0, 20, [])
