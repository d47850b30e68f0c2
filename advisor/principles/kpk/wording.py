"""Each position predicate in words, for the conditions of a rule that has fired."""

from collections.abc import Callable


def _count(number: int, noun: str) -> str:
    return f"{abs(number)} {noun}{'s' * (abs(number) != 1)}"


def _whether(yes: str, no: str) -> Callable[[int], str]:
    return lambda value: yes if value else no


def _away(king: str, place: str) -> Callable[[int], str]:
    return lambda moves: f"{king} is {_count(moves, 'move')} from {place}"


def _nearer(place: str, limit: int | None = 4) -> Callable[[int], str]:
    def words(lead: int) -> str:
        if not lead:
            return f"the kings are equally far from {place}"
        by = f"{'at least ' * (abs(lead) == limit)}{_count(lead, 'move')}"
        return f"{'{king}' if lead > 0 else '{their_king}'} is {by} nearer to {place}"

    return words


def _ahead(king: str, of: str) -> Callable[[int], str]:
    def words(ranks: int) -> str:
        if not ranks:
            return f"{king} is on the same rank as {of}"
        return f"{king} is {_count(ranks, 'rank')} {'ahead of' if ranks > 0 else 'behind'} {of}"

    return words


def _aside(king: str, of: str) -> Callable[[int], str]:
    return lambda files: (
        f"{king} is {_count(files, 'file')} from {of}"
        if files
        else f"{king} is on the same file as {of}"
    )


def _square(steps: int) -> str:
    if steps <= 0:
        return "{their_king} is inside the pawn's square"
    return f"{{their_king}} is {'one step' if steps == 1 else 'well'} outside the pawn's square"


def _key_race(lead: int) -> str:
    if lead > 0:
        return _nearer("one of the key squares")(lead)
    return f"{{their_king}} is {'nearer' if lead else 'at least as near'} to every key square"


def _key_or_front(lead: int) -> str:
    how = "fewer moves" if lead > 0 else "more moves" if lead else "no more moves"
    return f"{{king}} needs {how} to a key square than {{their_king}} to a defensive square"


#: {king} is the king of the side with the pawn. "Ahead" is the way that the pawn goes.
WORDS: dict[str, Callable[[int], str]] = {
    "pawn_rank": lambda rank: f"the pawn is {_count(8 - rank, 'square')} from queening",
    "pawn_from_edge": lambda files: f"it is a {('rook', 'knight', 'bishop', 'centre')[files]} pawn",
    "outside_square": _square,
    "king_in_the_way": _whether("{king} is in the pawn's way", "{king} is not in the pawn's way"),
    "path_unguarded": lambda n: (
        f"{{king}} leaves {_count(n, 'square')} of the pawn's path unguarded"
    ),
    "hanging": _whether("the pawn is attacked and unguarded", "the pawn is not open to capture"),
    "stalemate": _whether("{their_king} has no square to go to", "{their_king} is not stalemated"),
    "white_to_pawn": _away("{king}", "the pawn"),
    "black_to_pawn": _away("{their_king}", "the pawn"),
    "white_to_key": _away("{king}", "a key square"),
    "black_to_front": _away("{their_king}", "a defensive square"),
    "white_to_queening": _away("{king}", "the queening square"),
    "black_to_queening": _away("{their_king}", "the queening square"),
    "lead_to_pawn": _nearer("the pawn"),
    "lead_to_next": _nearer("{next}"),
    "lead_to_second": _nearer("{second}"),
    "lead_to_queening": _nearer("the queening square"),
    "lead_to_key": _key_race,
    "key_before_front": _key_or_front,
    "white_ahead": _ahead("{king}", "the pawn"),
    "black_ahead": _ahead("{their_king}", "the pawn"),
    "white_aside": _aside("{king}", "the pawn"),
    "black_aside": _aside("{their_king}", "the pawn"),
    "lead_to_file": _nearer("the pawn's file", limit=None),
    "white_on_short_side": _whether(
        "{king} is on the short side of the pawn", "{king} is not on the short side of the pawn"
    ),
    "same_side": lambda side: (
        "a king is on the pawn's file",
        "the kings are on the same side of the pawn",
        "the kings are on opposite sides of the pawn",
    )[side],
    "files_apart": _aside("{king}", "{their_king}"),
    "ranks_apart": _ahead("{their_king}", "{king}"),
    "opposition": lambda kind: (
        "the kings are not in opposition",
        "the kings are in distant or diagonal opposition",
        "the kings are in direct opposition",
    )[kind],
    "run": _whether("the pawn can run", "the pawn cannot run"),
    "take": _whether("the pawn falls", "the pawn does not fall"),
    "key": _whether("{king} gets to a key square", "{king} cannot get to a key square"),
    "front": _whether(
        "{their_king} gets to a defensive square", "{their_king} cannot get to a defensive square"
    ),
}
