import re
from itertools import islice

import chess
import pytest
from support import CARLSBAD, MINORITY_ATTACK, pgn_of, played, run

import tabiya
from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.pgn.write import game_to_pgn

BEFORE_B4 = played(" ".join(MINORITY_ATTACK.split()[:22]))
#: The same start, with central play in place of the minority attack.
CENTRAL_PLAY = " ".join(MINORITY_ATTACK.split()[:22]) + " Rfe1 a6 Ne5 Ng4 Bxe7 Qxe7 Nxg4 Bxg4"


@pytest.fixture(scope="module")
def answers(advisor, master_moves):
    boards = [board for board, _ in master_moves[::47]]
    return [(board, advisor.advise(board, engine=False)) for board in boards]


def each_plan(answers):
    for board, advice in answers:
        for colour in chess.COLORS:
            for plan in advice.plans.of(colour):
                yield board, advice, colour, plan


def test_a_plan_can_be_played_out_with_the_men_that_are_there(answers):
    count = 0
    for board, _, colour, plan in each_plan(answers):
        walker = board.copy()
        for uci, step in zip(plan.route, plan.steps, strict=True):
            walker.turn, move = colour, chess.Move.from_uci(uci)
            assert walker.is_pseudo_legal(move), (board.fen(), plan.moves)
            assert chess.piece_name(walker.piece_type_at(move.from_square)) == step.piece
            if walker.is_capture(move):  # An exchange, and no recapture or win of a pawn.
                assert step.piece != "pawn" and walker.piece_type_at(move.to_square) != chess.PAWN
                assert board.is_attacked_by(not colour, move.to_square)
            walker.push(move)
        count += 1
    assert count > 100


def test_a_sides_plans_differ(answers):
    for _, advice in answers:
        for plans in (advice.plans.white, advice.plans.black):
            assert len({plan.main_step for plan in plans}) == len(plans)
            assert len({frozenset(plan.steps) for plan in plans}) == len(plans)


def test_a_model_game_had_the_moves_that_it_is_cited_for(answers):
    for _, advice, colour, plan in each_plan(answers):
        games = {precedent.id: precedent for precedent in advice.precedents}
        for model in plan.models:
            game, cited, made = games[model.id], model.moves.split(), []
            board = chess.Board(game.fen)
            for san in game.continuation:
                move = board.parse_san(san)
                if f"{board.fullmove_number}{'.' if board.turn else '...'}{san}" in cited:
                    assert board.turn == (colour != game.reversed)
                    square = chess.square_name(move.to_square ^ 56 * game.reversed)
                    made.append((chess.piece_name(board.piece_type_at(move.from_square)), square))
                board.push(move)
            assert len(made) == len(cited) and (plan.main_step.piece, plan.main_step.to) in made


def test_what_is_said_to_be_here_is_here(answers):
    differences = 0
    for board, _, _, plan in each_plan(answers):

        def has(colour, piece, square, board=board):
            man = chess.Piece(chess.PIECE_NAMES.index(piece), colour == "White")
            return board.piece_at(chess.parse_square(square)) == man

        for feature in plan.shared:
            men = re.findall(r"(\w+) on ([a-h][1-8])", feature)
            assert all(has(feature[:5], *each) for each in men), (board.fen(), feature)
        pattern = r"(White|Black) had (no|a|the) (\w+) on (..); here (.*)\."
        if match := re.search(pattern, plan.difference or ""):
            colour, article, piece, square, here = match.groups()
            assert has(colour, piece, square) == (article == "no")
            assert not here.startswith("it is on") or has(colour, piece, here[-2:])
            differences += 1
    assert differences > 40


def test_a_score_allows_for_the_ratings(add, case_base):
    """With b4 White scores 75% as a 200-point favourite, and without it 50% between equals."""

    def game(moves, number, result, white_elo):
        board = played(moves)
        for turn in range(12):  # Each game goes its own way, or they would be copies of one.
            quiet = [
                m for m in board.legal_moves if not board.is_capture(m) and m.to_square % 8 > 1
            ]
            board.push(quiet[(7 * number + turn * number) % len(quiet)])
        tags = {"White": f"W{'abcdefgh'[number] * 5}", "Black": f"B{'abcdefgh'[number] * 5}"}
        return pgn_of(board, Result=result, WhiteElo=white_elo, BlackElo="2200", **tags)

    attack = " ".join(MINORITY_ATTACK.split()[:26])
    games = [game(attack, n, r, "2400") for n, r in enumerate(["1-0", "1-0", "1-0", "0-1"])]
    games += [game(CENTRAL_PLAY, n, r, "2200") for n, r in enumerate(["1-0", "0-1"] * 2, 4)]
    add("".join(games))
    plan = tabiya.advise(BEFORE_B4, engine=False, db=case_base.path).plans.white[0]
    score = plan.score
    assert (plan.name, plan.games, plan.support) == ("Minority attack", 4, 0.5)
    assert (score.games, score.rated, score.points, score.others) == (4, 4, 0.75, 0.5)
    # With White's 35 points, 79.5% was to be expected of the one and 55% of the other.
    assert score.edge == pytest.approx((0.75 - 0.795) - (0.5 - 0.55), abs=0.002)
    assert score.interval[0] < -0.5 and score.interval[1] > 0.5


def test_a_position_unlike_any_master_game_has_no_good_precedent(advisor):
    usual = advisor.advise(CARLSBAD, engine=False)
    for fen in (
        CARLSBAD.replace("r2qrnk1", "r3rnk1"),
        "1nb3nr/2q1k3/r2b4/pPpPpPpP/PpPpPpPp/R3B2N/3K1Q2/1N3B1R w - - 0 30",
    ):
        odd = advisor.advise(fen, engine=False)
        assert odd.precedents and not odd.has_precedent and odd.confidence < usual.confidence
    assert usual.has_precedent


def test_the_papers_metric_has_only_its_four_factors(advisor):
    learned, paper = (
        advisor.advise(CARLSBAD, engine=False, metric=m) for m in ("learned", "paper")
    )
    assert learned.index["weights"]["placement"] > 0 < learned.index["weights"]["areas"]
    assert paper.index["weights"]["placement"] == paper.index["weights"]["areas"] == 0
    assert paper.index["weights"]["pawns"] == 10 and paper.plans.white[0].name == "Minority attack"


def test_an_area_is_a_connected_region_that_a_side_dominates(advisor):
    areas = advisor.advise("7k/8/8/8/8/8/8/R3K3 b - - 0 1", engine=False).index["areas"]
    assert areas["black"] == [("g7", "g8", "h7")]
    assert (
        areas["white"]
        == [
            ("a2", "a3", "a4", "a5", "a6", "a7", "a8"),
            ("b1", "c1", "d1", "d2", "e1", "e2", "f1", "f2"),
        ][::-1]
    )


def test_an_annotators_comment_comes_with_its_precedent(add, case_base):
    add(pgn_of(played(MINORITY_ATTACK)).replace("Ng6", "Ng6 { Now the pawns march. }"))
    advice = tabiya.advise(BEFORE_B4, engine=False, db=case_base.path)
    assert advice.precedents[0].comment == "Now the pawns march."
    assert "Now the pawns march." in run("advise", BEFORE_B4.fen(), "--db", case_base.path).stdout


def test_advice_can_be_limited_to_a_collection_a_player_or_a_rating(add, case_base):
    add(pgn_of(played(MINORITY_ATTACK), White="Smyslov, V", WhiteElo="2600", BlackElo="2600"))
    add(pgn_of(played(CENTRAL_PLAY), White="Pupil, A"), collection="club")

    def players(**limit):
        advice = tabiya.advise(CARLSBAD, engine=False, db=case_base.path, **limit)
        return {precedent.white[:5] for precedent in advice.precedents}

    assert players() == {"Smysl", "Pupil"}
    assert players(collection="club") == players(player="pupil") == {"Pupil"}
    assert players(min_rating=2500) == {"Smysl"} and not players(min_rating=2700)
    with pytest.raises(tabiya.InputError, match="nonesuch"):
        players(collection="nonesuch")


def test_a_curated_case_outranks_the_game_it_is_from_and_constrains_the_root(add, case_base):
    add(pgn_of(played(MINORITY_ATTACK)))
    plan = "Kingside play: h4-h5 -- chase the knight"
    arguments = "1:22", "--title", "Harry", "--note", "Go.", "--white", plan, "--db", case_base.path
    run("cases", "add", *arguments, check=True)
    for board, square, move in ((BEFORE_B4, "h4", "h2h4"), (BEFORE_B4.mirror(), "h5", "h7h5")):
        advice = tabiya.advise(board, time=0.1, db=case_base.path)
        case, first = advice.precedents[0], advice.plans.of(board.turn)[0]
        assert (case.curated, case.title, case.comment) == (True, "Harry", "Go.")
        assert (first.name, first.steps[0].to, first.curated) == ("Kingside play", square, True)
        assert first.verdict and advice.candidates[0].uci == move


def test_one_game_with_this_very_position_is_no_consensus(add, case_base, starter_db):
    with CaseBase(starter_db) as starter:
        add("".join(map(game_to_pgn, islice(starter.games(), 0, 30_000, 300))))
    add(pgn_of(played(MINORITY_ATTACK)))
    advice = tabiya.advise(BEFORE_B4, engine=False, db=case_base.path)
    assert advice.precedents[0].similarity == 1
    assert all(plan.support <= plan.games / 10 for plan in advice.plans.white + advice.plans.black)


def test_an_aim_that_the_pawns_have_overtaken_is_dropped(advisor):
    def aims(fen):
        return " ".join(advisor.advise(fen, engine=False).structure.black.objectives)

    benoni = "r1bqr1k1/p1n2pbp/1p1p1np1/2pP4/P3P3/2N2P2/1P1NB1PP/R1BQ1RK1 w - - 0 13"
    assert "b5" in aims(benoni) and "b5" not in aims(
        benoni.replace("1p1p1np1/2pP4", "3p1np1/1ppP4")
    )
