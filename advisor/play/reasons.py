"""Why the player made a move: the reasons of `advise`, and the few that only a game has."""

from dataclasses import replace

import chess

from tabiya.advisor.advice import Move, Plan, Source
from tabiya.advisor.checks.choice import search_verdict, searched_move, whose
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.swindles import Swindle
from tabiya.advisor.search.guard import Decision
from tabiya.advisor.search.lines import written
from tabiya.common.english import listed, side

NO_TIME = "There was no time to consult the advisor."
NO_TRIAL = "No time was left to weigh the advisor's moves against it."


def no_advisor(error: Exception) -> str:
    return f"The advisor cannot be used ({error})."


def advised(
    consultation: Consultation, plans: tuple[Plan, ...], decision: Decision, margin: int
) -> Move:
    candidates = consultation.candidates
    if candidates and decision.line.moves[0] not in candidates and not decision.overruled:
        return _overruling(consultation, decision, margin)
    move = searched_move(consultation, plans, decision)
    if consultation.board.legal_moves.count() == 1:
        return replace(move, reason="It is the only legal move.")
    return move


def _overruling(consultation: Consultation, decision: Decision, margin: int) -> Move:
    """When the search has only shown that no candidate is good enough, and not which is best."""
    fault = f"each is at least {margin / 100:.2f} worse"
    if mate := decision.line.score.mate:
        fault = f"there is a mate in {mate}" if mate > 0 else "none holds out longer"
    reason = f"The search overrules the moves {whose(consultation)}: {fault}."
    return _move(consultation.board, decision, "search", reason)


def unadvised(board: chess.Board, decision: Decision, excuse: str) -> Move:
    return _move(board, decision, "search", f"{excuse} This is the search's choice.")


def going_on(board: chess.Board, decision: Decision, intention: Intention) -> Move:
    is_last = intention.hops[-1].move == decision.line.moves[0]
    verb = "completes" if is_last else "goes on with"
    reason = f'It {verb} the plan "{intention.name}": {intention.moves(board)}.'
    return _move(board, decision, "cases", f"{reason} {search_verdict(board, decision)}")


def swindling(board: chess.Board, decision: Decision, swindle: Swindle) -> Move:
    after = board.copy(stack=False)
    after.push(swindle.line.moves[0])
    reason = (
        f"The game is lost against best play, and this gives {side(after.turn)} more ways to go "
        f"wrong than {board.san(decision.best.moves[0])}: of {swindle.replies} natural replies, "
        f"the search finds that {listed(map(after.san, swindle.slips))} would give back part of "
        "the lead."
    )
    return _move(board, decision, "search", reason)


def remarks(consultation: Consultation, intention: Intention | None) -> tuple[str, ...]:
    said = []
    if fit := consultation.index.structure:
        said.append(f"Structure: {fit.ours.structure}")
    if intention:
        said.append(f"Plan: {intention.name} ({intention.moves(consultation.board)})")
    for place in consultation.evidence.cases.places[:1]:
        game = place.game
        said.append(f"Precedent: {game.white} - {game.black}, {game.year or 'undated'}")
    return tuple(said)


def _move(board: chess.Board, decision: Decision, source: Source, reason: str) -> Move:
    move, line = decision.line.moves[0], written(board, decision.line)
    return Move(move.uci(), board.san(move), source, reason, True, decision.depth, line)
