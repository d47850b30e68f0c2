"""Makes one game of two copies, with all that either has to say."""

from collections import defaultdict

from tabiya.casebase import _native
from tabiya.casebase.game import UNKNOWN_RESULT, Game, Note
from tabiya.casebase.pgn.write import reread, standard_notes

#: What a tag holds where the answer is not known: "?", "1999.??.??", "-", "*".
_BLANKS = "?.-* "

#: Tags that speak of how a copy was written, and not of the game.
_OF_ONE_COPY = frozenset(("PlyCount", "SetUp", "FEN", "Fen", "fen", "Result"))


def merged(kept: Game, new: Game) -> Game | None:
    """The better copy, with the other's notes and any tags that it lacks.

    Longer is better; then having notes; then having more tags. None if some note would be left
    without its move, or the whole would pass a limit, in which case both copies must be kept.
    """
    if new == kept:
        return kept
    ours, theirs = _known_tags(kept), _known_tags(new)
    if (new.plies, bool(new.notes_json), len(theirs)) > (
        kept.plies,
        bool(kept.notes_json),
        len(ours),
    ):
        kept, new, ours, theirs = new, kept, theirs, ours

    whole = _with_notes_of(new, kept) if new.notes_json else kept
    if whole is None:
        return None
    additions = _additions(ours, theirs)
    if kept.result == UNKNOWN_RESULT != new.result:
        additions["Result"] = new.result
    credit, other_credit = ours.get("Annotator"), theirs.get("Annotator", "")
    if credit and other_credit not in credit:
        additions["Annotator"] = f"{credit}; {other_credit}"
    if additions:
        whole = whole.with_tags(kept.tags | additions)
    try:
        return kept if whole == kept else reread(whole)
    except ValueError:
        return None


def _known_tags(game: Game) -> dict[str, str]:
    tags = game.tags.items()
    return {name: text for name, text in tags if name not in _OF_ONE_COPY and text.strip(_BLANKS)}


def _additions(ours: dict[str, str], theirs: dict[str, str]) -> dict[str, str]:
    """The tags that we lack, and the rest of a date that we have in part."""
    additions = {name: theirs[name] for name in theirs if name not in ours}
    date, other = (tags.get("Date", "").rstrip(_BLANKS) for tags in (ours, theirs))
    if other != date and other.startswith(date):
        additions["Date"] = theirs["Date"]
    return additions


def _with_notes_of(other: Game, better: Game) -> Game | None:
    """If those notes are on moves that `better` has in another order, it takes their order."""
    if not _notes_fit(other, better):
        if other.final_key != _keys(better)[other.plies]:
            return None
        reordered = better._replace(moves=other.moves + better.moves[len(other.moves) :])
        if not _notes_fit(better, reordered):
            return None
        better = reordered
    return better.with_notes(_joined(better, other))


def _keys(game: Game) -> list[int]:
    return _native.position_keys(game.start_fen, game.moves)


def _notes_fit(annotated: Game, target: Game) -> bool:
    """Whether each note follows the same move, from the same position, in both."""
    if target.moves.startswith(annotated.moves):
        return True
    one, other = _keys(annotated), _keys(target)
    return all(
        one[ply - 1 : ply + 1] == other[ply - 1 : ply + 1]
        for ply, _ in annotated.notes or ()
        if ply
    )


def _gists(game: Game) -> list[set[Note]]:
    """What each note says, however a program has respaced it or spelled its moves and glyphs."""
    return [
        {(ply, part) for part in (text.split() if text[0] == "$" else ["".join(text.split())])}
        for ply, text in standard_notes(game)
    ]


def _joined(game: Game, other: Game) -> list[Note]:
    present = set[Note]().union(*_gists(game))
    by_ply: defaultdict[int, list[str]] = defaultdict(list)
    for ply, text in game.notes or ():
        by_ply[ply].append(text)
    grown = set()
    for (ply, text), gist in zip(other.notes or (), _gists(other), strict=True):
        if not gist <= present:
            by_ply[ply].append(text)
            grown.add(ply)
    for ply in grown:
        # Glyphs, comments, variations: the order in which PGN readers expect them.
        by_ply[ply].sort(key=lambda text: (text[0] == "(", text[0] in "{;"))
    return [(ply, text) for ply in sorted(by_ply) for text in by_ply[ply]]
