"""Hands a lesson on: to its files, and to standard output."""

import json
from dataclasses import asdict

from tabiya.advisor.lessons.lesson import Lesson
from tabiya.common.errors import InputError
from tabiya.frontends.console.streams import notify
from tabiya.frontends.lesson.study import study_of
from tabiya.frontends.lesson.terminal import show_contents, show_lesson
from tabiya.frontends.lesson.worksheet import worksheet_of
from tabiya.frontends.review.outputs import Outputs, write_and_say


def deliver(lesson: Lesson, outputs: Outputs) -> None:
    """Raises `InputError` if a file cannot be written."""
    notify(*lesson.notices)
    if outputs.pgn and not (lesson.models or lesson.exercises):
        raise InputError(
            "the lesson has no model game and no exercise, so there is no PGN to write"
        )
    for out, form, kind in ((outputs.pgn, study_of, "PGN"), (outputs.html, worksheet_of, "HTML")):
        if out:
            write_and_say(out, form(lesson), kind)
    if outputs.as_json:
        print(json.dumps(asdict(lesson)))
    elif outputs.prints:
        (show_contents if outputs.pgn or outputs.html else show_lesson)(lesson)
