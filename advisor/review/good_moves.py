"""The moves that deserve praise: a tactic that was seen through, the one way to punish a mistake,
and a break made at its moment."""

from collections.abc import Collection, Sequence

import chess

from tabiya import engine
from tabiya.advisor.advice import side_named
from tabiya.advisor.diagnosis.assessment import CLEAR, SLIGHT, WINNING
from tabiya.advisor.diagnosis.tactics import TACTIC, tactics_of
from tabiya.advisor.review.first_pass import A_PAWN, Turn, is_break
from tabiya.advisor.review.plans_offered import NOTABLE, lower_case
from tabiya.advisor.review.result import Moment
from tabiya.advisor.review.scores import MISTAKE, thrown_away, worth_of
from tabiya.advisor.search.analyst import Analyst
from tabiya.common.notation import in_san

#: At most so many are told, out of so many that are searched again, each for this share of time.
GOOD_MOVES, CANDIDATES, SHARE = 2, 6, 0.25

#: In plies: the player's moves within so many belong to the same idea.
FOLLOW_UP = 6

#: A longer mate is no tactic that the player can be said to have seen.
LONGEST_MATE = 4

#: A break is better than any other move by this share of a point.
BREAK_GAIN = 0.035


def good_moves_in(
    turns: Sequence[Turn], colours: Collection[chess.Color], analyst: Analyst
) -> list[Moment]:
    """Each is the search's own choice, and clearly better than its second. Tactics come first."""
    sound = [turn for turn in turns if turn.colour in colours and _is_carried_out(turn, turns)]
    tactics = [turn for turn in sound if _tactic(turn, turn.played)]
    answers = [turn for turn in sound if turn not in tactics and _punishes(turn, turns)]
    ideas = sorted(tactics, key=lambda turn: not _is_sacrifice(turn)) + answers
    firsts = [t for t in ideas if not any(_follows(t, earlier) for earlier in tactics)]
    breaks = [turn for turn in sound if _break(turn) and turn not in ideas]
    found: list[Moment] = []
    for turn in [*firsts, *breaks][:CANDIDATES]:
        if len(found) < GOOD_MOVES and (moment := _confirmed(turn, turns, analyst)):
            found.append(moment)
    return sorted(found, key=lambda moment: moment.plies)


def _confirmed(turn: Turn, turns: Sequence[Turn], analyst: Analyst) -> Moment | None:
    best, *others = analyst.lines(turn.board, SHARE, count=2)
    if not others or best.moves[0] != turn.move or best.score.centipawns < -SLIGHT:
        return None
    gain = thrown_away(best.score, others[0].score)
    is_only_mate = bool(best.score.mate) and not others[0].score.mate
    if (does := _tactic(turn, best)) and (gain >= MISTAKE or is_only_mate):
        text = f"Well seen. It {does}."
    elif _punishes(turn, turns) and gain >= MISTAKE and best.score.centipawns >= CLEAR:
        text = f"Well seen. No other move punishes {turns[turn.ply - 1].label} as well."
    elif not does and (name := _break(turn)) and gain >= BREAK_GAIN:
        text = f"The right moment for the {name}: no other move is as strong."
    else:
        return None
    return Moment(
        kind="good move",
        side=side_named(turn.colour),
        plies=(turn.ply,),
        moves=turn.label,
        glyph="!",
        fen=turn.board.fen(),
        before=worth_of(best.score, turn.colour),
        after=worth_of(best.score, turn.colour),
        text=text,
        better=in_san(turn.board, best.moves[:1]),
    )


def _is_carried_out(turn: Turn, turns: Sequence[Turn]) -> bool:
    """A player who goes wrong straight afterwards had not seen the point."""
    later = turns[turn.ply + 2 : turn.ply + FOLLOW_UP : 2]
    mate = turn.played.score.mate
    return (
        turn.move == turn.best.moves[0]
        and not turn.is_main_line
        and not turn.board.is_check()
        and not _takes_back(turn, turns)
        and all(each.loss < MISTAKE for each in later[:1])
        and all(not mate or 0 <= (each.played.score.mate or 0) < mate for each in later[:1])
        and all(not mate or each.played.score.mate is not None for each in later)
    )


def _takes_back(turn: Turn, turns: Sequence[Turn]) -> bool:
    last = turns[turn.ply - 1] if turn.ply else None
    return bool(last and last.board.is_capture(last.move) and last.hop.target == turn.hop.target)


def _follows(turn: Turn, earlier: Turn) -> bool:
    return turn.colour == earlier.colour and 0 < turn.ply - earlier.ply <= FOLLOW_UP


def _is_sacrifice(turn: Turn) -> bool:
    return engine.exchange_gain(turn.board, turn.move) <= -A_PAWN


def _tactic(turn: Turn, line: engine.Line) -> str | None:
    """What the move does, to follow "It". To take what is simply on offer is no tactic."""
    if turn.after.is_checkmate() or (line.score.mate or 0) > LONGEST_MATE:
        return None
    if not line.score.mate and engine.exchange_gain(turn.board, turn.move) >= 2 * A_PAWN:
        return None
    plain = ("wins_material", "hanging_piece", "promotion") if _is_obvious(turn) else ()
    merits = [each for each in tactics_of(turn.board, line) if each.weight >= TACTIC][:1]
    return next((each.does for each in merits if each.kind not in plain), None)


def _punishes(turn: Turn, turns: Sequence[Turn]) -> bool:
    """Whether it answers a mistake, and takes finding."""
    is_answer = turn.ply > 0 and turns[turn.ply - 1].loss >= MISTAKE
    is_quiet = not turn.board.is_capture(turn.move) or _is_sacrifice(turn)
    return is_answer and is_quiet and not _is_obvious(turn) and turn.played.score.mate is None


def _is_obvious(turn: Turn) -> bool:
    """It takes what is on offer, or promotes."""
    return bool(turn.move.promotion) or engine.exchange_gain(turn.board, turn.move) >= A_PAWN


def _break(turn: Turn) -> str | None:
    """Its name, in a game that is still open."""
    kind = turn.kind if is_break(turn.board, turn.move) else None
    is_open = abs(turn.best.score.centipawns) < WINNING
    return lower_case(kind.name) if kind and kind.interest >= NOTABLE and is_open else None
