"""King and pawn against king: the rules, the distances and the explanations."""

import json
import random
import sys
from dataclasses import asdict
from functools import cache

import chess
import numpy as np
import pytest
from support import ROOT

from tabiya.advisor.principles.guidance import guidance
from tabiya.advisor.principles.kpk import explanation
from tabiya.advisor.principles.kpk.distance import NEVER, distances
from tabiya.advisor.principles.kpk.explanation import explain
from tabiya.advisor.principles.kpk.predicates import key_squares, predicates
from tabiya.advisor.principles.kpk.rules import PRIMARY, SUBGOALS, holds, infer, model_name, models
from tabiya.advisor.principles.kpk.space import BLACK_KING, PAWN_SQUARES, WHITE_KING, arena
from tabiya.advisor.principles.kpk.wording import WORDS
from tabiya.engine import kpk_wins
from tabiya.engine.compiled import native

#: With the pawn on files a to d: half of the published 331,352.
POSITIONS = 165_676


def legal(pawn, white_to_move):
    return arena(pawn).legal_for_white if white_to_move else arena(pawn).legal_for_black


@cache
def bitmap(pawn, white_to_move):
    """Asked by FEN, since building so many boards would take ten times as long."""
    won = np.zeros((64, 64), bool)
    for king, theirs in zip(*np.nonzero(legal(pawn, white_to_move)), strict=True):
        cells = ["1"] * 64
        cells[pawn], cells[king], cells[theirs] = "PKk"
        rows = "/".join("".join(cells[start : start + 8]) for start in range(56, -1, -8))
        won[king, theirs] = native.kpk_wins(f"{rows} {'bw'[white_to_move]} - - 0 1")
    return won


def everywhere():
    return [(pawn, turn) for pawn in PAWN_SQUARES for turn in (False, True)]


def board_of(text):
    """For example "Ke5 Pe4 ke7 w"."""
    *men, turn = text.split()
    board = chess.Board.empty()
    for man in men:
        board.set_piece_at(chess.parse_square(man[1:]), chess.Piece.from_symbol(man[0]))
    board.turn = turn == "w"
    return board


def random_boards(count):
    """The kings are mostly near the pawn, where it is interesting."""
    chance = random.Random(5)
    while count:
        pawn, reach = chance.randrange(8, 56), chance.choice([2, 3, 7])
        near = [s for s in chess.SQUARES if 0 < chess.square_distance(s, pawn) <= reach]
        king, theirs = map(chess.square_name, chance.sample(near, 2))
        board = board_of(f"K{king} P{chess.square_name(pawn)} k{theirs} {chance.choice('wb')}")
        if board.is_valid():
            count -= 1
            yield chance.choice([board, board.mirror()])


@pytest.fixture
def tools(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools/principles")
    yield
    for name in ("subgoals", "kpk_rules"):
        sys.modules.pop(name, None)


def test_the_rules_and_the_distances_agree_with_the_whole_bitmap():
    seen = 0
    for pawn, turn in everywhere():
        among = legal(pawn, turn)
        values = infer(models()[model_name(pawn, turn)], predicates(pawn, WHITE_KING, BLACK_KING))
        assert (values[PRIMARY] == bitmap(pawn, turn))[among].all()
        for to_promotion in (False, True):
            assert ((distances(pawn, to_promotion)[turn] < NEVER) == bitmap(pawn, turn))[
                among
            ].all()
        seen += among.sum()
    assert seen == POSITIONS


def test_each_subgoal_is_inferred_exactly_and_speaks_for_the_right_side(tools):
    import subgoals

    for pawn, turn in everywhere():
        asked = legal(pawn, turn)
        values = infer(models()[model_name(pawn, turn)], predicates(pawn, WHITE_KING, BLACK_KING))
        for goal in SUBGOALS:
            solved = getattr(subgoals, goal)(pawn)[turn]
            assert (values[goal] == solved)[asked].all(), goal
            assert (bitmap(pawn, turn)[asked & solved] == (goal in ("run", "key"))).all(), goal
            asked = asked & ~solved


def test_induction_adds_misclassified_positions_until_the_rules_are_exact(tools):
    import kpk_rules

    rows = np.array(list(np.ndindex(12, 12, 12)))
    labels = (rows[:, 0] > 7) & (rows[:, 1] < 3) | (rows == (2, 9, 4)).all(axis=1)
    rules, _ = kpk_rules.induce(rows, labels)
    names = ("pawn_rank", "b", "c")
    ranges = [kpk_rules.as_ranges(rule, names, rows) for rule in rules]
    assert ranges[0] == {"pawn_rank": [8, 11], "b": [0, 2]}
    values = dict(zip(names, rows.T, strict=True))
    assert len(ranges) == 2
    assert (holds(ranges[0], values) | holds(ranges[1], values) == labels).all()


def test_every_variable_of_a_rule_has_words():
    assert set(WORDS) == {*predicates(chess.D4, chess.D3, chess.D6), *SUBGOALS}


@pytest.mark.parametrize(
    ("pawn", "keys"),
    [("d2", "c4 d4 e4"), ("b4", "a6 b6 c6"), ("c5", "b6 c6 d6 b7 c7 d7"), ("a3", "b7 b8")],
)
def test_the_key_squares_are_those_of_the_textbooks(pawn, keys):
    assert [*map(chess.square_name, key_squares(chess.parse_square(pawn)))] == keys.split()


@pytest.mark.parametrize(
    ("position", "result", "words"),
    [
        ("Ka1 Ph4 kc4 w", "win", "The pawn can run: Black's king is outside its square."),
        ("Ka1 Ph4 kc4 b", "draw", "Black's king can step into its square"),
        ("Ka8 Ph2 kb2 w", "win", "outside its square"),
        ("Ke5 Pe4 ke7 w", "draw", "Black has the opposition"),
        ("Ke5 Pe4 ke7 b", "win", "White has the opposition"),
        ("Ke4 Pe3 ke7 b", "draw", "Black takes the opposition with Ke6"),
        ("Ke5 Pe3 ke7 w", "win", "stands on a key square (d5, e5 or f5)"),
        ("Ke6 Pe5 ke8 w", "win", "stands on a key square"),
        ("Kg6 Ph5 kh8 w", "draw", "in front of a rook's pawn"),
        ("Ka7 Pa5 kc7 w", "draw", "guards b7 and b8 from the side"),
        ("Kb7 Pa3 kc5 w", "draw", "cannot both stay there and keep the pawn"),
        ("Kc7 Pb6 ka8 b", "draw", "Black is stalemated"),
        ("Kh8 Ph7 kf7 w", "draw", "White is stalemated"),
        ("Ke2 Pb4 kc5 b", "draw", "Black takes the pawn."),
        ("Ke1 pe5 ke4 w", "draw", "Black's king cannot secure a key square (d3, e3 or f3)"),
    ],
)
def test_textbook_positions_are_explained_as_the_textbooks_do(position, result, words):
    explained = explain(board_of(position))
    assert explained.result == result
    assert any(words in line for line in explained.lines), explained.lines


def test_no_goal_contradicts_the_bitmap():
    for board in random_boards(400):
        explained, wins = explain(board), kpk_wins(board)
        strong = bool(board.pawns & board.occupied_co[chess.WHITE])
        favoured = chess.COLOR_NAMES[strong == wins]
        assert explained.result == ("win" if wins else "draw")
        goals = [explained.goal]
        for goal in goals:
            goals += goal.subgoals
            assert goal.status == "unachievable" or goal.side == favoured, board.fen()
        assert "{" not in "".join(fact for goal in goals for fact in goal.because)
        assert json.dumps(asdict(explained))


def test_rules_that_disagree_with_the_bitmap_are_not_shown(monkeypatch):
    always = {goal: [{}] for goal in (*SUBGOALS, PRIMARY)}
    monkeypatch.setattr(explanation, "models", lambda: dict.fromkeys(models(), always))
    explained = explain(board_of("Ke5 Pe4 ke7 w"))
    assert (explained.result, explained.goal.subgoals) == ("draw", ())
    assert explained.lines == (explained.summary,)


def test_the_first_move_that_passes_promotes_as_soon_as_it_was_promised():
    """Without a search, and with no memory of the game."""
    chance, won = random.Random(1), 0
    for board in random_boards(120):
        if not kpk_wins(board) or not board.pawns & board.occupied_co[board.turn]:
            continue
        found = guidance(board, "endgame", "")
        promised = found.assess(found.moves[0]).reason.partition("within ")[2].split()[:1]
        for _ in range(int(*promised) + 1):
            board.push(guidance(chess.Board(board.fen()), "endgame", "").moves[0])
            if not board.pawns:
                break
            board.push(chance.choice(list(board.legal_moves)))
        assert board.queens | board.rooks
        assert not board.is_stalemate()
        assert not any(board.generate_legal_captures())
        won += 1
    assert won > 20
