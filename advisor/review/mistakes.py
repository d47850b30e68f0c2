"""Says what was wrong with a move that the search condemns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess

from tabiya import engine
from tabiya.advisor.advice import Advice, side_named
from tabiya.advisor.diagnosis.assessment import CLEAR, SLIGHT
from tabiya.advisor.diagnosis.threats import kind_of
from tabiya.advisor.endings.forcing import wins_a_piece
from tabiya.advisor.features.concessions import concessions
from tabiya.advisor.features.gains import Gain, before_the_exchange, gain_of
from tabiya.advisor.features.motifs import motifs_in
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.planning.drafts import service
from tabiya.advisor.review.first_pass import Turn, is_break, kind_of_move
from tabiya.advisor.review.known_endings import as_known
from tabiya.advisor.review.model_games import model_of_move, model_of_plan, model_of_position
from tabiya.advisor.review.plans_offered import is_common, is_notable, lower_case, works
from tabiya.advisor.review.result import Kind, Moment
from tabiya.advisor.review.scores import (
    BLUNDER,
    INACCURACY,
    MISTAKE,
    standing,
    thrown_away,
    worth_of,
)
from tabiya.advisor.review.second_look import SecondLook
from tabiya.advisor.search.lines import preceded
from tabiya.common.english import side
from tabiya.common.geometry import after
from tabiya.common.material import value_on
from tabiya.common.notation import in_san, man_on, numbered, square_names
from tabiya.common.rules import drawn_by

#: To miss a mate in so many moves is a mistake, however far ahead one stays.
SHORT_MATE = 2

#: A line that wins nothing is quoted for this many plies, and none for more than the longest.
QUOTED, LONGEST = 4, 9

#: Material explains a fall in the score if each pawn of it need stand for no more centipawns.
PAWN_AT_MOST = 260

#: A fall of this many centipawns is tactics, even if no man is lost within the line.
SHARP = 250


@dataclass(frozen=True)
class _Fault:
    kind: Kind
    text: str
    #: How many plies to quote of the better line, and of the answer to the move.
    better: int = QUOTED - 1
    refutation: int = 0
    theme: str | None = None
    squares: int = 0


def gravity(turn: Turn) -> float:
    """By the first pass."""
    return max(turn.loss, MISTAKE * _misses_mate(turn.best, turn.played))


def mistake_at(turn: Turn, look: SecondLook, least: float = MISTAKE) -> Moment | None:
    """None if a longer search, or `advise --try`, finds that the move will do."""
    if turn.known_loss or turn.passes_up_draw:
        return _result_spoilt(turn, look)
    advice, better = look.advice(turn), look.better(turn)
    verdict = advice.trial and advice.trial.verdict
    if better.moves[0] == turn.move or not verdict:
        return None
    if verdict.status == "playable" and not (
        look.is_outseen(turn.ply) or look.is_outseen(turn.ply + 1)
    ):
        return None
    answer = look.line_at(turn.ply + 1) if turn.played.moves[1:] else None
    played = preceded(turn.move, answer) if answer else turn.played
    loss = thrown_away(better.score, played.score) if turn.known_loss is None else 0
    if loss < least and not _misses_mate(better, played):
        return None
    played = _with_the_capture_tried(played, look.turns[turn.ply :])
    fault = _Comparison(turn, advice, better, played).fault()
    glyph = "??" if loss >= BLUNDER else "?!" if least <= loss < MISTAKE else "?"
    return _moment(turn, look, fault, better, played, glyph)


def _moment(
    turn: Turn,
    look: SecondLook,
    fault: _Fault,
    better: engine.Line,
    played: engine.Line,
    glyph: str,
) -> Moment:
    lapse = _unpunished(fault, played, turn, look.turns)
    moment = Moment(
        kind=fault.kind,
        side=side_named(turn.colour),
        plies=(turn.ply,),
        moves=turn.label,
        glyph=glyph,
        fen=turn.board.fen(),
        before=worth_of(better.score, turn.colour),
        after=worth_of(played.score, turn.colour),
        text=fault.text
        + (f" {side(lapse.colour)} let the chance go with {lapse.label}." if lapse else ""),
        mentions=(lapse.ply,) if lapse else (),
        better=in_san(turn.board, better.moves[: min(fault.better, LONGEST)]),
        refutation=in_san(turn.after, played.moves[1:][: min(fault.refutation, LONGEST)]),
        theme=fault.theme,
        squares=square_names(fault.squares),
    )
    return _with_model(moment, better.moves[0], turn, look)


def _result_spoilt(turn: Turn, look: SecondLook) -> Moment | None:
    """Of a move that is certain to worsen the result, or that passes up a certain draw."""
    advice, better = look.advice(turn), look.better(turn)
    before, after = turn.known
    if better.moves[0] == turn.move:
        return None
    answer = look.line_at(turn.ply + 1) if turn.played.moves[1:] else None
    played = preceded(turn.move, answer) if answer else turn.played
    better = replace(better, score=as_known(better.score, before))
    played = replace(played, score=as_known(played.score, after))
    loss = turn.known_loss or thrown_away(better.score, played.score)
    if loss < MISTAKE:
        return None
    fault = _Comparison(turn, advice, better, played).tactic() or _Fault(
        "positional error", _by_theory(turn, advice, better.moves[0], played), 1, 1
    )
    return _moment(turn, look, fault, better, played, "??" if loss >= BLUNDER else "?")


def _by_theory(turn: Turn, advice: Advice, right: chess.Move, played: engine.Line) -> str:
    before, then = turn.known
    if then is None:
        now = standing(worth_of(played.score, turn.colour))
        spoils = f"passes up a certain draw, and now {now}"
    else:
        spoils = "gives away the win" if then == "draw" else f"turns a {before} into a loss"
    move = numbered(turn.board, [turn.board.san(right)])
    text = f"This {spoils}. {move} {'wins' if before == 'win' else 'holds the draw'}."
    if advice.kpk:
        goals = [each for goal in advice.kpk.goal.subgoals for each in (goal, *goal.subgoals)]
        ours = [g for g in goals if g.side == side_named(turn.colour) and g.status == "achievable"]
        return " ".join([text, *(goal.text for goal in ours[-1:])])
    name = advice.ending and advice.ending.name
    follows = advice.principles.follows if advice.principles else ()
    return " ".join([text, *(f"It {each.fact}." for each in follows if each.principle == name)])


def _with_the_capture_tried(line: engine.Line, turns: Sequence[Turn]) -> engine.Line:
    """A trap's victim takes the bait, where the search may decline it and lose as much. If the
    game went that way, its capture is the one that wants an answer."""
    if len(turns) < 3 or line.score.mate is not None or line.moves[1:2] != (turns[1].move,):
        return line
    tried = turns[2]
    is_other = line.moves[2:3] != (tried.move,) and tried.board.is_capture(tried.move)
    if not is_other or tried.loss >= INACCURACY:
        return line
    return replace(line, moves=line.moves[:2] + tried.played.moves)


class _Comparison:
    """Sets the line of the move that was played against that of the better one."""

    def __init__(
        self, turn: Turn, advice: Advice, better: engine.Line, played: engine.Line
    ) -> None:
        self._turn, self._advice, self._better, self._played = turn, advice, better, played
        self._answer = played.moves[1:]
        self._right = numbered(turn.board, in_san(turn.board, better.moves[:1]))
        self._reply = numbered(turn.after, in_san(turn.after, self._answer[:1]))
        self._fall = better.score.centipawns - played.score.centipawns

    def fault(self) -> _Fault:
        return self._mate() or self._draw() or self._material() or self._quiet()

    def tactic(self) -> _Fault | None:
        """In a known ending: only one that is over within a move or two."""
        mates = (self._better.score.mate or 0, -(self._played.score.mate or 0))
        if 0 < max(mates) <= SHORT_MATE:
            return self._mate()
        return self._draw() or (self._material() if wins_a_piece(self._turn.after) else None)

    def _mate(self) -> _Fault | None:
        board, colour = self._turn.board, self._turn.colour
        theirs, ours = -(self._played.score.mate or 0), self._better.score.mate or 0
        if theirs > 0:
            how = f"mate in {theirs}, starting with {self._reply}" if theirs > 1 else self._reply
            king = self._turn.after.pieces_mask(chess.KING, colour)
            text = f"This allows {how}.{self._warning()}"
            return _Fault("tactical mistake", text, QUOTED - 1, 2 * theirs - 1, "mate", king)
        if ours > 0:
            how = f"mates in {ours}" if ours > 1 else "is mate"
            text = f"{self._right.rstrip('#')} {how}.{self._instead()}"
            king = board.pieces_mask(chess.KING, not colour)
            return _Fault("missed tactic", text, 2 * ours - 1, 0, "mate", king)
        return None

    def _draw(self) -> _Fault | None:
        """The move draws at once, or lets the answer do so."""
        then = self._turn.after
        rule = drawn_by(then) or (drawn_by(after(then, self._answer[:1])) if self._answer else None)
        if not rule or abs(self._played.score.centipawns) > SLIGHT:
            return None
        how = "is stalemate" if then.is_stalemate() else f"allows a draw by {rule}"
        return _Fault("tactical mistake", f"This {how}. {self._with_the_better()}", theme="draw")

    def _instead(self) -> str:
        return f" {self._turn.label} is stalemate." * self._turn.after.is_stalemate()

    def _material(self) -> _Fault | None:
        board = self._turn.board
        since = before_the_exchange(board, (self._better.moves[0], self._turn.move))
        won, lost = (gain_of(board, line.moves, since) for line in (self._better, self._played))
        at_stake = won.pawns - lost.pawns
        if at_stake <= 0:
            return None
        more = ", with more to come" * (self._fall > PAWN_AT_MOST * at_stake + SHARP / 2)
        if won.pawns > max(-lost.pawns, 0):
            return self._missed(won, more) if won.is_plain else None
        if lost.pawns >= 0 or not lost.is_plain:
            return None
        square = self._better.moves[0].to_square
        had_to_take_back = since.ply() < board.ply() and self._turn.move.to_square != square
        if had_to_take_back and not self._turn.after.is_capture(self._answer[0]):
            text = f"{side(board.turn)} had to take back with {self._right}, and now loses {lost}."
            return _Fault("missed tactic", text, 1, 0, "loose piece", 1 << square)
        return self._allowed(lost, more)

    def _missed(self, won: Gain, more: str) -> _Fault:
        board = self._turn.board
        theme, squares, how = _motif(board, self._better.moves[: won.plies])
        target = self._better.moves[0].to_square
        text = f"This misses {self._right}, which wins {won}{' by ' * bool(how)}{how}{more}."
        if theme == "loose piece" and won.pawns >= value_on(board, target) - 1:
            man = man_on(board, target)
            text = f"The {man} was there to be taken, by {self._right}."
        plies = _to_last_capture(board, self._better, won)
        return _Fault("missed tactic", text, plies, 0, theme, squares)

    def _allowed(self, lost: Gain, more: str) -> _Fault:
        turn, reply = self._turn, self._reply
        theme, squares, how = _motif(turn.after, self._answer[: max(lost.plies - 1, 1)])
        plies = max(_to_last_capture(turn.board, self._played, lost) - 1, 1)
        square = self._answer[0].to_square
        is_pawn = turn.after.piece_type_at(square) == chess.PAWN
        if theme == "loose piece" and is_pawn and lost.pawns < -2 and plies > 1:
            theme, how = "combination", ""  # The pawn is only the way in.
        is_trade = (
            not turn.board.is_capture(turn.move) and -lost.pawns < value_on(turn.after, square) - 1
        )
        if theme != "loose piece" or is_trade:
            text = f"This loses {lost} to {reply}{', ' * bool(how)}{how}{more}."
        elif square != turn.move.to_square:
            text = f"This leaves the {man_on(turn.after, square)} to be taken by {reply}{more}."
        elif turn.board.is_capture(turn.move):
            text = f"This gives up {lost}, and after {reply} there is too little to show for it."
        else:
            text = f"The {chess.piece_name(turn.hop.piece)} can be taken there, by {reply}{more}."
        return _Fault("tactical mistake", text + self._warning(), QUOTED - 1, plies, theme, squares)

    def _warning(self) -> str:
        """If the refutation was a threat already."""
        reply = in_san(self._turn.after, self._answer[:1])
        was_there = any(threat.moves[:1] == reply for threat in self._advice.threats)
        return " The threat was already on the board." * was_there

    def _quiet(self) -> _Fault:
        """No material is won or lost within the lines."""
        board, right = self._turn.board, self._better.moves[0]
        now = standing(worth_of(self._played.score, self._turn.colour))
        ours, theirs = self._better.score.centipawns, -self._played.score.centipawns
        if self._fall >= SHARP and ours > theirs and _is_forcing(board, self._better.moves):
            then = standing(worth_of(self._better.score, self._turn.colour))
            text = f"This misses {self._right}, after which {then}. Now {now}."
            return _Fault("missed tactic", text, QUOTED + 3, 0, "combination")
        if self._fall >= SHARP and theirs >= CLEAR:
            text = f"This allows {self._reply}, after which {now}."
            return _Fault("tactical mistake", text, QUOTED - 1, QUOTED + 3, "combination")
        if is_break(board, right) and not is_break(board, self._turn.move):
            kind = kind_of_move(board, right)
            name = f" ({lower_case(kind.name)})" if kind else ""
            then = standing(worth_of(self._better.score, self._turn.colour))
            text = f"This was the moment for {self._right}{name}, after which {then}."
            return _Fault("missed break", text, QUOTED + 1)
        gains = concessions(board, self._played.moves, self._better.moves)
        is_whole = gain_of(board, self._played.moves, board).pawns >= 0
        start = "This loses no material, but after" if is_whole else "After"
        start = f"This {gains}, and after" if gains else start
        text = f"{start} {self._reply} {now}. {self._principle()}{self._with_the_better()}"
        return _Fault("positional error", text, QUOTED, QUOTED - 1)

    def _principle(self) -> str:
        """In an opening or an ending: one that the move breaks, and the better move does not."""
        ours, better = self._advice.trial and self._advice.trial.principles, self._advice.principles
        excused = {remark.principle for remark in better.breaks} if better else set()
        broken = (each for each in ours.breaks if each.principle not in excused) if ours else ()
        return next((f"The move {remark.fact}. " for remark in broken), "")

    def _with_the_better(self) -> str:
        before, after = (
            worth_of(line.score, self._turn.colour) for line in (self._better, self._played)
        )
        if standing(before) == standing(after):
            return f"{self._right} was stronger.{self._its_purpose()}"
        return f"With {self._right} {standing(before, 'would be')}.{self._its_purpose()}"

    def _its_purpose(self) -> str:
        move = self._advice.move
        is_the_move = move and move.uci == self._better.moves[0].uci()
        return (
            "".join(f" {each.text}" for each in move.purposes[:1]) if move and is_the_move else ""
        )


def _motif(board: chess.Board, moves: Sequence[chess.Move]) -> tuple[str, chess.Bitboard, str]:
    """A tactic's theme, the men that it is aimed at, and how its first move works."""
    line, at = PlayedLine(board, moves), moves[0].to_square
    theirs = board.occupied_co[not board.turn]
    motif = next((each for each in motifs_in(line) if each.ply == 0), None)
    if motif and motif.kind != "hanging_piece":
        return kind_of(motif), motif.squares & theirs, motif.how
    if theirs >> at & 1 and engine.exchange_gain(board, moves[0]) > 0:
        return "loose piece", 1 << at, ""
    return (
        "combination",
        sum(1 << s for s in chess.scan_forward(theirs) if line.taken_at(s, 0) is not None),
        "",
    )


def _to_last_capture(board: chess.Board, line: engine.Line, count: Gain) -> int:
    return PlayedLine(board, line.moves[: count.plies]).last_change()


def _is_forcing(board: chess.Board, moves: Sequence[chess.Move]) -> bool:
    """Whether the side to move checks or takes within its first three moves."""
    line = PlayedLine(board, moves[:5])
    return any(map(line.is_forcing, range(0, len(line.moves), 2)))


def _misses_mate(better: engine.Line, played: engine.Line) -> bool:
    """A slower mate will do, unless there was one on the move."""
    mate = better.score.mate or 0
    is_mating = played.score.mate is not None and played.score.centipawns > 0
    return 0 < mate <= SHORT_MATE and (not is_mating or (mate == 1 and played.score.mate != 0))


def _unpunished(
    fault: _Fault, played: engine.Line, turn: Turn, turns: Sequence[Turn]
) -> Turn | None:
    """The reply, if it let the mistake pass."""
    if fault.kind != "tactical mistake" or turn.ply + 1 == len(turns) or not played.moves[1:]:
        return None
    reply = turns[turn.ply + 1]
    return None if reply.move == played.moves[1] or gravity(reply) < MISTAKE else reply


def _with_model(moment: Moment, right: chess.Move, turn: Turn, look: SecondLook) -> Moment:
    """A game with the plan of the better move; else with that move; else with another plan; else
    with only the position in common."""
    advice, colour, turns = look.advice(turn), turn.colour, look.turns
    plans = [p for p in advice.plans.of(colour) if works(p) and turn.hop.step not in p.steps]
    for plan in filter(is_notable, plans):
        if service(plan.route, right) and (model := model_of_plan(advice, plan, colour, turns)):
            return replace(moment, plan=plan, model=model)
    if model := model_of_move(advice, turn.board, right, turns):
        return replace(moment, model=model)
    common = filter(is_common, plans) if advice.has_precedent else ()
    for plan in sorted(common, key=is_notable, reverse=True):
        if model := model_of_plan(advice, plan, colour, turns):
            return replace(moment, plan=plan, model=model)
    return replace(moment, model=model_of_position(advice, colour, turns))
