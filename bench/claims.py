"""Checks each kind of purpose against the board or by Stockfish, with none of Tabiya's own chess.

python bench/claims.py ../shared/data/games/test-positions.jsonl
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import chess
import chess.engine
from measures import allow_for_a_busy_machine, interval, parser_for, report, rows_for, stockfish

from tabiya.advisor.advice import Purpose
from tabiya.advisor.diagnosis.purposes import Purposes, as_purposes
from tabiya.advisor.search.analyst import Analyst
from tabiya.engine import Engine

DEPTH = 11
#: In centipawns: a threat, or material that is won, is worth at least this to Stockfish.
REAL = 50
VALUES = 0, 1, 3, 3, 5, 9, 0
WINS = (
    "fork",
    "pin",
    "skewer",
    "discovered_attack",
    "hanging_piece",
    "trapped_piece",
    "deflection",
    "removes_defender",
    "promotion",
    "wins_material",
    "combination",
)


class Check:
    def __init__(
        self,
        peer: chess.engine.SimpleEngine,
        board: chess.Board,
        move: chess.Move,
        purpose: Purpose,
    ) -> None:
        self._peer, self.board, self.move, self.to, self.us = (
            peer,
            board,
            move,
            move.to_square,
            board.turn,
        )
        self.after = board.copy()
        self.after.push(move)
        self.named = chess.SquareSet(map(chess.parse_square, purpose.squares))
        self.others = self.named - [self.to]
        self.hit = self.after.attacks(self.to)
        self.their_pawns = self.after.pieces(chess.PAWN, not self.us)

    def score(self, board: chess.Board, among: Sequence[chess.Move] | None = None) -> int:
        """For the side that moves in the position that was asked about."""
        found = self._peer.analyse(board, chess.engine.Limit(depth=DEPTH), root_moves=among)
        return found["score"].pov(self.us).score(mate_score=100_000)

    def passing_costs(self, board: chess.Board) -> int:
        passed = board.copy(stack=False)
        passed.turn, passed.ep_square = not board.turn, None
        return abs(self.score(board) - self.score(passed)) if passed.is_valid() else 0

    def wins_material(self) -> bool:
        """At some quiet point of Stockfish's own line, or by its score."""
        board, start = self.after.copy(), _material(self.board, self.us)
        found = self._peer.analyse(board, chess.engine.Limit(depth=DEPTH))
        for move in found.get("pv", ()):
            if (
                not board.is_capture(move)
                and board.turn != self.us
                and _material(board, self.us) > start
            ):
                return True
            board.push(move)
        return found["score"].pov(self.us).score(mate_score=100_000) - 100 * start >= 2 * REAL

    def is_pin(self) -> bool:
        """Taking one of the named men away uncovers an attack on another."""
        for front in self.others:
            without = self.after.copy()
            without.remove_piece_at(front)
            if (without.attacks(self.to) - self.hit) & self.others:
                return True
        return False

    def step_costs(self, board: chess.Board) -> int:
        """What the named step loses against the best move there. Much, if it is not legal."""
        steps = [
            m
            for m in board.legal_moves
            if self.named == chess.SquareSet([m.from_square, m.to_square])
        ]
        return abs(self.score(board) - self.score(board, steps)) if steps else 1000

    def sentries(self, square: chess.Square, files: Sequence[int]) -> list[chess.Square]:
        """Their pawns further up the board, so many files aside."""
        up = 1 if self.us else -1
        return [
            p
            for p in self.their_pawns
            if p % 8 - square % 8 in files and (p // 8 - square // 8) * up > 0
        ]

    def king_zone(self) -> chess.SquareSet:
        return self.after.attacks(self.after.king(not self.us) or 0)

    def rank(self) -> int:
        return self.to // 8 + 1 if self.us else 8 - self.to // 8


def _material(board: chess.Board, colour: chess.Color) -> int:
    return sum(
        VALUES[man.piece_type] * (1 if man.color == colour else -1)
        for man in board.piece_map().values()
    )


def _is_pawn(c: Check) -> bool:
    return c.after.piece_type_at(c.to) == chess.PAWN


CHECKS: dict[str, Callable[[Check], object]] = {
    **dict.fromkeys(WINS, Check.wins_material),
    "pin": lambda c: c.is_pin() or c.wins_material(),
    "mate": lambda c: c.after.is_checkmate() or c.score(c.after) > 1000,
    "perpetual": lambda c: c.after.is_check() and abs(c.score(c.after)) < REAL,
    "recapture": lambda c: c.board.is_capture(c.move) and _material(c.board, c.us) < 0,
    "takes": lambda c: c.board.is_capture(c.move),
    "sacrifice": lambda c: c.board.is_capture(c.move) and c.after.is_attacked_by(not c.us, c.to),
    "check": lambda c: c.after.is_check(),
    "escapes_check": lambda c: c.board.is_check(),
    "defends": lambda c: c.passing_costs(c.board) >= REAL,
    "threatens": lambda c: c.passing_costs(c.after) >= REAL,
    "prepares": lambda c: c.step_costs(c.board) >= REAL / 2,
    "prevents": lambda c: c.step_costs(c.after) >= REAL / 2,
    "trade": lambda c: (
        c.board.is_capture(c.move) or any(c.after.attacks(each) & c.named for each in c.named)
    ),
    "avoids_trade": lambda c: (
        c.others & c.board.attackers(not c.us, c.move.from_square)
        and not c.others & c.after.attackers(not c.us, c.to)
    ),
    "pawn_break": lambda c: _is_pawn(c) and (c.hit & c.their_pawns or c.board.is_capture(c.move)),
    "outpost": lambda c: not any(c.sentries(square, (-1, 1)) for square in c.named),
    "open_file": lambda c: all(p % 8 != c.to % 8 for p in c.after.pieces(chess.PAWN, c.us)),
    "diagonal": lambda c: any(
        c.after.piece_type_at(s) in (chess.BISHOP, chess.QUEEN)
        and c.after.attacks(s) != c.board.attacks(s)
        for s in c.named
    ),
    "seventh_rank": lambda c: (
        c.rank() == 7 and c.after.piece_type_at(c.to) in (chess.ROOK, chess.QUEEN)
    ),
    "king_attack": lambda c: (
        c.hit & c.king_zone()
        or c.others & c.hit & c.after.occupied_co[c.us]
        or (_is_pawn(c) and abs(c.to % 8 - (c.after.king(not c.us) or 0) % 8) <= 2)
    ),
    "king_safety": lambda c: c.named & c.after.pieces(chess.KING, c.us),
    "king_activity": lambda c: c.after.king(c.us) == c.to,
    "passed_pawn": lambda c: not _is_pawn(c) or not c.sentries(c.to, (-1, 0, 1)),
    "centre": lambda c: (
        _is_pawn(c) and (c.hit & chess.BB_CENTER or (c.to % 8 in (3, 4) and c.rank() >= 4))
    ),
    "space": lambda c: _is_pawn(c) and c.rank() >= 4,
    "development": lambda c: (
        chess.Board().piece_at(c.move.from_square) == c.after.piece_at(c.to)
        or any(c.after.attacks(rook) & c.named for rook in c.named)
    ),
    "improves_piece": lambda c: (
        c.to not in c.named
        or c.rank() >= 4
        or len(c.hit) >= len(c.board.attacks(c.move.from_square))
    ),
    "pressure": lambda c: c.others & c.hit & c.their_pawns,
    "supports": lambda c: c.others & c.hit & ~c.after.occupied_co[not c.us],
    "gains_time": lambda c: c.others & c.hit,
    "restrains": lambda c: c.named & c.hit,
    "blockade": lambda c: any(
        p + (-8 if c.us else 8) in c.hit | chess.BB_SQUARES[c.to] for p in c.others & c.their_pawns
    ),
    "unpins": lambda c: any(c.board.attackers(not c.us, square) for square in c.named),
}


def claims_in(
    peer: chess.engine.SimpleEngine,
    board: chess.Board,
    move: chess.Move,
    purposes: Sequence[Purpose],
) -> Iterator[tuple[Purpose, bool]]:
    return ((each, bool(CHECKS[each.kind](Check(peer, board, move, each)))) for each in purposes)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--misses", action="store_true", help="print each")
    options = parser.parse_args()
    allow_for_a_busy_machine()
    figures: defaultdict[str, list[bool]] = defaultdict(list)
    engine = Engine()
    with stockfish() as peer:
        for row in rows_for(options):
            board, analyst = chess.Board(row["fen"]), Analyst(engine, 1)
            line = analyst.lines(board, 0.15)[0]
            purposes = as_purposes(Purposes(analyst, board, line.score.centipawns).of(line))
            for purpose, holds in claims_in(peer, board, line.moves[0], purposes):
                figures[purpose.kind].append(holds)
                figures["all"].append(holds)
                if options.misses and not holds:
                    print(board.fen(), board.san(line.moves[0]), purpose.text)
    for kind, values in sorted(figures.items()):
        report(f"{kind} ({len(values)})", interval(values))


if __name__ == "__main__":
    main()
