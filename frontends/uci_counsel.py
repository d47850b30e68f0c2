"""The advisor, at arm's length from a running clock.

Opening the case base takes a moment, building it takes many, and neither can be interrupted. So
the advisor runs in a process of its own (this module, as a script), which takes a FEN a line and
answers in JSON. An answer that is late is simply not used.
"""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import chess

# Any middlegame: advising on it opens the case base, and builds it if need be.
_WARM_UP = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 15"
# So that a first build, on all cores, gives way to the search.
_NICENESS = 5
# How often a wait for the advisor looks whether the GUI has said `stop`.
_POLL_SECONDS = 0.005


@dataclass(frozen=True)
class Counsel:
    candidates: tuple[chess.Move, ...]
    remarks: tuple[str, ...]
    """The structure, plan and nearest precedent, in words."""


class Counsellor:
    """Starts the advisor's process and never waits long for it. `tell` gets its notices."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._answers: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._idle = threading.Event()
        self._notice: str | None = "The case base is not ready yet: the search plays until it is"
        self._closing = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._listener = threading.Thread(target=self._listen, name="counsellor")
        self._listener.start()

    def consult(self, board: chess.Board, seconds: float, stop: threading.Event) -> Counsel | None:
        """The advisor's view, if it is free and answers within `seconds` and before `stop`."""
        deadline = time.monotonic() + seconds
        if not self._idle.is_set():
            if notice := self._notice:
                self._notice = None
                self._tell(notice)
            return None

        fen = board.fen()
        self._idle.clear()
        with suppress(OSError):  # The listener reports a process that has died.
            print(fen, file=self._process.stdin, flush=True)
        while (left := deadline - time.monotonic()) > 0 and not stop.is_set():
            with suppress(queue.Empty):
                answer = self._answers.get(timeout=min(left, _POLL_SECONDS))
                if answer["fen"] == fen:
                    moves = tuple(map(chess.Move.from_uci, answer["candidates"]))
                    return Counsel(moves, tuple(answer["remarks"]))
        return None

    def close(self) -> None:
        """Ends the process. A case base that it was still building is left unbuilt, not broken."""
        self._closing = True
        self._process.kill()
        self._listener.join()
        with suppress(OSError), self._process:  # Closes the pipes and waits.
            pass

    def _listen(self) -> None:
        reason = "its process ended"
        for line in self._process.stdout or ():
            if not line.endswith("\n"):
                break
            answer = json.loads(line)
            if "error" in answer:
                reason = answer["error"]
                break
            self._notice = None
            self._idle.set()
            self._answers.put(answer)
        self._idle.clear()
        self._notice = None
        if not self._closing:
            self._tell(f"The advisor cannot be used ({reason}): the search plays alone")


def _serve() -> None:
    from tabiya.advisor.advisor import Advisor
    from tabiya.casebase.errors import TabiyaError

    def answer(fen: str) -> dict[str, Any]:
        board = chess.Board(fen)
        advice = advisor.advise(board, engine=False)
        plans = advice.plans.of(board.turn)
        remarks = [f"Structure: {advice.structure.name}"] if advice.structure else []
        remarks += [f"Plan: {plan.name} ({plan.moves})" for plan in plans[:1]]
        remarks += [
            f"Precedent: {game.white} - {game.black}, {game.year or 'undated'}"
            for game in advice.precedents[:1]
        ]
        return {"fen": fen, "candidates": [c.uci for c in advice.candidates], "remarks": remarks}

    try:
        with Advisor() as advisor:
            print(json.dumps(answer(_WARM_UP)), flush=True)
            for line in sys.stdin:
                print(json.dumps(answer(line.strip())), flush=True)
    except TabiyaError as error:
        print(json.dumps({"error": str(error)}), flush=True)


if __name__ == "__main__":
    os.nice(_NICENESS)
    with suppress(KeyboardInterrupt, BrokenPipeError):
        _serve()
