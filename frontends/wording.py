"""Games, lines and scores as a player writes them."""

from collections.abc import Sequence

import chess

from tabiya.advisor.advice import (
    Advice,
    Line,
    Plan,
    PlayedMove,
    Precedent,
    Prospect,
    Score,
    Structure,
    Verdict,
)
from tabiya.common.english import counted, listed, side
from tabiya.common.notation import read_moves
from tabiya.frontends.console.streams import printable

_LONGEST_NAME = 24
#: A move with a smaller share of the games is left out. Fewer games than these get no percentage.
_RARE, _FEW_GAMES = 0.03, 10
#: An opening that has a structure is said to lead to another only in this share of its games.
_LIKELY = 0.4


def score(board: chess.Board, line: Line) -> str:
    """From White's side, as is the custom."""
    sign = 1 if board.turn == chess.WHITE else -1
    if line.mate is not None:
        return f"{'White' if sign * line.mate > 0 else 'Black'} mates in {abs(line.mate)}"
    return f"{sign * line.centipawns / 100:+.2f}"


def game_title(precedent: Precedent) -> str:
    """Surnames only: they fit, and the starter games have some wrong first names."""
    if precedent.title:
        return printable(precedent.title)
    white, black = (
        printable(name.partition(",")[0][:_LONGEST_NAME])
        for name in (precedent.white, precedent.black)
    )
    facts = (f"{white} - {black}", precedent.year, precedent.result.replace("1/2-1/2", "draw"))
    return ", ".join(str(fact) for fact in facts if fact not in (None, "*"))


def case_title(precedent: Precedent) -> str:
    """With where it is and how near."""
    where = "curated" if precedent.curated else f"move {precedent.fen.rpartition(' ')[2]}"
    turned = ", reversed" if precedent.reversed else ""
    return f"{game_title(precedent)} ({where}, {int(100 * precedent.similarity)}% alike{turned})"


def plan_title(plan: Plan) -> str:
    return printable(f"{plan.name}: {plan.moves}")


def plan_text(advice: Advice, plan: Plan) -> str:
    """What it is, why it fits, and what has to come first."""
    whose = " (the coach's plan)" * plan.curated
    return " ".join(
        filter(None, (f"{plan_title(plan)}{whose}.", printable(plan.reason), timing(advice, plan)))
    )


def _follows_the_move(advice: Advice, plan: Plan) -> bool:
    """Whether all that it waits for is the recommended move."""
    return bool(advice.move and plan.verdict and plan.verdict.preparation == (advice.move.san,))


def timing(advice: Advice, plan: Plan) -> str:
    """What a plan waits for, other than its own first move or the forced ones."""
    board, verdict = chess.Board(advice.fen), plan.verdict
    if not verdict or verdict.status == "playable":
        return ""
    if plan not in advice.plans.of(board.turn):
        is_unready = verdict.status == "refuted" or plan.steps[0].piece == plan.main_step.piece
        return "It needs preparing." * is_unready
    if verdict.status == "prepare" and plan.after:
        own = zip(verdict.preparation, read_moves(board, verdict.line.moves)[::2], strict=False)
        first = [
            san for san, move in list(own)[len(plan.after[::2]) :] if move.uci() not in plan.route
        ]
        is_begun = advice.move is not None and advice.move.uci in plan.route
        if first and is_begun:
            return f"It needs {listed(first)} as well."
        return f"First comes {' and then '.join(first)}." * bool(first)
    if verdict.status == "prepare" and (
        _follows_the_move(advice, plan)
        or board.parse_san(verdict.line.moves[0]).uci() == plan.route[0]
    ):
        return ""
    if (
        verdict.status == "refuted"
        and board.parse_san(verdict.line.moves[0]).uci() != plan.route[0]
    ):
        return "It is not ready yet."  # Its line would begin with another move than it does.
    # A long list of one side's moves is no help, nor is a move that the recommended one rules out.
    is_helpful = not (verdict.preparation[2:] or _clashes(board, advice, verdict))
    return verdict.text if is_helpful else "It needs preparing."


def _clashes(board: chess.Board, advice: Advice, verdict: Verdict) -> bool:
    if not (advice.move and verdict.preparation):
        return False
    move, first = chess.Move.from_uci(advice.move.uci), board.parse_san(verdict.line.moves[0])
    return (move.from_square == first.from_square) != (move.to_square == first.to_square)


def warning_text(plan: Plan) -> str:
    whose = "the coach's plan" if plan.curated else "usual in such positions"
    text = plan.verdict.text if plan.verdict else ""
    return f"{printable(plan.moves)} is {whose}, but {text[:1].lower()}{text[1:]}"


def played_text(board: chess.Board, played: Sequence[PlayedMove], most: int) -> str:
    """The commonest moves of the games that had this position, and how they scored."""
    total = sum(each.games for each in played)
    common = [each for each in played[:most] if each.games >= _RARE * total]
    moves = ", ".join(_played_move(board, each) for each in common)
    return f"In {counted(total, 'game')} from this position: {moves}."


def _played_move(board: chess.Board, played: PlayedMove) -> str:
    wins, losses = (played.white_wins, played.black_wins)[:: 1 if board.turn else -1]
    finished = wins + played.draws + losses
    points = wins + played.draws / 2
    scored = f"{points / finished:.0%}" if finished >= _FEW_GAMES else f"{points:g}/{finished}"
    return f"{played.san} ({played.games:,}{f', scoring {scored}' * bool(finished)})"


def next_structure(advice: Advice) -> Prospect | None:
    """What an opening most often leads to, if that is news."""
    for prospect in advice.prospects[:1]:
        now = advice.structure
        if not now or (prospect.structure.name != now.name and prospect.share >= _LIKELY):
            return prospect
    return None


def prospect_text(board: chess.Board, prospect: Prospect) -> str:
    name = f"{prospect.structure.name}{', colours reversed' * prospect.structure.reversed}"
    wishes = " ".join(f"{who} wants {aim}." for who, aim in aims(prospect.structure, board.turn))
    return printable(f"{name}, in {prospect.share:.0%} of the similar games. {wishes}").strip()


def aims(structure: Structure, turn: chess.Color) -> list[tuple[str, str]]:
    """Who wants what, the side to move first."""
    outlooks = ((side(c), structure.white if c else structure.black) for c in (turn, not turn))
    found = [(name, outlook.objectives[0]) for name, outlook in outlooks if outlook.objectives]
    return [("Each side", found[0][1])] if found[1:] and found[0][1] == found[1][1] else found


def why_no_plans(advice: Advice) -> str:
    if advice.assessment and advice.assessment.character == "decided":
        return "The game is decided, so no plan applies."
    if advice.assessment and advice.assessment.character == "tactical":
        return "The position is too sharp for a plan: calculate move by move."
    return "No plan stands out here."


def track_record(record: Score, who: str) -> str:
    """How a side scored with a plan, and whether that says anything."""
    text = f"{who} scored {record.points:.0%} in {counted(record.games, 'game')}"
    if record.edge is None or record.interval is None:
        return f"{text}, which cannot be compared with enough others."
    low, high = (round(100 * end) for end in record.interval)
    basis = "ratings and colour" if record.rated else "colour"
    verdict = "better" if low > 0 else "worse" if high < 0 else "no clear difference"
    return (
        f"{text}, and {record.others:.0%} with other plans. Allowing for {basis}, that is "
        f"{round(100 * record.edge):+} (95% interval {low:+} to {high:+}): {verdict}."
    )
