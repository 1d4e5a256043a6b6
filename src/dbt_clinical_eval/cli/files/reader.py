"""Loads one file of any supported format into a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from dbt_clinical_eval.cli.errors import InputError
from dbt_clinical_eval.cli.files import delimited, header
from dbt_clinical_eval.cli.files.location import EXCEL, PARQUET, Location
from dbt_clinical_eval.cli.files.quoting import identifier

# What R, SQL clients, Excel and PostgreSQL write for a missing value.
MISSING_MARKS = ("NA", "NULL", "#N/A", "\\N")


@dataclass(frozen=True)
class Loaded:
    table: str
    location: Location
    id_column: str
    columns: dict[str, str]  # lower-case name: the file's spelling
    text_columns: list[str]
    delimiter: str | None
    rows: int


@dataclass(frozen=True)
class Reader:
    db: duckdb.DuckDBPyConnection
    scratch: Path
    encoding: str = "utf-8"
    missing: Sequence[str] = MISSING_MARKS

    def load(self, role: str, location: Location, id_names: Sequence[str]) -> Loaded:
        table = f"inputs.{role}"
        self.db.execute("create schema if not exists inputs")
        delimiter = None
        if location.path.suffix.lower() in PARQUET:
            self._load_parquet(table, location)
        else:
            head = self._load_text(table, role, location, id_names)
            delimiter, location = head.delimiter, Location(location.path, head.sheet)
        relation = self.db.sql(f"select * from {table}")
        names = relation.columns
        position = header.find_id(names, id_names)
        if position is None:
            raise header.missing_id(location, id_names)
        [(rows,)] = relation.count("*").fetchall()
        texts = [name for name, kind in zip(names, relation.types, strict=True) if str(kind) == "VARCHAR"]
        return Loaded(table, location, names[position], {n.lower(): n for n in names}, texts, delimiter, rows)

    def _load_text(
        self, table: str, role: str, location: Location, id_names: Sequence[str]
    ) -> delimited.Header:
        body = self.scratch / "body.csv"
        if location.path.suffix.lower() in EXCEL:
            from dbt_clinical_eval.cli.files import excel

            head = excel.copy_body(location, body, id_names, role)
        else:
            head = delimited.copy_body(location, body, id_names, self.encoding)
        delimited.load_body(self.db, table, body, head, self.missing, location)
        body.unlink()
        return head

    def _load_parquet(self, table: str, location: Location) -> None:
        try:
            file = self.db.read_parquet(str(location.path), hive_partitioning=False)
        except duckdb.Error as error:
            raise InputError(f"{location} cannot be read as Parquet: {error}") from error
        names = header.column_names(file.columns, location)
        trimmed = [f"#{place} as {identifier(name)}" for place, name in enumerate(names, start=1) if name]
        self.db.execute(f"drop table if exists {table}")
        file.project(", ".join(trimmed)).create(table)
