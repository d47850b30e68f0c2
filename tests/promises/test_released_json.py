"""The JSON of the commands and the routes, as each release had it."""

import pytest
from released_questions import QUESTIONS
from released_shapes import changes, read, shape_of, unseen
from released_user import RELEASES, recorded


@pytest.mark.parametrize("group", QUESTIONS)
def test_every_field_is_there_with_its_type(group, tmp_path, starter_db):
    found = shape_of(QUESTIONS[group](tmp_path, starter_db))
    for release in RELEASES:
        groups = recorded(release, "fields.json")
        every = {path: types for each in groups.values() for path, types in read(each).items()}
        assert list(changes(every, found)) == [], release.name
        assert unseen(read(groups.get(group, {})), found) == [], "ask so that an answer has these"


RELEASED = shape_of([("answer", {"share": 0.5, "steps": [{"to": "b4"}]})])


@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        ({"share": 1, "steps": [{"to": "b5", "new": 1}], "new": None}, True),
        ({"steps": [{"to": "b4"}]}, False),
        ({"share": "0.5", "steps": [{"to": "b4"}]}, False),
        ({"share": None, "steps": [{"to": "b4"}]}, False),
        ({"share": 0.5, "steps": [{"to": "b4"}, {}]}, False),
        ({"share": 0.5, "steps": []}, False),
    ],
)
def test_only_additions_pass_the_comparison(answer, passes):
    found = shape_of([("answer", answer)])
    assert passes == (not [*changes(RELEASED, found), *unseen(RELEASED, found)])
