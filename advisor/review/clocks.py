"""What the clock times in a game's comments show: time trouble, and a move made in haste."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import chess

from tabiya.casebase.game import Game
from tabiya.common.english import counted, side

#: Time trouble begins at this share of the starting time, but within these bounds, in seconds.
SHORT_SHARE, ALWAYS_SHORT, NEVER_SHORT = 0.1, 10, 300

#: In seconds: a move is hasty if it took no longer than the first, with the second in hand.
HASTY, AMPLE = 3, 300

_CLOCK = re.compile(r"\[%clk\s+(\d{1,3}):(\d\d?):(\d\d?(?:\.\d+)?)\s*\]")
_ONE_PERIOD = re.compile(r"\d+(?:\+(\d{1,4}))?")
_ON_TIME = re.compile(r"\btime", re.IGNORECASE)


@dataclass(frozen=True)
class GameClocks:
    #: By the ply of a move: the seconds that its side had left after it.
    left: Mapping[int, float]
    #: None unless the game had one period, since only then is a move's time known.
    increment: int | None

    @classmethod
    def of(cls, game: Game) -> "GameClocks":
        """Empty for a game without times, or with days for a move."""
        control = game.tags.get("TimeControl", "").strip()
        left = {
            ply - 1: 3600 * int(time[1]) + 60 * int(time[2]) + float(time[3])
            for ply, note in game.notes or ()
            if ply and note[0] == "{" and (time := _CLOCK.search(note))
        }
        period = _ONE_PERIOD.fullmatch(control)
        has_times = any(left.values()) and not control.startswith("1/")
        return cls(left if has_times else {}, int(period[1] or 0) if period else None)

    def is_short(self, ply: int) -> bool:
        """Whether the move left its side in time trouble."""
        if ply not in self.left:
            return False
        start = next(seconds for at, seconds in self.left.items() if (ply - at) % 2 == 0)
        limit = min(max(SHORT_SHARE * start, ALWAYS_SHORT), NEVER_SHORT, start / 2)
        return self.left[ply] < limit

    def short_since(self, parity: int) -> int | None:
        """The first move of the side with the even or the odd plies that left it short of time."""
        return next((ply for ply in self.left if ply % 2 == parity and self.is_short(ply)), None)

    def remark_on(self, ply: int, colour: chess.Color) -> str:
        """On a mistake. Empty unless the clock helps to explain it."""
        if self.is_short(ply):
            return f"{side(colour)} had {duration(self.left[ply])} left."
        if self.increment is None or not {ply, ply - 2} <= self.left.keys():
            return ""
        spent = self.left[ply - 2] + self.increment - self.left[ply]
        if 0 <= spent <= HASTY and self.left[ply] >= AMPLE:
            took = f"in {duration(spent)}" if spent >= 1 else "at once"
            return f"It was played {took}, with {duration(self.left[ply])} on the clock."
        return ""


def ended_on_time(game: Game) -> bool:
    return bool(_ON_TIME.search(game.tags.get("Termination", "")))


def duration(seconds: float) -> str:
    """In whole seconds, and from two minutes in whole minutes."""
    if seconds < 1:
        return "less than a second"
    minutes = int(seconds // 60)
    return counted(minutes, "minute") if minutes > 1 else counted(int(seconds), "second")
