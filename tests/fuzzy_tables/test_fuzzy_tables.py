import re

import chess
import pytest
from support import CARLSBAD, played

from tabiya.advisor.features.index import describe_structure
from tabiya.casebase.index.features import index_position
from tabiya.fuzzy_tables import compiler, sources, weights
from tabiya.fuzzy_tables.induction import pattern_of
from tabiya.fuzzy_tables.patterns import file_codes, parse_pattern, swap_colours
from tabiya.fuzzy_tables.sources import compiled, knowledge, structure_entries
from tabiya.fuzzy_tables.structures import find_structure, structures


def codes(squares):
    return file_codes(int(chess.SquareSet(map(chess.parse_square, squares.split()))))


def test_the_compiled_arrays_are_what_scikit_fuzzy_gives():
    assert compiled() == compiler.compile_all()


def test_pawn_weights_meet_the_three_points_in_the_paper():
    assert [weights.pawn_weight(closeness) for closeness in (91, 60, 28)] == [10, 4, 1]


def test_influence_gives_way_as_the_pawns_grow_canonical():
    curve = [weights.influence_weight(closeness, closeness) for closeness in range(101)]
    assert curve == sorted(curve, reverse=True)
    assert curve[0] > curve[-1]


def test_danger_and_imbalance_raise_their_weights():
    assert weights.king_weight(30, 8, 2) > weights.king_weight(100, 0, 4)
    assert weights.material_weight(-3, 1) > weights.material_weight(0, 0)


def test_every_structure_has_both_tables_and_its_texts():
    assert len(structures()) >= 35
    for structure in structures():
        for camp in (structure.white, structure.black):
            assert [len(row.weights) for row in camp.table.rows] == [5] * 8
            assert camp.definition and camp.strong_pieces and camp.objectives and camp.weaknesses


def test_closeness_falls_by_degrees():
    table = find_structure("carlsbad").white.table
    ideal, wing_pawn_on, centre_pawn_on, centre_pawn_gone = (
        table.closeness(codes(pawns))
        for pawns in (
            "a2 b2 d4 e3 f2 g2 h2",
            "a2 b2 d4 e3 f2 g4 h2",
            "a2 b2 d4 e4 f2 g2 h2",
            "a2 b2 d4 f2 g2 h2",
        )
    )
    assert 100 == ideal > wing_pawn_on > centre_pawn_on > centre_pawn_gone > 0


@pytest.mark.parametrize(
    ("moves", "name", "is_reversed"),
    [
        ("d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 c6 e3", "Carlsbad", False),
        ("e4 c6 d4 d5 exd5 cxd5 Bd3 Nc6 c3 Nf6 Bf4 Bg4 Qb3 Qd7 Nd2 e6", "Carlsbad", True),
        ("d4 d5 c4 dxc4 e3 e6 Bxc4 c5 Nf3 cxd4 exd4", "Isolani v e-pawn", False),
        ("d4 d5 c4 c6 cxd5 cxd5 Nc3 Nf6 Bf4 Bf5 e3 e6", "Exchange Slav", False),
        ("d4 d5 c4 c6 cxd5 cxd5 Nc3 Nf6 Bf4 Bf5 e3 e6 Nf3", "Exchange Slav", False),
        ("e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 g6", "Dragon", False),
        ("e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be2 e5", "Boleslavsky hole", False),
        ("c4 e5 Nc3 Nf6 g3 d5 cxd5 Nxd5 Bg2 Nb6 d3", "Dragon", True),
        ("e4 e6 d4 d5 e5 c5 c3", "French chain", False),
        ("d4 f5 c4 e6 g3 d5 Bg2 c6", "Stonewall", False),
        ("d4 Nf6 c4 c5 d5 e6 Nc3 exd5 cxd5 d6 e4 g6", "Modern Benoni", False),
        ("d4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O Be2 e5 d5", "King's Indian chain", False),
        ("d4 d5 c4 e6 Nc3 c5 cxd5 exd5 Nf3 Nc6 g3 cxd4 Nxd4", "Tarrasch isolani", False),
        ("d4 Nf6 c4 e6 g3 d5 Bg2 dxc4 Qa4+ Bd7 Qxc4", "Open Catalan", False),
        ("d4 d5 c4 dxc4 e3 e6 Bxc4 c5", "Queen's Gambit Accepted", False),
        ("d4 d5 Bf4 Nf6 e3 e6 c3 b6", "Queen's pawn triangle", False),
        ("e4 e6 d4 d5 Nc3 Bb4 e5 c5 a3 Bxc3+ bxc3", "Winawer", False),
        ("e4 e5 Nf3 Nc6 Bb5 Nf6 O-O Nxe4 d4 Nd6 Bxc6 dxc6 dxe5 Nf5", "Berlin wall", False),
        ("e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nf6 Nxf6+ exf6", "Caro-Kann, doubled f-pawns", False),
        ("e4 c5 Nf3 Nc6 Bb5 g6 Bxc6 dxc6 d3", "Rossolimo doubled pawns", False),
        ("c4 e5 Nc3 Bb4 g3 Bxc3 dxc3 d6", "Rossolimo doubled pawns", True),
        ("e4 d6 d4 Nf6 Nc3 g6", "Pirc centre", False),
        (
            "e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 Nf6 Nc3 e5 Ndb5 d6 Bg5 a6 Na3 b5 Bxf6 gxf6",
            "Sveshnikov",
            False,
        ),
    ],
)
def test_openings_lead_to_their_structures(moves, name, is_reversed):
    structure = structure_on(played(moves))
    assert (structure.name, structure.reversed) == (name, is_reversed)


def test_unmoved_pawns_have_no_name():
    assert index_position(chess.Board()).structure is None


def test_a_reversed_structure_speaks_of_the_other_side():
    structure = structure_on(chess.Board(CARLSBAD).mirror())
    assert structure.reversed
    assert "b5-b4" in structure.black.objectives[0]
    assert "dark-squared" in structure.white.objectives[1]


def test_translation_leaves_files_and_other_words_alone():
    text = "White's light-squared bishop on the b1-h7 diagonal, slightly off the c-file"
    assert swap_colours(text) == (
        "Black's dark-squared bishop on the b8-h2 diagonal, slightly off the c-file"
    )


def test_structures_are_found_as_people_spell_them():
    assert find_structure("grünfeld-centre").name == "Gruenfeld centre"
    assert find_structure("MAROCZY").name == "Maroczy bind"
    with pytest.raises(LookupError, match="Carlsbad"):
        find_structure("karlsbad")
    with pytest.raises(LookupError, match="several"):
        find_structure("french")


def test_a_mistyped_pattern_is_named():
    with pytest.raises(ValueError, match="c2/d3"):
        parse_pattern("d4 c2/d3")


def test_the_quick_copy_of_the_structures_is_fresh(monkeypatch):
    monkeypatch.setattr(sources, "knowledge", lambda _: "run the compiler again")
    assert structure_entries() == knowledge("structures")


def test_an_edited_structure_file_counts_before_it_is_compiled(monkeypatch):
    monkeypatch.setattr(sources, "structures_checksum", lambda: 0)
    monkeypatch.setattr(sources, "knowledge", lambda _: {"Edited": {}})
    assert structure_entries() == {"Edited": {}}


def test_a_first_objective_needs_no_piece_that_may_have_been_exchanged():
    for structure in structures():
        for camp in (structure.white, structure.black):
            assert not re.search(r"(knight|bishop|rook|queen)s?\b", camp.objectives[0])


def test_no_structure_is_wholly_hidden_by_others():
    """Each names the position that has the first choice of each of its own terms."""
    hidden = {}
    for structure in structures():
        board = chess.Board("4k3/8/8/8/8/8/8/4K3 w - - 0 1")
        for colour, camp in ((chess.WHITE, structure.white), (chess.BLACK, structure.black)):
            for file in chess.FILE_NAMES:
                words = [w.strip("()") for w in camp.pattern.split() if file in w]
                home = [] if f"-{file}" in words else [f"{file}{2 if colour else 7}"]
                for square in [word[:2] for word in words if word[0] == file] or home:
                    board.set_piece_at(chess.parse_square(square), chess.Piece(chess.PAWN, colour))
        if (name := index_position(board).structure.ours.structure) != structure.name:
            hidden[structure.name] = name
    assert not hidden


def test_a_pattern_keeps_what_its_examples_share():
    examples = ["a2 b2 d4 e3 f2 g2 h2", "a4 b4 d4 e4 f2 g2 h3", "a2 b4 d4 e3 f2 g3 h2"]
    assert pattern_of(list(map(codes, examples)), black=False) == "d4 e3/e4 -c (a2/a4) (b2/b4)"
    assert pattern_of([codes("a2 c3 c4 d4 e3 f4 g2 h2")], black=True) == "c6 c5 d5 e6 f5 -b"


def structure_on(board):
    return describe_structure(index_position(board), board)
