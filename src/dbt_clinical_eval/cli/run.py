"""`clinical-eval run`: from files to a database and a report."""

import shutil
import sys
from contextlib import suppress
from pathlib import Path

import duckdb

from dbt_clinical_eval import report
from dbt_clinical_eval.cli import host, inputs
from dbt_clinical_eval.cli.build import build
from dbt_clinical_eval.cli.errors import CommandError, Exit, InputError
from dbt_clinical_eval.cli.export import export_tables
from dbt_clinical_eval.cli.files.quoting import identifier
from dbt_clinical_eval.cli.files.reader import MISSING_MARKS, Reader
from dbt_clinical_eval.cli.scratch import sole_use
from dbt_clinical_eval.cli.study_file import StudyFile

_REPORT, _TABLES, _REFUSED = "report.html", "tables", "refused"


def run(study: Path, folder: Path, csv: bool, encoding: str, decimal: str | None, min_count: int) -> Exit:
    file = StudyFile.read(study)
    _protect_inputs(file, folder)
    with sole_use(folder) as project:
        _evaluate(file, project, folder, encoding, decimal)
        return _write_outputs(folder, csv, min_count)


def _evaluate(file: StudyFile, project: Path, folder: Path, encoding: str, decimal: str | None) -> None:
    """Build on a copy of the database, so that a failure leaves the last results and their history whole."""
    database, draft = folder / host.DATABASE, project / host.DATABASE
    _copy_database(database, draft)
    with duckdb.connect(draft) as db:
        db.execute("drop schema if exists inputs cascade")
        missing = [mark for mark in MISSING_MARKS if mark not in file.spelled_values()]
        loaded_study = inputs.load_all(file, Reader(db, project, encoding, missing), decimal, _progress)
    host.write_project(project, loaded_study)
    _progress("Building the result tables")
    _build(project, folder)
    draft.replace(database)


def _write_outputs(folder: Path, csv: bool, min_count: int) -> Exit:
    database = folder / host.DATABASE
    _progress("Writing the report")
    with duckdb.connect(database, read_only=True) as db:
        warehouse = embedded_warehouse(db, host.RESULT_SCHEMA)
        if csv := csv or (folder / _TABLES / "run.csv").exists():  # an earlier export would go stale
            export_tables(db, warehouse.relations, folder / _TABLES)
        results = report.read_results(warehouse)
    document = report.compose(results, min_count)
    report.write_html(document, folder / _REPORT)
    print(report.headlines(document))
    print(f"Report:   {folder / _REPORT}\nDatabase: {database} (holds patient rows)")
    if csv:
        print(f"Tables:   {folder / _TABLES}")
    return Exit.GATE_FAILED if results.gate_failed else Exit.OK


def _progress(message: str) -> None:
    print(message, file=sys.stderr)


def _protect_inputs(file: StudyFile, folder: Path) -> None:
    outputs = [(folder / name).resolve() for name in (host.DATABASE, _REPORT, _TABLES, _REFUSED)]
    for path in (file.path, *(location.path for location in inputs.locate_all(file).values())):
        if any(path.resolve().is_relative_to(output) for output in outputs):
            raise InputError(
                f"{path} is an input, and lies where results are written. Choose another --output."
            )


def _copy_database(database: Path, draft: Path) -> None:
    if database.exists():
        try:
            duckdb.connect(database).close()  # folds in any write-ahead log
        except duckdb.Error as error:
            raise CommandError(
                f"{database} cannot be opened. Close any program that uses it.\n{error}"
            ) from error
        shutil.copy(database, draft)


def _build(project: Path, folder: Path) -> None:
    """Build. Where the package refuses the data, keep the database that lists the rows at fault."""
    refused = folder / _REFUSED / host.DATABASE
    with suppress(OSError):  # there is none, or the user keeps files of their own beside it
        refused.unlink()
        refused.parent.rmdir()
    try:
        build(project, folder / "logs")
    except InputError as error:
        if str(error).startswith("clinical_eval_study"):
            raise
        refused.parent.mkdir(exist_ok=True)
        (project / host.DATABASE).replace(refused)
        raise InputError(f"{error}\nThe tables of this attempt are in {refused}.") from error


def embedded_warehouse(db: duckdb.DuckDBPyConnection, schema: str) -> report.Warehouse:
    found = db.execute("select table_name from information_schema.tables where table_schema = ?", [schema])
    relations = {name: f"{schema}.{identifier(name)}" for (name,) in found.fetchall()}
    return report.Warehouse(relations, lambda sql: db.sql(sql).df())
