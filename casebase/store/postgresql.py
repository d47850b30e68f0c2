"""What is particular to a case base on a PostgreSQL server."""

from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from tabiya.casebase.store.location import Server
from tabiya.common.errors import CaseBaseError

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
except ImportError as error:
    raise CaseBaseError(
        "a case base on PostgreSQL needs psycopg: pip install 'psycopg[binary]', "
        "or install Tabiya with its extra, as tabiya[postgresql]"
    ) from error

DriverError = psycopg.Error

CONNECT_SECONDS = 10

#: The advisory lock that writers take in turn: "tabiya" in ASCII.
_WRITERS_LOCK = 0x746162697961

BEGIN_READING = ("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",)


def begin_writing(patience: int) -> tuple[str, ...]:
    """A snapshot would date from before the wait, so each statement takes its own."""
    return (
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
        f"SET LOCAL lock_timeout = '{patience}s'",
        f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})",
    )


def engine(server: Server) -> sa.Engine:
    def connect() -> psycopg.Connection[Any]:
        options: dict[str, Any] = {
            "connect_timeout": CONNECT_SECONDS,
            "fallback_application_name": "tabiya",
            **conninfo_to_dict(server.url),
            **server.secrets,
            "client_encoding": "utf8",
        }
        return psycopg.connect(**options)

    # An advisor may stay open for hours, and outlive its connection.
    return sa.create_engine("postgresql+psycopg://", creator=connect, pool_pre_ping=True)


def copy_rows(connection: sa.Connection, table: sa.Table, rows: Iterable[Sequence[Any]]) -> None:
    driver: Any = connection.connection.driver_connection
    columns = ", ".join(f'"{column.name}"' for column in table.columns)
    with (
        driver.cursor() as cursor,
        cursor.copy(f'COPY "{table.name}" ({columns}) FROM STDIN') as copy,
    ):
        for row in rows:
            copy.write_row(row)
