"""A review, with the words, the graph and the arrows of the printed one."""

from tabiya.advisor.review.result import Chapter, Model, Moment, Review
from tabiya.frontends.review import marks as arrows
from tabiya.frontends.review import phrases
from tabiya.frontends.review.graph import graph_of
from tabiya.frontends.svg import PLAN_COLOURS, route_arrows
from tabiya.frontends.web.views.drawing import Data, marks, model_view, moves_view
from tabiya.frontends.web.views.tasks import moment_task


def review_view(review: Review) -> Data:
    graph = graph_of(review)
    return {
        "summary": review.summary,
        "notices": review.notices,
        "scores": [phrases.worth(score) for score in review.scores],
        "graph": {
            "points": graph.points,
            "ticks": [tick._asdict() for tick in graph.ticks],
            "levels": [level._asdict() for level in graph.levels],
        },
        "chapters": [_chapter(chapter) for chapter in review.chapters],
        "moments": [
            _moment(review, moment) | mark._asdict()
            for moment, mark in zip(phrases.all_moments(review), graph.moments, strict=True)
        ],
        "rest": phrases.swings(review) or phrases.no_moments(review),
    }


def _chapter(chapter: Chapter) -> Data:
    return {
        "title": chapter.title,
        "span": phrases.span(chapter),
        "text": chapter.text,
        "start": chapter.start,
        "end": chapter.end,
        "ply": chapter.ply,
        "marks": marks(arrows.plans_of(chapter)),
        "camps": [_camp(camp) for camp in phrases.camps(chapter) if chapter.phase != "opening"],
    }


def _camp(camp: phrases.ChapterSide) -> Data:
    ink = PLAN_COLOURS[camp.colour]
    return {
        "name": camp.name,
        "ink": ink,
        "aim": camp.aim,
        "plans": [
            {"text": phrases.masters_plan(plan), "marks": marks(route_arrows(plan.route, ink))}
            for plan in camp.plans
        ],
        "model": _model(camp.model),
        "followed": [
            {"text": phrases.pursuit(each), "ply": each.plies[0] + 1} for each in camp.followed
        ],
        "idle": phrases.NO_PURSUIT * camp.was_idle,
    }


def _moment(review: Review, moment: Moment) -> Data:
    return {
        "moves": phrases.marked(moment),
        "kind": phrases.heading(moment),
        "fall": phrases.fall(moment),
        "glyph": moment.glyph,
        "ink": "green" if moment.kind == "good move" else "red" if moment.theme else "yellow",
        "plies": moment.plies,
        "text": moment.text,
        "lines": [
            {"label": label, **(moves_view(board, moves) or {})}
            for label, board, moves in phrases.lines_in_san(review, moment)
        ],
        "model": _model(moment.model),
        "model_for": phrases.lesson_model(moment),
        "marks": marks(arrows.choice_at(review, moment)),
        "marks_after": marks(arrows.punishment_of(review, moment)),
        "task": moment_task(review, moment),
    }


def _model(model: Model | None) -> Data | None:
    return model_view(model.game, model.moves) if model else None
