"""Curated cases as PGN, each fit to be a chapter of a study. The words are the coach's own."""

from collections.abc import Iterator

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.curated.entries import Entry
from tabiya.casebase.curated.ids import Subject
from tabiya.casebase.curated.prose import case_in_words
from tabiya.casebase.game import Game
from tabiya.casebase.pgn.write import game_to_pgn, line_to_pgn, standard_notes
from tabiya.casebase.scope import Scope
from tabiya.casebase.search.cases import Query
from tabiya.common.english import counted
from tabiya.common.hops import filled_in
from tabiya.frontends.console.streams import notify
from tabiya.frontends.lesson.phrases import credited
from tabiya.frontends.lesson.study import clipped, comment
from tabiya.frontends.pgn_notes import merged_notes, unbroken
from tabiya.frontends.svg import PLAN_COLOURS, Arrow


def exported(case_base: CaseBase, scope: Scope, only_cases: bool) -> Iterator[str]:
    """The games, and after those of a collection its cases. Raises `InputError` for an unknown
    collection or player."""
    cases = case_base.find_cases(Query(scope))
    if only_cases and not cases:
        case_base.require_scope(scope)
        notify("There are no such curated cases.")
    if not only_cases:
        yield from case_base.export(scope)
    if only_cases or scope.collection is not None:
        yield from map(position_to_pgn, cases)
    elif cases:
        notify(f"Left out: {counted(len(cases), 'curated case')}. Add --curated --pgn for those.")


def case_to_pgn(subject: Subject) -> str:
    """In its game, if the case base has that."""
    assert subject.entry
    if subject.game and subject.ply is not None:
        return _in_its_game(subject.entry, subject.game, subject.ply)
    return position_to_pgn(subject.entry)


def position_to_pgn(case: Entry) -> str:
    """Its position, with no moves: a plan leaves out the replies, so it is told and drawn."""
    tags = {"Event": clipped(case.title), "ChapterName": clipped(case.title)}
    if source := case.source:
        tags |= {"White": source.white, "Black": source.black}
        tags |= {"Date": f"{source.year}.??.??"} if source.year else {}
    tags |= {"Annotator": case.text("author")} if case["author"] else {}
    notes = [(0, comment(case_arrows(case), case_in_words(case) or case.title))]
    return unbroken(line_to_pgn(case.board(), (), tags, notes, is_set_up=True))


def _in_its_game(case: Entry, game: Game, ply: int) -> str:
    """The whole game, with the case as a comment on its position."""
    words = f"{case.text('title').rstrip('.')}. " * bool(case["title"]) + case_in_words(case)
    ours, notes = (
        comment(case_arrows(case), credited(words, case.text("author"))),
        standard_notes(game),
    )
    here = merged_notes([note for at, note in notes if at == ply], [ours])
    notes = [*(each for each in notes if each[0] != ply), *((ply, note) for note in here)]
    # A study would credit the coach's words to whoever annotated the game.
    tags = {name: value for name, value in game.tags.items() if name != "Annotator"}
    annotated = game.with_tags(tags).with_notes(sorted(notes, key=lambda each: each[0]))
    return unbroken(game_to_pgn(annotated))


def case_arrows(case: Entry) -> list[Arrow]:
    board = case.board()
    return [
        Arrow(hop.source, hop.target, PLAN_COLOURS[plan.colour])
        for plan in case.plans()
        for hop in filled_in(board, (step.hop for step in plan.steps))
    ]
