"""The speed at which a game was played."""

import re

from tabiya.casebase.game import Game

SPEEDS = ("bullet", "blitz", "rapid", "classical", "correspondence")

#: A game is of a speed if each side has less than this many seconds for `_TYPICAL_MOVES`.
_SECONDS = {"bullet": 180, "blitz": 600, "rapid": 3600, "classical": 86400}
_TYPICAL_MOVES = 40

#: How Lichess names a game and its own arenas: "Casual Classical game", "Hourly Rapid Arena".
_SPEED = rf"(?:ultra|hyper|super)?({'|'.join(SPEEDS)})"
_SITES_GAME = re.compile(rf"(?:rated|casual) {_SPEED} (?:game|tournament|swiss|simul)\b", re.I)
_SITES_ARENA = re.compile(rf"\b{_SPEED} (?:shield )?arena$", re.I)
_TIME_CLASSES = {speed: speed for speed in SPEEDS} | {"daily": "correspondence"}

#: Words that give the speed away in any Event tag.
_EVENT_WORDS = {
    "bullet": r"bullet(?!in)",
    "blitz": r"blitz|\btitled (?:tue|arena)|\barmageddon\b|\bspeed chess\b",
    "rapid": r"\br[aá]pid(?!s\b| city)|\bschnellschach",
    "classical": r"\bclassical\b",
    "correspondence": r"\bcorr(?:\b|esp)|\bfernschach|\biccf\b",
}
_EVENT = re.compile("|".join(f"(?P<{s}>{words})" for s, words in _EVENT_WORDS.items()), re.I)

#: The first period of a TimeControl tag. The standard's "300+2", "40/7200:3600", "1/86400" and
#: "*180"; "1:30:00+30"; "G/90;d5"; and words: "15 min. + 10 s. per move", "1h30", "3 days".
_PERIOD = re.compile(
    r"""\s*(?:(?P<game_in>G/?|SD/)|\*|\d{1,3}\s*/\s*)?
    (?: (?P<clock>\d{1,3}(?::[0-5]\d){1,2})(?!\d)
      | (?P<amount>\d{1,8}(?:\.\d+)?)\s*
        (?:(?P<unit>day|[hms'])[a-z.]*\s*(?P<more>\d\d?\b|\d\d?m)?)?)
    (?:[^+:]*\+\s*(?P<increment>\d{1,6}))?""",
    re.I | re.X,
)
_UNITS = {"s": 1, "m": 60, "'": 60, "h": 3600, "day": 86400}
_CLOCK = re.compile(r"\[%clk\s+(\d{1,4}:\d\d?:\d\d?)")

#: A clock that starts with this many times the tag's seconds shows that they were minutes.
_FAR_MORE = 5


def speed_of(game: Game) -> str | None:
    """By the site's word for it, else by the clock, else by the event's name; or None."""
    tags = game.tags
    event = tags.get("Event", "").strip()
    on_lichess = "lichess" in tags.get("Site", "").lower()
    if word := _SITES_GAME.match(event) or (on_lichess and _SITES_ARENA.search(event)):
        return word[1].lower()
    if speed := _TIME_CLASSES.get(tags.get("TimeClass", "").lower()):
        return speed
    named = found.lastgroup if (found := _EVENT.search(event)) else None
    shown = _first_clock(game)
    base, increment, has_unit = _first_period(tags.get("TimeControl", ""))
    if not (base or increment):
        return _speed(shown, 0) if shown else named
    # Broadcasts write "90+30" and mean minutes. The clocks show it, or else the event's name does.
    in_minutes = _speed(60 * base, increment)
    means_minutes = shown > _FAR_MORE * (base + increment) if shown else in_minutes == named
    return in_minutes if means_minutes and not has_unit else _speed(base, increment)


def _speed(base: float, increment: int) -> str:
    seconds = base + _TYPICAL_MOVES * increment
    return next((speed for speed, limit in _SECONDS.items() if seconds < limit), "correspondence")


def _first_period(control: str) -> tuple[float, int, bool]:
    """Its seconds and increment, and whether it says that they are seconds."""
    period = _PERIOD.match(control)
    if period is None:
        return 0, 0, False
    increment = int(period["increment"] or 0)
    if period["clock"]:
        return _in_seconds(period["clock"]), increment, period["clock"].count(":") == 2
    unit = (period["unit"] or ("m" if period["game_in"] else "")).lower()
    minutes = int(period["more"].rstrip("mM")) if unit == "h" and period["more"] else 0
    return float(period["amount"]) * _UNITS.get(unit, 1) + 60 * minutes, increment, bool(unit)


def _first_clock(game: Game) -> int:
    """The larger of the two sides' clocks after the first move; 0 if they are not given."""
    notes = () if game.start_fen else game.notes or ()
    shown = (_CLOCK.search(note) for ply, note in notes if ply <= 2)
    return max((_in_seconds(clock[1]) for clock in shown if clock), default=0)


def _in_seconds(clock: str) -> int:
    return sum(int(part) * 60**place for place, part in enumerate(reversed(clock.split(":"))))
