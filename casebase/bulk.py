"""SQL for many rows at once, in each database's quickest form."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np
import orjson
import sqlalchemy as sa
from numpy.typing import NDArray

#: Well inside SQLite's limit of 32,766 parameters to a statement.
_ROWS_PER_INSERT = 250


def is_sqlite(connection: sa.Connection) -> bool:
    return connection.dialect.name == "sqlite"


def among(
    connection: sa.Connection, column: sa.ColumnElement[Any], values: Collection[int | str]
) -> sa.ColumnElement[bool]:
    """`column IN values` for any number of values: they travel as one parameter."""
    ordered = sorted(values)
    if is_sqlite(connection):
        listed = sa.func.json_each(orjson.dumps(ordered).decode()).table_valued("value")
        return column.in_(sa.select(listed.c.value))
    return column == sa.any_(sa.literal(ordered, sa.ARRAY(column.type)))


def numbers(connection: sa.Connection, query: sa.Select[Any]) -> NDArray[np.int64]:
    """A column of whole numbers. As one text, they come ten times faster than as rows."""
    (column,) = query.subquery().columns
    text = connection.scalar(sa.select(sa.func.aggregate_strings(sa.cast(column, sa.Text), ",")))
    return np.fromstring(text or "", dtype=np.int64, sep=",")


def insert(connection: sa.Connection, table: sa.Table, rows: Sequence[Sequence[Any]]) -> None:
    """Each row has a value for every column, in the table's order."""
    if not is_sqlite(connection):
        from tabiya.casebase.postgresql import copy_rows

        copy_rows(connection, table, rows)
        return
    # Plain tuples, many to a statement: SQLAlchemy's named values, and the driver's letting go of
    # the GIL at each statement, would otherwise be most of an import's time.
    columns = ",".join(f'"{column.name}"' for column in table.columns)
    one_row = f"({','.join('?' * len(table.columns))})"
    for start in range(0, len(rows), _ROWS_PER_INSERT):
        some = rows[start : start + _ROWS_PER_INSERT]
        connection.exec_driver_sql(
            f'INSERT INTO "{table.name}" ({columns}) VALUES {",".join([one_row] * len(some))}',
            tuple(chain.from_iterable(some)),
        )
