"""A game as PGN with its review in it. The user's tags, comments and variations all stay."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import chess

from tabiya.advisor.review.result import Chapter, Moment, Review, Worth
from tabiya.casebase.game import Game, Note
from tabiya.casebase.notes import comment_text
from tabiya.casebase.pgn.write import game_to_pgn, standard_notes
from tabiya.common.notation import numbered
from tabiya.frontends.pgn_notes import (
    arrow_commands,
    comment_note,
    merged_notes,
    unbroken,
    variation_note,
)
from tabiya.frontends.review import marks, phrases
from tabiya.frontends.svg import Arrow

_GLYPHS = {"?": "$2", "??": "$4", "?!": "$6", "!": "$1"}
_JUDGES_THE_MOVE = re.compile(r"\$[1-6]\b")


#: Where someone else has notes in a game, the review signs its comments, and claims none by a tag.
_AUTHOR = "Tabiya"
_SIGNATURE = f"{_AUTHOR}: "


def annotated(game: Game, review: Review) -> str:
    """A note that the game has already is not added again."""
    theirs: defaultdict[int, list[str]] = defaultdict(list)
    for ply, note in standard_notes(game):
        theirs[ply].append(note)
    is_shared = _has_another_author(game, review, theirs)
    ours: defaultdict[int, list[str]] = defaultdict(list)
    for ply, note in _notes(review, theirs, _SIGNATURE * is_shared):
        if not _is_said(note, theirs[ply]):
            ours[ply].append(note)
    notes = [
        (ply, note)
        for ply in sorted({*theirs, *ours})
        for note in merged_notes(theirs[ply], ours[ply])
    ]
    tags = {
        name: text for name, text in game.tags.items() if (name, text) != ("Annotator", _AUTHOR)
    }
    tags = tags if is_shared else tags | {"Annotator": _AUTHOR}
    return unbroken(game_to_pgn(game.with_tags(tags).with_notes(notes)))


def _has_another_author(game: Game, review: Review, theirs: defaultdict[int, list[str]]) -> bool:
    """Clock times and scores are nobody's, and what this review would write is its own."""
    ours: defaultdict[int, list[str]] = defaultdict(list)
    for ply, note in _notes(review, defaultdict(list), ""):
        ours[ply].append(note)
    return game.tags.get("Annotator", "").strip() not in ("", "?", _AUTHOR) or any(
        (note[0] == "(" or comment_text(note)) and not _is_said(note, ours[ply])
        for ply, notes in theirs.items()
        for note in notes
    )


def _notes(review: Review, theirs: defaultdict[int, list[str]], signature: str) -> Iterator[Note]:
    """One comment a position, since some programs show the arrows of only one."""
    words: defaultdict[int, list[str]] = defaultdict(list)
    arrows: defaultdict[int, list[Arrow]] = defaultdict(list)
    words[0] += [review.summary, *review.notices]
    for moment in phrases.all_moments(review):
        ply = moment.plies[0]
        words[ply + 1].append(_on_moment(moment))
        arrows[ply] += marks.choice_at(review, moment)[1:]  # Less the move that was played.
        arrows[ply + 1] += marks.punishment_of(review, moment)
        if not any(map(_JUDGES_THE_MOVE.match, theirs[ply + 1])):
            yield ply + 1, _GLYPHS[moment.glyph]
    for count, moment in enumerate(review.moments):
        yield from _variations(review, moment, review.moments[count + 1 :])
    for chapter in review.chapters:
        for each in chapter.followed:
            words[each.plies[-1] + 1].append(f"{phrases.pursuit(each)}.")
        if chapter.phase != "opening":
            words[chapter.ply].append(_on_chapter(chapter))
            arrows[chapter.ply] = arrows[chapter.ply] or marks.plans_of(chapter)
    for moment in review.moments:
        if moment.plies[0] and words[moment.plies[0]]:  # Those words are about something else.
            words[moment.plies[0]].append(_on_arrow(moment))
    for ply, score in enumerate(review.scores):
        has_score = any(note[0] != "(" and "[%eval" in note for note in theirs[ply])
        commands = arrow_commands(arrows[ply]) + _evaluation(score) * (ply > 0 and not has_score)
        if commands or words[ply]:
            yield ply, comment_note(commands, signature * bool(words[ply]) + " ".join(words[ply]))


def _is_said(note: str, others: Sequence[str]) -> bool:
    """Whether it is among them. A comment may differ by its score and its signature."""

    def bare(text: str) -> list[str]:
        if text[0] != "{":
            return text.split()
        return re.sub(rf"\[%eval\s[^]]*\]|{_AUTHOR}:", "", text[1:-1]).split() or text.split()

    return bare(note) in map(bare, others)


def _on_arrow(moment: Moment) -> str:
    if moment.plan and moment.kind == "drifting":
        return f"The green arrows show {moment.side.capitalize()}'s plan {moment.plan.moves}."
    return f"The green arrow shows {numbered(chess.Board(moment.fen), moment.better[:1])}."


def _on_moment(moment: Moment) -> str:
    moves = f", {moment.moves}" * (len(moment.plies) > 1)
    text = f"{phrases.heading(moment).capitalize()}{moves}. {moment.text}"
    if not moment.model:
        return text
    purpose = phrases.lesson_model(moment).replace("For", " for", 1) or ": "
    return f"{text} Model game{purpose}{phrases.model_game(moment.model)}."


def _on_chapter(chapter: Chapter) -> str:
    sentences = [f"{chapter.title}, {phrases.span(chapter)}.", chapter.text]
    for camp in phrases.camps(chapter):
        if camp.aim:
            sentences.append(f"{camp.name} wants {camp.aim}.")
        if camp.plans:
            plans = "; ".join(map(phrases.masters_plan, camp.plans))
            sentences.append(f"Masters' plans for {camp.name}: {plans}.")
        if camp.model:
            sentences.append(f"Model game: {phrases.model_game(camp.model)}.")
    return " ".join(sentences)


def _variations(review: Review, moment: Moment, later: Sequence[Moment]) -> Iterator[Note]:
    """The refutation branches off where the game left it, unless that is a moment of its own."""
    board, ply = chess.Board(moment.fen), moment.plies[0]
    yield ply + 1, variation_note(board, moment.better)
    line = (review.moves[ply], *moment.refutation)
    for at, san in enumerate(line):
        if ply + at == len(review.moves):
            board.pop()
            yield ply + at, variation_note(board, line[at - 1 :])
            return
        if san != review.moves[ply + at]:
            if not any(each.plies[0] == ply + at and each.better[0] == san for each in later):
                yield ply + at + 1, variation_note(board, line[at:])
            return
        board.push_san(san)


def _evaluation(score: Worth) -> str:
    if score.mate is None:
        return f"[%eval {score.centipawns / 100:.2f}]"
    return f"[%eval #{score.mate}]" if score.mate else ""
