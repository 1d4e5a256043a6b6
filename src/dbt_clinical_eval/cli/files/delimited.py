"""Loads a CSV or other delimited file as text columns."""

import csv
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from duckdb import DuckDBPyConnection

from dbt_clinical_eval.cli.errors import InputError
from dbt_clinical_eval.cli.files import header
from dbt_clinical_eval.cli.files.location import Location
from dbt_clinical_eval.cli.files.quoting import identifier, literal

_DELIMITERS = ",;\t|"
_FAULTS = {
    "MISSING COLUMNS": "has fewer cells than the header. Complete it, or remove it if it is a note",
    "TOO MANY COLUMNS": "has more cells than the header. Put quotes around a value that holds the delimiter",
    "UNQUOTED VALUE": "has a quote that is not closed, or text after a closing quote",
}


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: list[str]
    id_position: int
    sheet: str | None = None


def copy_body(location: Location, body: Path, id_names: Sequence[str], encoding: str) -> Header:
    """Copy what follows the header to `body`, as UTF-8 with Unix line ends."""
    try:
        with (
            location.path.open(encoding=encoding) as source,
            body.open("w", encoding="utf-8", newline="\n") as copy,
        ):
            for number, line in enumerate(islice(source, header.SEARCHED_ROWS), start=1):
                for delimiter in _DELIMITERS:
                    cells = _cells(line, delimiter)
                    if (position := header.find_id(cells, id_names)) is not None:
                        shutil.copyfileobj(source, copy)
                        return Header(number, delimiter, header.column_names(cells, location), position)
    except UnicodeError as error:
        raise InputError(
            f"{location} is not {encoding} text. Save it as CSV UTF-8, or name its encoding, "
            "as in --encoding cp1252 or --encoding utf-16."
        ) from error
    except csv.Error as error:
        raise InputError(f"{location} is not a delimited text file: {error}.") from error
    raise header.missing_id(location, id_names)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.lstrip("\ufeff")], delimiter=delimiter, skipinitialspace=True), [])


def load_body(
    db: DuckDBPyConnection, table: str, body: Path, head: Header, missing: Sequence[str], location: Location
) -> None:
    """Load the named columns, without empty rows, repeats of the header and a row of totals."""
    named = {f"c{position}": name for position, name in enumerate(head.names) if name}
    selected = ", ".join(f"nullif({cell}, '') as {identifier(name)}" for cell, name in named.items())
    is_blank = " and ".join(f"coalesce(ltrim({cell}), '') = ''" for cell in named)
    is_header = " and ".join(f"{cell} is not distinct from {literal(name)}" for cell, name in named.items())
    is_total = f"lower(c{head.id_position}) in ('total', 'totals', 'grand total')"
    db.execute(
        f"""
        create or replace table {table} as
        select {selected}
        from read_csv(
            $path, auto_detect = false, header = false, delim = $delimiter, quote = '"', escape = '"',
            columns = $columns, nullstr = $missing, allow_quoted_nulls = false, store_rejects = true
        )
        where not ({is_blank}) and not ({is_header}) and ({is_total}) is not true
        """,
        {
            "path": str(body),
            "delimiter": head.delimiter,
            "columns": {f"c{position}": "varchar" for position in range(len(head.names))},
            "missing": ["", *missing],
        },
    )
    # DuckDB's own error would quote the line, and with it a patient id.
    faults = db.execute(
        r"""
        select line, error_type from reject_errors
        where not regexp_full_match(csv_line, '[\s,;|\x1a]*') order by line limit 1
        """
    ).fetchall()
    db.execute("drop table reject_errors; drop table reject_scans")
    for line, fault in faults:
        raise InputError(f"{location}, line {head.line + line}, {_FAULTS.get(fault, 'cannot be read')}.")
