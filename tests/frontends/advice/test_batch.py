"""A batch on several cores."""

import json
import os
import sys
from contextlib import closing

import pytest
from support import CARLSBAD

from tabiya.advisor.settings import Settings
from tabiya.casebase.pgn.positions import read_position
from tabiya.common.encodings import Decoder
from tabiya.common.errors import InputError
from tabiya.frontends.advice import batch
from tabiya.frontends.advice.workers import Workers

SETTINGS = Settings(engine=False)
LINES = ["nonsense", CARLSBAD, "e4 c5 Nf3", "", "f3 e5 g4 Qh4", *(f"{f}3" for f in "abcdefgh")]


@pytest.fixture
def answers(advisor, starter_db, tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "BYTES_PER_WORKER", 1)

    def on(cores):
        monkeypatch.setattr(os, "cpu_count", lambda: cores)
        file = tmp_path / "list.txt"
        file.write_text("\n".join(LINES), encoding="utf-8")
        for each in batch.answers_to(file, Decoder(), advisor, SETTINGS, str(starter_db)):
            yield str(each) if isinstance(each, InputError) else json.dumps(each.to_dict())

    return on


def test_a_worker_answers_as_the_advisor_does(advisor, starter_db):
    with closing(Workers(1, str(starter_db), SETTINGS)) as workers:
        reply = workers.ask(read_position(CARLSBAD)).result()
    assert reply.to_dict() == advisor.advise(CARLSBAD, engine=False).to_dict()


def test_more_cores_give_the_same_answers_in_the_same_order(answers):
    alone = list(answers(1))
    assert len(alone) == len(LINES) and list(answers(3)) == alone


def test_a_batch_goes_on_if_its_workers_stop_or_never_start(answers, monkeypatch, tmp_path):
    alone = list(answers(1))
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    assert list(answers(2)) == alone
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    assert list(answers(2)) == alone


def test_the_lines_before_an_error_are_answered(answers, monkeypatch):
    def failing(stream, decoder):
        yield from [read_position(CARLSBAD)] * 3
        raise InputError("unreadable")

    monkeypatch.setattr(batch, "positions_in", failing)
    given = []
    with pytest.raises(InputError, match="unreadable"):
        given.extend(answers(2))
    assert len(given) == 3
