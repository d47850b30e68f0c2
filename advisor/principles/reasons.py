"""Puts what the principles and the tables say of a move into words."""

from collections.abc import Sequence

import chess

from tabiya.advisor.advice import Remark
from tabiya.advisor.endings.theory import Theory
from tabiya.advisor.principles.certainty import Certainty, Value
from tabiya.advisor.principles.move_facts import MoveFacts
from tabiya.advisor.principles.move_filter import Weighted
from tabiya.common.english import listed

_Quoted = tuple[Remark, ...]

#: A sentence quotes no more than so many principles followed, and so many broken.
MOST_FOLLOWED, MOST_BROKEN = 3, 2


def remarks(look: MoveFacts, shown: Sequence[Weighted]) -> tuple[_Quoted, _Quoted]:
    """The principles followed, and those broken."""
    follows = _remarks(look, [entry for entry in shown if entry.weight > 0])
    return follows, _remarks(look, [entry for entry in shown if entry.weight < 0])


def _remarks(look: MoveFacts, shown: Sequence[Weighted]) -> _Quoted:
    by_name: dict[str, list[Weighted]] = {}
    for entry in shown:
        by_name.setdefault(entry.principle.name, []).append(entry)
    groups = sorted(by_name.values(), key=lambda group: -abs(sum(each.weight for each in group)))
    return tuple(
        Remark(first.principle.name, first.principle.maxim, *first.sign.fact(look))
        for first, *_ in groups
    )


def by_principles(follows: _Quoted, breaks: _Quoted) -> str:
    """For example: It castles (king safety), but blocks the pawn on d2 (centre)."""
    good, bad = _clauses(follows, MOST_FOLLOWED), _clauses(breaks, MOST_BROKEN)
    if good and bad:
        return f"It {good}, but {bad}."
    if bad:
        return f"Against the principles, it {bad}."
    return f"It {good}." if good else ""


def _clauses(quoted: _Quoted, most: int) -> str:
    """Of two remarks about the same men, one is enough."""
    clauses: dict[object, str] = {}
    for remark in quoted:
        subject = remark.squares or remark.fact
        clauses.setdefault(subject, f"{remark.fact} ({remark.principle})")
    return listed(list(clauses.values())[:most])


def by_theory(move: chess.Move, theory: Theory) -> str:
    """What the rules of the theoretical endings make certain about the move, if anything."""
    outcome = theory.outcomes.get(move)
    if theory.throws_away(move):
        if outcome == "draw":
            return "It gives away the win."
        if not theory.result:
            return "It leads to a lost ending."
        return f"It loses a {'won' if theory.result == 'win' else 'drawn'} position."
    if move in theory.keeping:
        return "It keeps the win." if outcome == "win" else "It holds the draw."
    return ""


def by_table(board: chess.Board, move: chess.Move, known: Certainty) -> str:
    """What is certain about the move, if anything is."""
    outcome, value = known.outcomes.get(move), known.value
    if outcome is None:
        ceiling = known.ceilings[move]
        if ceiling < max(known.ceilings.values()):
            return f"It allows a capture that {'wins' if ceiling == Value.LOSS else 'draws'}."
        if not known.table:
            return ""
        sure = board.san(known.best_moves()[0])
        return f"No table covers it, whereas {sure} leads to {_NOUNS[known.floor]} for certain."
    if not outcome.table:
        thrown = value is not None and outcome.value < value
        return f"It {_thrown_away(outcome.value, known.floor)}." if thrown else ""
    if value is None:
        return f"By {outcome.table}, it leads to {_NOUNS[outcome.value]}."
    if outcome.value < value:
        return f"By {outcome.table}, it {_thrown_away(outcome.value, value)}."
    return f"By {outcome.table}, {_kept(board, move, known, value)}."


_NOUNS = {
    Value.WIN: "a win",
    Value.SPOILT_WIN: "a draw by the fifty-move rule",
    Value.DRAW: "a draw",
    Value.SAVED_LOSS: "a draw by the fifty-move rule",
    Value.LOSS: "a loss",
}


def _thrown_away(left: Value, value: Value) -> str:
    if left == Value.LOSS:
        return f"loses a {'won' if value == Value.WIN else 'drawn'} position"
    return "gives away the win" if value == Value.WIN else f"leads to {_NOUNS[left]}"


def _kept(board: chess.Board, move: chess.Move, known: Certainty, value: Value) -> str:
    # Four promotions on one square are one move to a player.
    rivals = {(each.from_square, each.to_square) for each in known.securing}
    only = len(rivals) == 1 < board.legal_moves.count() and len(known.outcomes) == len(
        known.ceilings
    )
    if value == Value.WIN:
        wins = "wins" if move in known.best_moves() else "keeps the win"
        moves = known.outcomes[move].promotes_in
        when = f": the pawn promotes within {moves} more move{'s' * (moves > 1)}" if moves else ""
        return f"it {'is the only move that wins' if only else wins}{when}"
    if value == Value.DRAW:
        if len(known.securing) == len(known.ceilings):
            return "the position is drawn whatever is played now"
        return "it is the only move that draws" if only else "it holds the draw"
    if value == Value.SPOILT_WIN:
        return "it would win but for the fifty-move rule"
    if value == Value.SAVED_LOSS:
        return "it draws, but only by the fifty-move rule"
    return "every move loses against best play"
