"""SQL for many rows at once, in each database's quickest form."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from importlib import import_module
from itertools import chain, islice
from typing import Any

import numpy as np
import orjson
import sqlalchemy as sa
from numpy.typing import NDArray

#: Well inside SQLite's limit of 32,766 parameters to a statement.
_ROWS_PER_INSERT = 250

# These change no value. But without them, the driver raises and catches two errors in its search
# for an adapter for each NULL and BLOB, which is a quarter of the time of an insert.
sqlite3.register_adapter(bytes, bytes)
sqlite3.register_adapter(type(None), {None: None}.get)


def is_sqlite(connection: sa.Connection) -> bool:
    return connection.dialect.name == "sqlite"


def among(
    connection: sa.Connection, column: sa.ColumnElement[Any], values: Collection[int | str]
) -> sa.ColumnElement[bool]:
    """`column IN values` for any number of values: they travel as one parameter."""
    if is_sqlite(connection):
        return column.in_(sa.select(listed(connection, column, values)))
    return column == sa.any_(sa.literal(sorted(values), sa.ARRAY(column.type)))


def listed(
    connection: sa.Connection, like: sa.ColumnElement[Any], values: Collection[int | str]
) -> sa.ColumnElement[Any]:
    """The values as a column to select from, in order."""
    if is_sqlite(connection):
        as_json = orjson.dumps(sorted(values)).decode()
        return sa.func.json_each(as_json).table_valued("value").c.value
    array = sa.literal(sorted(values), sa.ARRAY(like.type))
    return sa.func.unnest(array).table_valued("value").render_derived().c.value


def insert_missing(connection: sa.Connection, table: sa.Table, rows: "sa.Select[Any, Any]") -> None:
    """Those of the rows whose keys are not in the table yet."""
    dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
    # Without a WHERE, SQLite would take the ON CONFLICT for part of a join.
    statement = dialect.insert(table).from_select(table.columns.keys(), rows.where(sa.true()))
    connection.execute(statement.on_conflict_do_nothing())


def numbers(connection: sa.Connection, query: sa.SelectBase) -> NDArray[np.int64]:
    """An array for each column of integers. As text, they come ten times faster than as rows."""
    joined = (sa.func.aggregate_strings(sa.cast(c, sa.Text), ",") for c in query.subquery().columns)
    texts = connection.execute(sa.select(*joined)).one()
    return np.array([np.fromstring(text or "", dtype=np.int64, sep=",") for text in texts])


def tuples(connection: sa.Connection, query: sa.Executable) -> list[Any]:
    """The driver's own rows, for columns of numbers, texts and bytes, which need no converting."""
    with connection.execute(query) as result:
        return list(result.cursor.fetchall())


def insert(connection: sa.Connection, table: sa.Table, rows: Iterable[Sequence[Any]]) -> None:
    """Each row has a value for every column, in the table's order."""
    if not is_sqlite(connection):
        from tabiya.casebase.store.postgresql import copy_rows

        copy_rows(connection, table, rows)
        return
    # Plain tuples, many to a statement: SQLAlchemy's named values, and the driver's letting go of
    # the GIL at each statement, would otherwise be most of an import's time. "OR FAIL" spares
    # SQLite saving each page that a statement touches: on an error all is rolled back anyway.
    columns = ",".join(f'"{column.name}"' for column in table.columns)
    one_row = f"({','.join('?' * len(table.columns))})"
    remaining = iter(rows)
    while some := list(islice(remaining, _ROWS_PER_INSERT)):
        connection.exec_driver_sql(
            f'INSERT OR FAIL INTO "{table.name}" ({columns}) '
            f"VALUES {','.join([one_row] * len(some))}",
            tuple(chain.from_iterable(some)),
        )
