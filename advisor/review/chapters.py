"""Tells each stretch of a game: how it arose, what masters do in it, and what the players did."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import chess

from tabiya.advisor.advice import Advice, Plan, Plans
from tabiya.advisor.diagnosis.assessment import WINNING
from tabiya.advisor.endings.catalogue import fitting
from tabiya.advisor.features.index import describe_structure
from tabiya.advisor.features.played_line import PlayedLine
from tabiya.advisor.features.point_count import PAWN_POINTS, count_points, with_article
from tabiya.advisor.review.first_pass import Turn
from tabiya.advisor.review.model_games import model_of_plan
from tabiya.advisor.review.plans_offered import USUAL, WORTH_TELLING, PlansByPly, is_notable, works
from tabiya.advisor.review.plans_played import plans_played_in
from tabiya.advisor.review.result import Chapter
from tabiya.advisor.review.scores import standing, worth_of
from tabiya.advisor.review.second_look import SecondLook
from tabiya.advisor.review.stretches import Stretch
from tabiya.casebase.index.features import index_position
from tabiya.casebase.openings import Opening
from tabiya.common.english import listed, side
from tabiya.common.material import in_pawns, lead_words, surplus
from tabiya.fuzzy_tables.structures import Structure

#: The plans of this many chapters, the longest, are searched. So many a side are told.
ADVISED, PLANS = 3, 2

#: A chapter's position is the first good one within this many plies of its start.
EARLY = 10

#: In plies.
THEORY_LASTS = 3

_RESULTS = {"white wins": "White wins", "black wins": "Black wins", "draw": "it is a draw"}


def up_to_the_decision(stretches: Sequence[Stretch], turns: Sequence[Turn]) -> list[Stretch]:
    """Once a side is winning for good, changes of structure get no chapters of their own."""
    scores = [worth_of(turn.best.score, turn.colour).centipawns for turn in turns]
    late = [
        each
        for each in stretches
        if each.phase == "middlegame"
        and (min(scores[each.start :]) >= WINNING or max(scores[each.start :]) <= -WINNING)
    ]
    if len(late) < 2:
        return list(stretches)
    rest = Stretch("middlegame", late[0].start, late[-1].end, is_rest=True)
    return [rest if each is late[0] else each for each in stretches if each not in late[1:]]


def chapters_of(
    stretches: Sequence[Stretch],
    look: SecondLook,
    plans_by_ply: PlansByPly,
    own: Sequence[Structure],
    opening: str,
    mistakes: Collection[int],
) -> list[Chapter]:
    """`opening` is its name, if it has one. `mistakes` are plies."""
    turns = look.turns
    keys = {stretch: _key_turn(stretch, turns, plans_by_ply) for stretch in stretches}
    open_to_plans = [s for s, turn in keys.items() if _has_precedent(turn, plans_by_ply)]
    advised = sorted(open_to_plans, key=lambda stretch: stretch.start - stretch.end)[:ADVISED]
    chapters = []
    for stretch, turn in keys.items():
        chapter = _outline(stretch, turn, turns, own, opening)
        if stretch.phase == "endgame":
            chapter = _with_theory(chapter, look)
        if stretch.phase == "middlegame":
            if stretch in open_to_plans:
                ask = look.advice if stretch in advised else look.unchecked_advice
                chapter = _with_plans(chapter, ask, turns)
            else:
                chapter = replace(chapter, text=f"{chapter.text} {_why_no_plans(turn)}".strip())
            chapter = replace(
                chapter, followed=tuple(plans_played_in(chapter, turns, plans_by_ply, mistakes))
            )
        chapters.append(chapter)
    return chapters


def _key_turn(stretch: Stretch, turns: Sequence[Turn], plans_by_ply: PlansByPly) -> Turn:
    """An early and calm one, where masters agree on a plan, as far as there is one."""
    if stretch.phase == "opening":
        return turns[stretch.end - 1]
    plies = [ply for ply in stretch.plies or range(stretch.end) if ply >= stretch.start]

    def merit(turn: Turn) -> tuple[bool, ...]:
        is_calm = not turn.board.is_check() and not turn.board.is_capture(turn.best.moves[0])
        if not _has_precedent(turn, plans_by_ply):
            return False, is_calm, not any(PlayedLine(turn.board, turn.best.moves[:4]).victims)
        return True, is_calm, not turn.is_tactical, any(plans_by_ply[turn.ply].usual())

    return max((turns[ply] for ply in plies[:EARLY]), key=merit)


def _has_precedent(turn: Turn, plans_by_ply: PlansByPly) -> bool:
    is_open = abs(turn.best.score.centipawns) < WINNING
    return is_open and turn.ply in plans_by_ply and plans_by_ply[turn.ply].has_precedent


def _outline(
    stretch: Stretch,
    key: Turn,
    turns: Sequence[Turn],
    own: Sequence[Structure],
    opening: str,
) -> Chapter:
    board, structure = key.board, None
    if stretch.phase == "opening":
        title = "Opening"
        text = f"{opening}. " * bool(opening)
        if stretch.end < len(turns):
            worth = worth_of(turns[stretch.end].best.score, turns[stretch.end].colour)
            text += f"As it ends, {standing(worth)}."
    elif stretch.phase == "endgame":
        title = _ending(board)
        now = standing(worth_of(key.best.score, key.colour, key.known[0]))
        ahead = next((c for c in chess.COLORS if in_pawns(surplus(board, c)) > 0), None)
        material = (
            "material is even"
            if ahead is None
            else f"{side(ahead)} {lead_words(surplus(board, ahead))}"
        )
        text = f"At move {board.fullmove_number} {material}: {now}."
    elif stretch.is_rest:
        title, text = "Rest of the middlegame", ""
    elif stretch.name:
        structure = describe_structure(index_position(board, None, own), board)
        title = structure_title(*stretch.name)
        first = stretch.plies[0]
        text = f"It arises with {turns[first - 1].label}." if first else ""
    else:
        title = "Middlegame"
        text = "No named structure lasts."
        if stretch.start and stretch.plies[0] == stretch.start:
            last = turns[stretch.start - 1]
            if last.board.pawns != last.after.pawns:
                text = f"After {last.label} no named structure lasts."
        text = f"{text} {_pawns(board)}"
    return Chapter(
        phase=stretch.phase,
        title=title,
        start=stretch.start,
        end=stretch.end,
        first_move=turns[stretch.start].board.fullmove_number,
        last_move=turns[stretch.end - 1].board.fullmove_number,
        text=text.strip(),
        ply=key.ply,
        fen=board.fen(),
        structure=structure,
    )


def opening_name(opening: Opening | None, tags: Mapping[str, str]) -> str:
    """By the moves. A game that begins from a later position has only its tags to go by."""
    tagged = filter(_is_known, (tags.get("Opening", ""), tags.get("Variation", "")))
    return str(opening) if opening else ": ".join(tagged)


def _with_theory(chapter: Chapter, look: SecondLook) -> Chapter:
    """The theoretical ending that lasted longest. One that was only passed through is not told."""
    turns = look.turns[chapter.start : chapter.end]
    names = [next((entry.name for entry, _ in fitting(turn.board)), None) for turn in turns]
    for name, plies in Counter(filter(None, names)).most_common():
        if plies < min(THEORY_LASTS, len(turns)):
            break
        for turn in [t for t, each in zip(turns, names, strict=True) if each == name][:EARLY]:
            if (ending := look.ending_at(turn)) and ending.name == name:
                result = f", and {_RESULTS[ending.result]}" if ending.result else ""
                since = f" from move {turn.board.fullmove_number}{result}"
                told = f"{name}{since * (turn.ply != chapter.ply)}. {ending.method}"
                return replace(chapter, text=f"{chapter.text} {told}", ending=ending)
    return chapter


def structure_title(name: str, has_usual_colours: bool) -> str:
    return name if has_usual_colours else f"{name} (colours reversed)"


def _with_plans(chapter: Chapter, ask: Callable[[Turn], Advice], turns: Sequence[Turn]) -> Chapter:
    """If the side that is not to move gets no plan that works, it gets those of its next turn."""

    def chosen(advice: Advice, colour: chess.Color) -> tuple[Plan, ...]:
        plans = advice.plans.of(colour) + advice.warnings.of(colour)
        common = [p for p in plans if p.support >= (WORTH_TELLING if works(p) else USUAL)]
        told = [p for p in plans if p.curated or (p in common and is_notable(p))]
        return tuple(told[:PLANS] or [p for p in common if p.support >= USUAL and works(p)][:1])

    key = turns[chapter.ply]
    answers = dict.fromkeys(chess.COLORS, ask(key))
    is_calm = chapter.ply + 1 < chapter.end and not key.is_tactical
    if is_calm and not any(map(works, chosen(answers[key.colour], not key.colour))):
        following = ask(turns[chapter.ply + 1])
        if following.has_precedent and not following.forced and chosen(following, not key.colour):
            answers[not key.colour] = following
    plans = Plans(*(chosen(answers[colour], colour) for colour in chess.COLORS))
    white, black = (
        model_of_plan(answers[colour], plans.of(colour)[0], colour, turns)
        if plans.of(colour)
        else None
        for colour in chess.COLORS
    )
    if plans == Plans():
        return replace(chapter, text=f"{chapter.text} The similar games agree on no plan.".strip())
    return replace(chapter, plans=plans, white_model=white, black_model=black)


def _why_no_plans(turn: Turn) -> str:
    if abs(turn.best.score.centipawns) >= WINNING:
        leader = side(worth_of(turn.best.score, turn.colour).centipawns > 0)
        return (
            f"{leader} is winning at move {turn.board.fullmove_number}, so plans count for little."
        )
    return "No master game is close enough to go by."


def _pawns(board: chess.Board) -> str:
    """What a coach would say of pawns that have no name."""
    count, facts = count_points(board), []
    for colour, account in zip(chess.COLORS, (count.white, count.black), strict=True):
        points = [p for p in (*account.assets, *account.weaknesses) if p.name in PAWN_POINTS]
        distinct = {point.squares: point for point in reversed(points)}.values()
        if texts := [with_article(point) for point in points if point in distinct][:2]:
            facts.append(f"{side(colour)} has {listed(texts)}")
    files = [
        f"{name}-"
        for name, file in zip("abcdefgh", chess.BB_FILES, strict=True)
        if not board.pawns & file
    ]
    if files:
        facts.append(f"the {listed(files)}{'files are' if files[1:] else 'file is'} open")
    if not facts:
        return ""
    return f"At move {board.fullmove_number} {'; '.join(facts)}."


def _ending(board: chess.Board) -> str:
    kinds = {"queen": board.queens, "rook": board.rooks}
    if board.knights and board.bishops:
        kinds["minor piece"] = board.knights
    else:
        kinds |= {"bishop": board.bishops, "knight": board.knights}
    names = [name for name, men in kinds.items() if men] or ["pawn"]
    return f"{listed(names)} ending".capitalize() if len(names) < 3 else "Ending"


def _is_known(tag: str) -> bool:
    return tag.strip() not in ("", "?", "-")
