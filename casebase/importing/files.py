"""An import from end to end: games and curated cases, from files or online, and then the index."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from tabiya.casebase.curated import sharing
from tabiya.casebase.importing.filters import Filter
from tabiya.casebase.importing.importer import Importer, ImportReport
from tabiya.casebase.index.search_index import SearchIndex
from tabiya.casebase.pgn.files import Readable, read_batches, source_named
from tabiya.casebase.pgn.read import Batch, Skipped, read_pieces
from tabiya.casebase.store.database import Database
from tabiya.common.encodings import Decoder
from tabiya.common.errors import BrokenCaseBaseError, CaseBaseError, FetchError, InputError
from tabiya.common.files import MAX_BYTES
from tabiya.common.progress import Progress
from tabiya.common.textfiles import STANDARD_INPUT, DamagedFileError

COMPLETE_IT = "The games stored so far are safe: run the same import again for the rest."


class IncompleteImportError(FetchError):
    """Some online sources failed. All that did arrive is stored, and is in the `report`."""

    def __init__(self, failures: Sequence[str], report: ImportReport) -> None:
        kept = f". {COMPLETE_IT}" if report.games_seen else ""
        super().__init__("; ".join(dict.fromkeys(failures)) + kept)
        self.report = report


def import_files(
    database: Database,
    index: SearchIndex,
    names: Sequence[str | Path],
    collection: str | None,
    wanted: Filter,
    progress: Progress,
    decoder: Decoder | None,
) -> ImportReport:
    importer = Importer(database, collection, wanted)
    curated = _CuratedTexts()
    sources = [(name, source_named(name)) for name in names]
    failures = []

    def store(files: Sequence[Readable]) -> None:
        batches = read_batches(files, _label(files), progress, curated.set_aside, decoder)
        with closing(batches), index.keeping_up() as keep_up:
            for batch in batches:
                importer.add(batch)
                with database.reading() as connection:
                    keep_up(connection)

    try:
        if files := [Path(name) for name, source in sources if source is None]:
            store(files)
        for source in (source for _, source in sources if source):
            from tabiya.casebase.importing.online import fetched

            with fetched(source, database, collection, wanted, progress) as download:
                if download.size:
                    store([download])
            if isinstance(download.stop, KeyboardInterrupt):
                raise download.stop
            if download.stop:
                failures.append(download.shortfall)
        # After the games, to which they may refer.
        curated.store(database, importer.report)
        with database.reading() as connection:
            index.store(connection)
    except BrokenCaseBaseError:
        raise
    except CaseBaseError as error:
        cause = str(error) if str(error).endswith("?") else f"{error}."
        raise CaseBaseError(f"{cause} {COMPLETE_IT}") from error
    if failures:
        raise IncompleteImportError(failures, importer.report)
    return importer.report


def _label(files: Sequence[Readable]) -> str:
    if len(files) != 1:
        return f"Importing {len(files):,} files"
    return f"Importing {'standard input' if files[0] == STANDARD_INPUT else files[0].name}"


class _CuratedTexts:
    def __init__(self) -> None:
        self._texts: list[tuple[str, list[str]]] = []

    def set_aside(self, pieces: Iterator[str], name: str) -> Iterator[Batch]:
        """A `pgn.Reader` that keeps curated cases for later, and reads anything else as PGN."""
        try:
            kept, size, is_exchange = list[str](), 0, None
            while size <= MAX_BYTES and is_exchange is not False and (piece := next(pieces, "")):
                if is_exchange is None:  # A line may have been cut between two pieces.
                    is_exchange = sharing.is_exchange("".join(kept[-1:]) + piece)
                kept.append(piece)
                size += len(piece)
            if not is_exchange:
                yield from read_pieces(chain(kept, pieces), name)
                return
            self._texts.append((name, kept))
        except DamagedFileError as error:
            yield [Skipped(name, 1, str(error))]

    def store(self, database: Database, report: ImportReport) -> None:
        for name, pieces in self._texts:
            try:
                done = sharing.import_text(database, pieces, name)
            except InputError as error:
                report.skipped.append(Skipped(name, 1, str(error)))
                continue
            report.skipped += done.skipped
            report.curated.added += done.added
            report.curated.updated += done.updated
            report.curated.unchanged += done.unchanged
            report.curated.conflicts += done.conflicts
