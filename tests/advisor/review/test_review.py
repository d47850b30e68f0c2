"""The judgement of a review. Each game was worked out on the board to show one thing."""

import json
from collections import Counter
from dataclasses import asdict, replace
from functools import cache

import chess
import pytest
from support import MINORITY_ATTACK, pgn_of, played, random_game

import tabiya
from tabiya.advisor.features.concessions import concessions
from tabiya.advisor.features.gains import before_the_exchange, gain_of
from tabiya.advisor.review.first_pass import positions_of
from tabiya.advisor.review.habits import Opportunity, is_habit
from tabiya.advisor.review.player_games import PlayerGame, by_structure, spellings_meant
from tabiya.advisor.review.player_report import profile_of
from tabiya.advisor.review.reviewer import WORK, Reviewer
from tabiya.advisor.review.stretches import Stretch, stretches_of
from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.read import read_pgn_text
from tabiya.common.errors import InputError
from tabiya.common.notation import read_moves
from tabiya.common.progress import Progress

TIME = 0.2

KINGS_INDIAN = "d4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O Be2 e5 O-O Nc6 d5 Ne7 Ne1 Nd7 Be3"
#: Black shuffles, and never plays f5.
SHUFFLING = f"{KINGS_INDIAN} a6 f3 Rb8 Nd3 Re8 b4 Nf8 c5 Bd7 a4 h6 Rc1 Kh7 Qb3 Ng8 b5"
ELEPHANT_TRAP = "d4 d5 c4 e6 Nc3 Nf6 Bg5 Nbd7 cxd5 exd5 Nxd5 Nxd5 Bxd8 Bb4+ Qd2 Bxd2+ Kxd2 Kxd8"


@pytest.fixture(scope="module")
def reviewer(advisor):
    return Reviewer(advisor, Settings(TIME))


@pytest.fixture(scope="module")
def review(reviewer):
    @cache
    def of(moves, fen=chess.STARTING_FEN, **tags):
        return reviewer.study(game_of(moves, fen, **tags)).review

    return of


def game_of(moves, fen=chess.STARTING_FEN, **tags):
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    return read_pgn_text(pgn_of(board, **tags), "")[0]


def test_a_minority_attack_is_seen_in_its_structure_with_a_model_game(review):
    told = review(MINORITY_ATTACK)
    chapter = told.chapters[1]
    assert (chapter.title, chapter.text) == ("Carlsbad", "It arises with 6...c6.")
    assert chapter.plans.white[0].name == "Minority attack"
    assert "b5" in chapter.white_model.moves or "b4" in chapter.white_model.moves
    (attack,) = (each for each in chapter.followed if each.name == "Minority attack")
    assert attack.side == "white"
    assert "12.b4" in attack.moves
    assert attack.support > 0.2
    assert not any(m.kind == "drifting" and m.side == "white" for m in told.moments)


def test_chapters_cover_the_game_and_change_with_the_pawns():
    queens_gambit = "d4 d5 c4 e6 Nc3 Nf6 Nf3 Be7 Bg5 O-O e3 Nbd7 cxd5 exd5 Bd3 c6 Qc2 Re8 O-O Nf8"
    moves = f"{queens_gambit} Rae1 Be6 a3 Rc8 Bf4 Ng6 Bg3 c5 dxc5 Bxc5 Rd1 Qe7 h3 a6 Rd2 h6 Rfd1"
    boards = positions_of(played(moves))
    opening, carlsbad, isolani = stretches_of(boards, ())
    assert (opening.start, opening.end, isolani.end) == (0, carlsbad.start, len(boards) - 1)
    assert carlsbad.name == ("Carlsbad", True)
    assert "solani" in isolani.name[0]
    assert carlsbad.end == isolani.start == moves.split().index("Bxc5") + 1


def test_a_trap_is_a_tactical_mistake_with_its_refutation(review):
    (moment,) = review(ELEPHANT_TRAP, Result="0-1").moments
    assert (moment.kind, moment.moves) == ("tactical mistake", "6.Nxd5")
    assert moment.refutation[:3] == ("Nxd5", "Bxd8", "Bb4+")
    assert "gives up" in moment.text
    assert "turned on 6.Nxd5" in review(ELEPHANT_TRAP, Result="0-1").summary


def test_a_fork_is_named(review):
    (moment,) = review("Rd8 Nc6+ Kc8 Nxd8 Kxd8", "1k5r/5pp1/7p/8/3N4/6PP/5PK1/8 b - - 0 40").moments
    assert (moment.moves, moment.theme, moment.squares) == ("40...Rd8", "fork", ("b8", "d8"))


def test_a_mate_that_is_allowed_and_then_missed_is_one_lesson(review):
    (moment,) = (m for m in review("e4 e5 Bc4 Nc6 Qh5 Nf6 Qf3 Bc5 Ne2 d6").moments if m.theme)
    assert (moment.moves, moment.refutation) == ("3...Nf6", ("Qxf7#",))
    assert "White let the chance go with 4.Qf3" in moment.text


def test_stalemate_is_blamed_on_the_side_that_could_have_mated(review):
    told = review("Qb6", "k7/2K5/8/8/8/8/8/1Q6 w - - 0 60", Result="1/2-1/2")
    assert "stalemate" in told.moments[0].text
    assert told.moments[0].better[0].endswith("#")
    assert told.scores[-1].centipawns == 0


def test_shuffling_is_drifting_and_the_plan_is_named(review):
    told = review(SHUFFLING)
    (moment,) = (each for each in told.moments if each.kind == "drifting")
    assert moment.side == "black"
    assert len(moment.plies) >= 2
    assert not moment.refutation
    assert "f7f5" in moment.plan.route
    assert "f5" in moment.model.moves or moment.model.game.reversed
    assert any("c5" in each.moves for each in told.chapters[1].followed)


def test_a_break_that_was_passed_over_is_told(review):
    told = review(f"{KINGS_INDIAN} Nf6 f3 c5 a3 Bd7 b4 b6 Nd3")
    (moment,) = (each for each in told.moments if each.kind == "missed break")
    assert (moment.side, moment.better[0]) == ("black", "f5")
    assert "Black never played it" in moment.text
    assert moment.model


def test_a_plan_that_was_only_prepared_is_not_credited(review):
    chapter = review(f"{KINGS_INDIAN} f5 f3 f4 Bf2 g5 b4 Nf6 Kh1 Ng6").chapters[1]
    assert [(p.moves, p.finished) for p in chapter.followed if p.side == "white"] == [
        ("13.b4", False)
    ]
    assert any("10...f5" in p.moves and p.finished for p in chapter.followed)


def test_a_review_agrees_with_advise(review, advisor):
    moves = SHUFFLING.split()
    told = review(SHUFFLING)
    chapter = told.chapters[1]
    advice = advisor.advise(played(" ".join(moves[: chapter.ply])), time=TIME)
    assert chapter.structure == advice.structure
    assert set(chapter.plans.black) <= set(advice.plans.black + advice.warnings.black)
    (moment,) = review(ELEPHANT_TRAP, Result="0-1").moments
    advice = advisor.advise(played(" ".join(ELEPHANT_TRAP.split()[:10])), time=TIME, idea="Nxd5")
    assert moment.better[0] == advice.move.san
    assert advice.trial.verdict.status != "playable"


def test_a_win_on_time_is_not_put_down_to_the_play(review):
    summary = review(ELEPHANT_TRAP, Result="1-0", Termination="Time forfeit").summary
    assert "White won on time at move 9, although Black was" in summary


def test_a_game_is_no_model_for_itself(add, case_base, tmp_path):
    add(pgn_of(played(MINORITY_ATTACK), White="Self", Result="1-0"))
    with tabiya.Advisor(tmp_path / "own.sqlite") as advisor:
        study = Reviewer(advisor, Settings(0.02)).study(game_of(MINORITY_ATTACK))
    assert "Self" not in json.dumps(asdict(study.review))


@pytest.mark.parametrize("seed", range(2))
def test_any_game_gets_legal_lines_and_full_progress(advisor, seed):
    board, done = random_game(seed, 70), []
    game = read_pgn_text(pgn_of(board), "")[0]
    told = Reviewer(advisor, Settings(0.01)).study(game, advance=done.append).review
    assert sum(done) == WORK
    assert len(told.scores) == len(board.move_stack) + 1
    assert 0 < len(told.moments) <= 8
    for moment in told.moments:
        ply = moment.plies[0]
        assert read_moves(game.board(ply), moment.better)[0] != board.move_stack[ply]
        assert len(read_moves(game.board(ply + 1), moment.refutation)) == len(moment.refutation)


@pytest.mark.parametrize(
    ("before", "line", "pawns", "words"),
    [
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "dxc6 O-O Bg4", 0, ""),
        ("e4 e5 Nf3 Nc6", "Nxe5 Nxe5 d4 Ng6", -2, "a piece for a pawn"),
        ("d4 d5 c4 e6 Nc3 Nf6 Bg5 Nbd7 cxd5 exd5", " ".join(ELEPHANT_TRAP.split()[10:]), -2, None),
    ],
)
def test_material_is_counted_once_the_exchanges_are_over(before, line, pawns, words):
    board = played(before)
    moves = read_moves(board, line.split())
    count = gain_of(board, moves, before_the_exchange(board, moves[:1]))
    assert count.pawns == pawns
    assert words is None or str(count) == words


def test_a_concession_is_what_the_better_line_does_not_make():
    board = played("e4 e5 Nf3 Nc6 Bb5 a6")
    takes, retreats = (read_moves(board, line.split()) for line in ("Bxc6 dxc6", "Ba4 Nf6"))
    assert concessions(board, takes, retreats) == "gives Black the bishop pair"
    assert concessions(board, takes, takes) == ""


def player_games(moves, results, colour=chess.BLACK):
    stretches = stretches_of(positions_of(played(moves)), ())
    return [
        PlayerGame(number, game_of(moves, Result=result), colour, stretches)
        for number, result in enumerate(results, 1)
    ]


def test_a_player_who_never_breaks_is_told_so(reviewer):
    games = player_games(f"{SHUFFLING} axb5 axb5 Ne7 c6", ["1-0"] * 9 + ["0-1"])
    profile, studies = profile_of("Bob", games, reviewer, 2, Progress())
    assert (profile.reviewed, profile.surveyed, len(studies)) == (2, 8, 2)
    (structure,) = profile.structures
    assert (structure.name, structure.camp) == ("King's Indian chain", "black")
    assert (structure.record.wins, structure.record.losses, structure.record.points) == (1, 9, 0.1)
    habit = profile.habits[0]
    assert (habit.offered, habit.played) == (8, 0)
    assert "f7f5" in habit.example.plan.route
    assert habit.plan in [each.topic for each in profile.study]


def test_with_few_games_nothing_is_concluded(reviewer):
    profile, _ = profile_of(
        "Bob", player_games(ELEPHANT_TRAP, ["0-1"] * 3), reviewer, 1, Progress()
    )
    assert "too few" in profile.summary
    assert not (profile.enough_games or profile.habits or profile.study)


def test_a_score_gets_a_verdict_only_if_it_is_no_chance():
    def verdict(losses):
        rest = player_games("e4", ["1-0", "0-1"] * 20)
        inside = player_games("e4", ["1-0"] * losses + ["0-1"] * (12 - losses))
        stretches = [Stretch("middlegame", 0, 1, ("Carlsbad", True))]
        games = rest + [replace(each, stretches=stretches) for each in inside]
        return by_structure(games, ())[0].verdict

    assert [verdict(losses) for losses in (12, 8, 0)] == ["worse", None, "better"]


def test_a_plan_is_a_habit_only_if_masters_play_it_far_more_often(review):
    plan = replace(review(SHUFFLING).chapters[1].plans.black[0], support=0.3)

    def habit(offered, taken):
        return is_habit([Opportunity(None, 0, plan, False, n < taken) for n in range(offered)])

    assert habit(20, 1)
    assert not habit(20, 5)
    assert not habit(3, 0)


def test_a_name_finds_one_player_in_every_spelling():
    names = Counter({"Tal, Mikhail": 5, "Tal, M": 2, "Polgar, Judit": 1, "Polgar, Susan": 1})
    assert spellings_meant("tal", names) == ["Tal, Mikhail", "Tal, M"]
    assert spellings_meant("Judit Polgár", names) == ["Polgar, Judit"]
    assert spellings_meant("anna", Counter(["Anna", "anna-2"])) == ["Anna"]
    with pytest.raises(InputError, match="fits several players"):
        spellings_meant("Polgar", names)
    with pytest.raises(InputError, match=r"no game is by .*Tal, Mikhail"):
        spellings_meant("Fischer", names)


def test_a_mate_too_deep_for_the_search_is_known_from_the_game(review):
    told = review(
        "d4 e6 Nf3 f5 Nc3 Nf6 Bg5 Be7 Bxf6 Bxf6 e4 fxe4 Nxe4 b6 Ne5 O-O Bd3 Bb7 Qh5 Qe7 "
        "Qxh7+ Kxh7 Nxf6+ Kh6 Neg4+ Kg5 h4+ Kf4 g3+ Kf3 Be2+ Kg2 Rh2+ Kg1 Kd2#"
    )
    (moment,) = (each for each in told.moments if each.moves == "10...Qe7")
    assert (moment.glyph, moment.refutation[0]) == ("??", "Qxh7+") and moment.after.mate


def test_letting_a_repetition_be_claimed_is_called_that(review):
    told = review("e4 e5 Nf3 Qh4 Nxh4 Nf6 Nf3 Ng8 Nh4 Nf6 Nf3 Ng8 Nh4 Nf6 Nf3 Ng8 Nc3")
    assert any("threefold repetition" in each.text for each in told.moments)
    assert all(each.kind != "positional error" for each in told.moments)
