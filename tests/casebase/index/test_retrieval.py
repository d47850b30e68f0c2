import math
from itertools import islice

import chess
import pytest
from support import CARLSBAD, flipped

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.index.features import index_position
from tabiya.casebase.index.metric import Metric
from tabiya.casebase.index.weights import checked_overrides, weights_for
from tabiya.casebase.pgn.write import game_to_pgn
from tabiya.fuzzy_tables.structures import find_structure

POSITIONS = [
    CARLSBAD,
    "2rq1rk1/1p1bppbp/p2p1np1/4n3/3NP3/1BN1BP2/PPPQ2PP/1K1R3R w - - 0 13",
    "2r1r1k1/1bqnbppp/pp1ppn2/8/2PNP3/1PN1Q1PP/PB3PB1/R2R2K1 b - - 0 15",
    "r3k2r/1b1n1p2/p1q1pPp1/1pp3Pp/3bN2P/P2B1Q2/1PPB4/1K1R3R b kq - 1 22",
    "2r2rk1/pp3ppp/4pn2/8/3P4/5N2/PP3PPP/2R2RK1 w - - 0 22",
]


@pytest.fixture(scope="module")
def sample(starter_db, tmp_path_factory):
    """A few hundred starter games, and each of their cases measured one at a time."""
    folder = tmp_path_factory.mktemp("sample")
    with CaseBase(starter_db) as starter:
        text = "".join(map(game_to_pgn, islice(starter.games(), 0, 60_000, 300)))
    (folder / "games.pgn").write_text(text, encoding="utf-8")
    with CaseBase(folder / "cases.sqlite", empty=True) as case_base:
        case_base.import_files([folder / "games.pgn"])
        cases = []
        for game_id, game in enumerate(case_base.games(), 1):
            board = game.board(0)
            for ply, move in enumerate(game.board(game.plies).move_stack):
                index = index_position(board)
                if index.phase == "endgame" and not index.has_character:
                    break
                if index.has_character and (index.phase != "endgame" or ply % 4 < 2):
                    cases.append((game_id, ply, index.sides))
                board.push(move)
        yield case_base, cases


@pytest.mark.parametrize("fen", POSITIONS)
@pytest.mark.parametrize(
    ("overrides", "structure"),
    [
        ({}, None),
        ({"pawns": 0}, None),
        ({"material": 0, "king": 0, "influence": 0}, None),
        ({}, "dragon"),
    ],
)
def test_the_fast_search_returns_what_an_exhaustive_one_does(sample, fen, overrides, structure):
    case_base, cases = sample
    index = index_position(chess.Board(fen), structure and find_structure(structure))
    metric = Metric(index, weights_for(index, checked_overrides(overrides)))
    pawn_costs, unit_costs = metric.pawn_costs.tolist(), metric.unit_costs.tolist()

    def distance(sides):
        return sum(
            sum(pawn_costs[i][file][code] for file, code in enumerate(side.pawns))
            + sum(
                cost * abs(a - b)
                for cost, a, b in zip(
                    unit_costs[i], side.features, index.sides[i].features, strict=True
                )
            )
            for i, side in enumerate(sides)
        )

    best = {}
    for found, game_id, ply in sorted(
        (distance(sides), game_id, ply) for game_id, ply, sides in cases
    ):
        best.setdefault(game_id, (found, game_id, ply))
    for count in (1, 12, 1000):
        assert [hit[:3] for hit in case_base.nearest(metric, count)] == list(best.values())[:count]


@pytest.mark.parametrize("fen", POSITIONS)
def test_a_flipped_position_gets_the_same_advice_translated(advisor, fen):
    one, other = (
        advisor.advise(b, engine=False) for b in (chess.Board(fen), chess.Board(fen).mirror())
    )
    assert [(p.id, p.similarity, p.parts, not p.reversed) for p in one.precedents] == [
        (p.id, p.similarity, p.parts, p.reversed) for p in other.precedents
    ]
    assert [(s.piece, flipped(s.to), s.probability) for s in one.steps] == [
        (s.piece, s.to, s.probability) for s in other.steps
    ]
    assert [flipped(c.uci[:2]) + flipped(c.uci[2:]) for c in one.candidates] == [
        c.uci for c in other.candidates
    ]
    for ours, theirs in (
        (one.plans.white, other.plans.black),
        (one.plans.black, other.plans.white),
    ):
        assert [(p.name, [flipped(s.to) for s in p.steps]) for p in ours] == [
            (p.name, [s.to for s in p.steps]) for p in theirs
        ]


@pytest.mark.parametrize("fen", POSITIONS)
def test_similarity_is_the_weighted_mean_of_the_parts(advisor, fen):
    advice = advisor.advise(fen, engine=False)
    weights = {
        f: advice.index["weights"][f] * (2 if f in ("pawns", "king") else 1)
        for f in advice.precedents[0].parts
    }
    assert len({precedent.id.split(":")[0] for precedent in advice.precedents}) == len(
        advice.precedents
    )
    for precedent in advice.precedents:
        mean = math.prod(
            score ** (weights[f] / sum(weights.values())) for f, score in precedent.parts.items()
        )
        assert precedent.similarity == pytest.approx(mean, abs=0.005)
        assert precedent.reversed == (chess.Board(precedent.fen).turn != chess.Board(fen).turn)


def test_a_position_from_a_game_finds_that_game(advisor):
    precedent = advisor.advise(CARLSBAD, engine=False).precedents[0]
    found = advisor.advise(precedent.fen, engine=False).precedents
    assert precedent.id in [each.id for each in found if each.similarity == 1 and not each.reversed]


def test_a_chosen_structure_steers_retrieval(advisor):
    advice = advisor.advise(CARLSBAD, engine=False, structure="Exchange Slav")
    assert advice.structure.name == "Exchange Slav" and advice.structure.closeness < 60
    names = [advisor.advise(p.fen, engine=False).structure.name for p in advice.precedents[:5]]
    assert names == ["Exchange Slav"] * 5


def test_a_weight_steers_retrieval(advisor):
    def influence(weight):
        precedents = advisor.advise(
            CARLSBAD, engine=False, weights={"influence": weight}
        ).precedents
        return sum(precedent.parts["influence"] for precedent in precedents[:10])

    assert influence(10) > influence(0)
