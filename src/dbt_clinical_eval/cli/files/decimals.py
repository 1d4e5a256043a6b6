"""Rewrites numbers with decimal commas or thousands separators in the form that SQL reads.

`1,234` and `1.234` each have two readings. The other numbers of the column settle which, else those of the
file. Where nothing does, the reader stops.
"""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from dbt_clinical_eval.cli.errors import InputError
from dbt_clinical_eval.cli.files.quoting import identifier, literal
from dbt_clinical_eval.cli.files.reader import Loaded

MARKS = {"point": ".", "comma": ","}
_SPACES = r" '\x{2019}\x{a0}\x{202f}"
_SEPARATORS = {"point": f"[,{_SPACES}]", "comma": f"[.{_SPACES}]"}


@dataclass(frozen=True)
class NumberCells:
    """The cells of a column that hold numbers."""

    column: str
    rows: str = "true"
    may_be_text: bool = False  # then they are numbers only if all of them are


@dataclass(frozen=True)
class _Evidence:
    styles: set[str]
    ambiguous: str | None
    has_text: bool


def is_number(text: str, style: str) -> str:
    """SQL that tells whether the text is a number with this decimal mark."""
    whole = rf"(\d*|[1-9]\d{{0,2}}({_SEPARATORS[style]}\d{{3}})+)"
    pattern = rf"[+-]?{whole}(\d|[{MARKS[style]}]\d+)?([eE][+-]?\d+)?"
    return f"regexp_full_match(trim({text}), {literal(pattern)})"


def normalise(db: DuckDBPyConnection, loaded: Loaded, numbers: list[NumberCells], style: str | None) -> None:
    numbers = [cells for cells in numbers if cells.column in loaded.text_columns]
    if style != "comma" and loaded.delimiter != ";" and not _has_separators(db, loaded, numbers):
        return
    surveyed = {cells: _survey(db, loaded, cells) for cells in numbers}
    surveyed = {cells: seen for cells, seen in surveyed.items() if not (cells.may_be_text and seen.has_text)}
    in_file = {found for seen in surveyed.values() for found in seen.styles}
    for cells, seen in surveyed.items():
        chosen = _choose(seen, {style} if style else in_file, loaded, cells.column)
        column = identifier(cells.column)
        bare = f"regexp_replace({column}, {literal(_SEPARATORS[chosen])}, '', 'g')"
        db.execute(
            f"update {loaded.table} set {column} = replace({bare}, ',', '.') "
            f"where {cells.rows} and {is_number(column, chosen)}"
        )


def _has_separators(db: DuckDBPyConnection, loaded: Loaded, numbers: list[NumberCells]) -> bool:
    pattern = literal(_SEPARATORS["point"] + r"\d|\.\d{3}\.")
    tests = [f"(regexp_matches({identifier(cells.column)}, {pattern}) and {cells.rows})" for cells in numbers]
    return bool(
        db.sql(f"select 1 from {loaded.table} where {' or '.join(tests) or 'false'} limit 1").fetchall()
    )


def _survey(db: DuckDBPyConnection, loaded: Loaded, cells: NumberCells) -> _Evidence:
    [(point, comma, ambiguous, has_text)] = db.sql(
        f"""
        select
            bool_or(with_point and not with_comma),
            bool_or(with_comma and not with_point),
            min(cell) filter (with_point and with_comma and regexp_matches(cell, '[.,]')),
            bool_or(not with_point and not with_comma)
        from (
            select
                cell,
                {is_number("cell", "point")} as with_point,
                {is_number("cell", "comma")} as with_comma
            from (select {identifier(cells.column)} as cell from {loaded.table} where {cells.rows})
        )
        """
    ).fetchall()
    return _Evidence(
        {name for name, seen in (("point", point), ("comma", comma)) if seen}, ambiguous, has_text
    )


def _choose(seen: _Evidence, elsewhere: set[str], loaded: Loaded, column: str) -> str:
    place = f"{loaded.location}, column {column},"
    if len(seen.styles) > 1:
        raise InputError(
            f"{place} has numbers with a decimal point and others with a decimal comma. Use one."
        )
    for styles in (seen.styles, elsewhere):
        if len(styles) == 1:
            return next(iter(styles))
    if seen.ambiguous and ("," in seen.ambiguous or loaded.delimiter == ";" or elsewhere):
        raise InputError(
            f"{place} holds {seen.ambiguous.strip()}, where the mark could separate decimals or thousands. "
            "Say which mark is the decimal one, with --decimal comma or --decimal point."
        )
    return "point"
