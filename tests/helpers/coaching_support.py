"""The curation commands, called in this process so that hundreds of calls take seconds."""

import json
import sys
import traceback

import pytest
from support import CARLSBAD, MINORITY_ATTACK, import_text, pgn_of, played
from typer.testing import CliRunner

from tabiya.casebase.curated import sharing
from tabiya.cli import app
from tabiya.common.errors import InputError

PLAN = "Minority attack: Rab1, b4-b5 if black pawn on c6 -- leave c6 weak"

NAJDORF = (
    "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be2 e5 Nb3 Be7 O-O O-O Be3 Be6 Qd2 Nbd7 a4 Rc8 a5 Qc7 "
    "Rfd1 Rfd8 Qe1 Qc6 Bf3 Bc4"
)

#: Games 1 and 2.
GAMES = pgn_of(
    played(MINORITY_ATTACK),
    White="Hübner, Robert",
    Black="Pupil, Ann",
    Date="1979.05.01",
    Result="1-0",
    Event="Club night",
    WhiteElo="2600",
    BlackElo="2100",
).replace("12. b4", "{ The lever. } 12. b4") + pgn_of(
    played(NAJDORF), White="Pupil, Ann", Black="Tal, Mikhail", Date="1988.??.??", Result="0-1"
)


class Coach:
    """Someone at the keyboard, with a case base."""

    def __init__(self, case_base, db, name="Ann"):
        self.case_base, self.env = case_base, {"TABIYA_DB": str(db), "TABIYA_AUTHOR": name}

    def with_games(self):
        import_text(self.case_base, GAMES)
        return self

    def __call__(self, *arguments, **env):
        result = CliRunner().invoke(app, arguments, env=self.env | env, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def json(self, *arguments):
        result = CliRunner().invoke(app, [*arguments, "--json"], env=self.env)
        assert result.exit_code == 0, "".join(traceback.format_exception(result.exception))
        return json.loads(result.stdout)

    def refused(self, *arguments, **env):
        with pytest.raises(InputError) as error:
            self(*arguments, **env)
        return str(error.value)

    def add(self, *options, position=CARLSBAD):
        return self.json("cases", "add", position, *options)["id"]

    def show(self, case_id):
        return self.json("cases", "show", case_id)

    def found(self, *options):
        listed = self.json("cases", "list", *options)
        return [each["id"] for each in listed["cases"] + listed["games"]]

    def exported(self):
        return self.case_base.curation.export_text()

    def takes(self, text):
        return sharing.import_text(self.case_base.database, [text], "file")


def editor(code):
    """The environment for an editor that runs some Python on the file's `text`."""
    script = (
        "import sys, pathlib; file = pathlib.Path(sys.argv[1]); text = file.read_text('utf-8'); "
        f"{code}; file.write_text(text, 'utf-8')"
    )
    # In hexadecimal it needs no quotation marks, which each system escapes in its own way.
    program = f"exec(bytes.fromhex('{script.encode().hex()}'))"
    return {"VISUAL": f'"{sys.executable}" -c "{program}"'}
