"""Why the player made a move: the reasons of `advise`, and the few that only a game has."""

from dataclasses import replace

import chess

from tabiya.advisor.advice import Move, Plan, Source
from tabiya.advisor.consultation import Consultation
from tabiya.advisor.diagnosis.purposes import Purposes, as_purposes
from tabiya.advisor.planning.drafts import service
from tabiya.advisor.play.intentions import Intention
from tabiya.advisor.play.swindles import Swindle
from tabiya.advisor.search.analyst import Analyst
from tabiya.advisor.search.guard import Decision
from tabiya.advisor.search.lines import written
from tabiya.advisor.tell.move import TELLING, searched_move, told
from tabiya.common.english import listed, side
from tabiya.engine import Line

NO_TIME = "There was no time to consult the advisor."
NO_TRIAL = "No time was left to weigh the advisor's moves against it."


def no_advisor(error: Exception) -> str:
    return f"The advisor cannot be used ({error})."


def advised(
    consultation: Consultation, plans: tuple[Plan, ...], decision: Decision, margin: int
) -> Move:
    candidates = consultation.candidates
    if candidates and decision.line.moves[0] not in candidates:
        return _overruling(consultation, decision, margin)
    move = searched_move(consultation, plans, decision)
    if consultation.board.legal_moves.count() == 1:
        return replace(move, reason="It is the only legal move.")
    return move


def _overruling(consultation: Consultation, decision: Decision, margin: int) -> Move:
    fault = f"each is at least {margin / 100:.2f} worse"
    if mate := decision.line.score.mate:
        fault = f"there is a mate in {mate}" if mate > 0 else "none holds out longer"
    whose = "by the principles" if consultation.guidance else "from the precedents"
    move = _move(
        consultation.board, decision, "search", f"The search overrules the moves {whose}: {fault}."
    )
    refuted = written(consultation.board, decision.overruled) if decision.overruled else None
    return replace(move, overruled=refuted)


def explained(analyst: Analyst, board: chess.Board, move: Move, line: Line) -> Move:
    """With its purposes before its reason. Finding them takes searches, so this is left until the
    move has been chosen. Principles and tables explain a quiet move by themselves."""
    merits = Purposes(analyst, board, line.score.centipawns).of(line)
    is_telling = bool(merits) and merits[0].weight >= TELLING
    reason = f"{told(merits)} {move.reason}".strip() or "It is a waiting move."
    if move.source in ("bitbase", "principles"):
        reason = told(merits) if is_telling and move.source == "principles" else move.reason
    return replace(move, reason=reason, purposes=as_purposes(merits))


def unadvised(board: chess.Board, decision: Decision, excuse: str) -> Move:
    return _move(board, decision, "search", f"{excuse} This is the search's choice.")


def going_on(board: chess.Board, decision: Decision, intention: Intention) -> Move:
    is_last = service(intention.route, decision.line.moves[0]) == "carries out"
    verb = "completes" if is_last else "goes on with"
    reason = f'It {verb} the plan "{intention.name}": {intention.moves(board)}.'
    return _move(board, decision, "cases", reason)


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
    for place in () if consultation.guidance else consultation.evidence.cases.places[:1]:
        game = place.game
        said.append(f"Precedent: {game.white} - {game.black}, {game.year or 'undated'}")
    return tuple(said)


def _move(board: chess.Board, decision: Decision, source: Source, reason: str) -> Move:
    move, line = decision.line.moves[0], written(board, decision.line)
    return Move(move.uci(), board.san(move), source, reason, True, decision.depth, line)
