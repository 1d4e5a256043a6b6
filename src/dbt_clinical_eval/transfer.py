"""Move frames between pandas and a warehouse, over the connection that dbt already holds."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
from sqlglot import Dialect, exp

from dbt_clinical_eval import frames

SQL_TYPES = {"text": "text", "int": "bigint", "float": "double", "bool": "boolean"}
COPY_ESCAPES = str.maketrans({"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})

# BigQuery takes statements of up to 1,024,000 characters, and Snowflake 16,384 rows in a list of values.
INSERT_CHARACTERS = 900_000
INSERT_ROWS = 16_000


def read(adapter: Any, relation: str) -> pd.DataFrame:
    """The whole table, with lower-case column names and the dtypes that DuckDB would give."""
    query = f"select * from {relation}"
    columns = adapter.get_column_schema_from_query(f"{query} limit 0")
    if adapter.type() == "bigquery":  # the one adapter with no cursor
        rows = adapter.execute(query, fetch=True)[1].rows
    else:
        rows = adapter.connections.add_select_query(query)[1].fetchall()
    frame = pd.DataFrame(map(tuple, rows), columns=[column.name.lower() for column in columns], dtype=object)
    for name, column in zip(frame.columns, columns, strict=True):
        frame[name] = _with_dtype(frame[name], column.dtype.lower())
    return frame


def write(adapter: Any, frame: pd.DataFrame, relation: str) -> None:
    """Create the table `relation` from a frame that `frames.typed` or `frames.publish` made."""
    dialect = adapter.type()
    if dialect == "spark" and adapter.config.credentials.method == "session":
        _write_arrow(frame, relation)
        return
    adapter.execute(create_statement(frame, relation, dialect), auto_begin=True)
    if dialect == "postgres":
        _copy(adapter, frame, relation)
        return
    for statement in insert_statements(frame, relation, dialect):
        adapter.execute(statement)


def create_statement(frame: pd.DataFrame, relation: str, dialect: str) -> str:
    columns = [f"{name} {exp.DataType.build(SQL_TYPES[_kind(frame[name])]).sql(dialect)}" for name in frame]
    return f"create table {relation} ({', '.join(columns)})"


def insert_statements(frame: pd.DataFrame, relation: str, dialect: str) -> Iterator[str]:
    escape = Dialect.get_or_raise(dialect).generator().escape_str
    opening = r"$\{" if dialect in ("spark", "databricks") else "${"  # they substitute ${name} in a literal

    def literal(text: str) -> str:
        return f"'{escape(text)}'".replace("${", opening)

    rows = [f"({', '.join(cells)})" for cells in _cells(frame, "null", literal)]
    size = max(1, min(INSERT_ROWS, INSERT_CHARACTERS // (2 + max(map(len, rows), default=0))))
    for start in range(0, len(rows), size):
        yield f"insert into {relation} values {', '.join(rows[start : start + size])}"


def _with_dtype(column: "pd.Series[Any]", sql_type: str) -> "pd.Series[Any]":
    if re.search("float|double|real|numeric|decimal", sql_type):
        return column.astype("float64")
    if re.search("int|long|fixed", sql_type):  # Snowflake calls its integers fixed
        return column.astype("float64" if column.hasnans else "int64")
    if "bool" in sql_type:
        return column.astype("boolean" if column.hasnans else "bool")
    return column


def _kind(column: "pd.Series[Any]") -> str:
    for kind, dtype in frames.DTYPES.items():
        if column.dtype == dtype:
            return kind
    raise TypeError(f"column {column.name} has dtype {column.dtype}; return frames.typed(...) from the model")


def _cells(frame: pd.DataFrame, null: str, spell_text: Callable[[str], str]) -> Iterator[tuple[str, ...]]:
    # With 17 digits a float comes back exact, and with an exponent no warehouse reads it as a decimal.
    spellings: dict[str, Callable[[Any], str]] = {"text": spell_text, "float": "{:.16e}".format}
    columns = []
    for name in frame:
        spell = spellings.get(_kind(frame[name]), str)
        values = zip(frame[name].tolist(), frame[name].isna().tolist(), strict=True)
        columns.append([null if is_null else spell(value) for value, is_null in values])
    return zip(*columns, strict=True)


def _copy(adapter: Any, frame: pd.DataFrame, relation: str) -> None:
    rows = _cells(frame, r"\N", lambda text: text.translate(COPY_ESCAPES))
    lines = io.StringIO("".join("\t".join(cells) + "\n" for cells in rows))
    cursor = adapter.connections.get_thread_connection().handle.cursor()
    cursor.copy_expert(f"copy {relation} from stdin", lines)


def _write_arrow(frame: pd.DataFrame, relation: str) -> None:
    import pyarrow
    from pyspark.sql import SparkSession

    table = pyarrow.Table.from_pandas(frame, preserve_index=False)
    SparkSession.active().createDataFrame(table).write.saveAsTable(relation)
