"""Verifies all that a case base holds, and mends what can be mended."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from tabiya.casebase.casebase import CaseBase
from tabiya.casebase.collection import DEFAULT
from tabiya.casebase.curated import upkeep
from tabiya.casebase.game import Game
from tabiya.casebase.pgn.read import checked_setup
from tabiya.casebase.pgn.write import reread
from tabiya.casebase.store import bulk, records
from tabiya.casebase.store.schema import GAMES_PER_BLOCK, counters, games, members
from tabiya.casebase.upkeep.backup import copy_into, dated_file
from tabiya.common.errors import CaseBaseError
from tabiya.common.progress import Progress


@dataclass
class CheckReport:
    games: int = 0
    problems: list[str] = field(default_factory=list)
    #: The problems that a repair put right, and the copy that it made first.
    repaired: list[str] = field(default_factory=list)
    backup: str | None = None
    #: Whether a repair could do anything about the problems.
    repairable: bool = False
    index_rebuilt: bool = False
    #: How many of the index's files were missing, out of date or damaged.
    index_files_mended: int = 0


@dataclass
class _Faults:
    unreadable: dict[int, str] = field(default_factory=dict)
    #: Games whose columns disagree with their tags and moves, as they should be.
    mislabelled: dict[int, Game] = field(default_factory=dict)
    homeless: list[int] = field(default_factory=list)
    #: Ids that are in a collection but have no game.
    missing: list[int] = field(default_factory=list)
    unindexed: list[int] = field(default_factory=list)
    counters_wrong: bool = False
    curated: list[str] = field(default_factory=list)

    def in_words(self) -> list[str]:
        return [
            *(f"game {i} is damaged: {why}" for i, why in self.unreadable.items()),
            *(f"game {i} is not filed as its tags and moves say" for i in self.mislabelled),
            *(f"game {i} is in no collection" for i in self.homeless),
            *(f"game {i} is in a collection, but is missing" for i in self.missing),
            *(f"the games from {i} on are left out of the index" for i in self.unindexed),
            *["the record of the last game id is wrong"] * self.counters_wrong,
            *self.curated,
        ]


def check(case_base: CaseBase, *, repair: bool = False) -> CheckReport:
    """The index is built afresh, unless a damaged game prevents it. Only a repair writes SQL."""
    database, progress = case_base.database, case_base.progress
    if damage := _damage_to_the_file(case_base):
        return CheckReport(problems=damage)
    with database.reading() as connection:
        faults = _faults(connection, progress)
    report = CheckReport(problems=faults.in_words())

    if repair and report.problems:
        with database.writing() as connection:
            copy = dated_file(case_base.location.backup_folder)
            copy_into(connection, copy, progress)
            # Someone may have written since the first look.
            _mend(connection, _faults(connection, progress))
            faults = _faults(connection, progress)
        left = set(faults.in_words())
        report.repaired = [problem for problem in report.problems if problem not in left]
        report.problems, report.backup = faults.in_words(), str(copy)
    report.repairable = bool(report.problems) and not repair

    with database.reading() as connection:
        report.games = records.count_games(connection)
        if not faults.unreadable:
            mended = case_base.index.rebuild(connection)
            report.index_rebuilt, report.index_files_mended = mended is not None, mended or 0
    return report


def _damage_to_the_file(case_base: CaseBase) -> list[str]:
    """A server looks after its own pages."""
    if case_base.path is None:
        return []
    try:
        with case_base.database.reading() as connection:
            found = connection.exec_driver_sql("PRAGMA integrity_check(10)").scalars().all()
    except CaseBaseError as error:
        return [str(error)]
    return [f"the file is damaged: {' '.join(each.split())}" for each in found if each != "ok"]


def _faults(connection: sa.Connection, progress: Progress) -> _Faults:
    faults = _Faults(curated=upkeep.problems(connection))
    stamped = set(records.block_stamps(connection))
    last_id = 0
    with progress.task("Checking the games", records.count_games(connection)) as advance:
        for last_id, game, collections in records.filed_games(connection):
            try:
                if (sound := _as_it_should_be(game)) != game:
                    faults.mislabelled[last_id] = sound
            except ValueError as error:
                faults.unreadable[last_id] = str(error)
            if not collections:
                faults.homeless.append(last_id)
            if last_id // GAMES_PER_BLOCK not in stamped:
                stamped.add(last_id // GAMES_PER_BLOCK)
                faults.unindexed.append(last_id)
            advance(1)
    without_game = ~sa.exists().where(games.c.id == members.c.game_id)
    faults.missing = sorted(
        set(connection.scalars(sa.select(members.c.game_id).where(without_game)))
    )
    recorded = connection.scalars(sa.select(counters.c.last_game_id)).all()
    faults.counters_wrong = len(recorded) != 1 or recorded[0] < last_id
    return faults


def _as_it_should_be(game: Game) -> Game:
    """Raises ValueError. SQLite lets any column hold any type."""
    try:
        if game.start_fen and checked_setup(game.start_fen)[0] != game.start_fen:
            raise ValueError("its first position is not legal")
        if not all(0 <= ply <= game.plies for ply, _ in game.notes or ()):
            raise ValueError("a note is on a move that it does not have")
        return reread(game)
    except (TypeError, AttributeError, IndexError) as error:
        raise ValueError("its tags, moves or notes are not in their form") from error


def _mend(connection: sa.Connection, faults: _Faults) -> None:
    """Damaged games are taken out, so that importing them again can put them right."""
    if faults.counters_wrong:
        last_id = connection.scalar(sa.select(sa.func.max(games.c.id))) or 0
        records.set_counters(connection, last_id, records.edition(connection) + 1)
    records.file_games(connection, faults.homeless, DEFAULT)
    records.replace_games(connection, faults.mislabelled)
    for game_id in faults.unreadable:
        records.delete_game(connection, game_id)
    gone = bulk.among(connection, members.c.game_id, faults.missing)
    connection.execute(members.delete().where(gone))
    records.restamp(connection, [*faults.unindexed, *faults.missing])
    upkeep.repair(connection)
