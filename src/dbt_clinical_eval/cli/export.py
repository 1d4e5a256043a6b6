"""Writes the result tables as CSV."""

from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from dbt_clinical_eval.cli.files.quoting import identifier
from dbt_clinical_eval.report.warehouse import PREFIX


def export_tables(db: DuckDBPyConnection, relations: Mapping[str, str], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, relation in relations.items():
        if name == f"{PREFIX}history_store":  # history shows the same rows
            continue
        table = db.sql(f"select * from {relation}")
        cells = [
            _as_text(identifier(column)) if str(kind) == "VARCHAR" else identifier(column)
            for column, kind in zip(table.columns, table.types, strict=True)
        ]
        table.project(", ".join(cells)).write_csv(str(folder / f"{name.removeprefix(PREFIX)}.csv"))


def _as_text(column: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    is_formula = rf"regexp_matches({column}, '^\s*[=+@-]|^[\t\r]')"
    return f"case when {is_formula} then '''' || {column} else {column} end as {column}"
