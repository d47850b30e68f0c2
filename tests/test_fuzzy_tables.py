import chess
import pytest
from support import CARLSBAD, played

from tabiya.advisor.evaluation import describe_structure
from tabiya.casebase.indexer import index_position
from tabiya.fuzzy_tables import compiler, weights
from tabiya.fuzzy_tables.patterns import file_codes, parse_pattern, swap_colours
from tabiya.fuzzy_tables.sources import compiled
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
    ],
)
def test_openings_lead_to_their_structures(moves, name, is_reversed):
    structure = describe_structure(index_position(played(moves)))
    assert (structure.name, structure.reversed) == (name, is_reversed)


def test_unmoved_pawns_have_no_name():
    assert index_position(chess.Board()).structure is None


def test_a_reversed_structure_speaks_of_the_other_side():
    structure = describe_structure(index_position(chess.Board(CARLSBAD).mirror()))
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
