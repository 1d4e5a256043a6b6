"""dbt projects that build on any of the three engines, and connections that load and read their tables."""

import io
import itertools
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd
import psycopg2
import pytest
import sqlglot
import yaml
from host import ROOT

from dbt_clinical_eval import transfer

ENVIRONMENT = {"DO_NOT_TRACK": "1", "DBT_USE_COLORS": "false", "PYTHONPATH": str(ROOT / "src")}
PACKAGE_PARTS = ["dbt_project.yml", "macros", "models", "python_models", "demo", "profiles"]


@dataclass(frozen=True)
class Finished:
    code: int
    output: str


def on(*engines):
    """Run a test on each of these engines."""
    return pytest.mark.parametrize("engine", engines, indirect=True, scope="session")


def copy_package(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for part in PACKAGE_PARTS:
        if (ROOT / part).is_dir():
            shutil.copytree(ROOT / part, folder / part, dirs_exist_ok=True)
        else:
            shutil.copy(ROOT / part, folder / part)


def start_dbt(folder, arguments, python=sys.executable, environment=ENVIRONMENT):
    return subprocess.Popen(
        [Path(python).with_name("dbt"), *arguments],
        cwd=folder,
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def finish(process):
    output, _ = process.communicate()
    return Finished(process.returncode, output)


def cursor_rows(cursor):
    return (
        ([column[0] for column in cursor.description], cursor.fetchall()) if cursor.description else ([], [])
    )


class DuckDB:
    def __init__(self, output):
        self.output = output
        self.name = output["type"]

    def execute(self, sql):
        with duckdb.connect(self.output["path"]) as connection:
            return cursor_rows(connection.execute(sql))

    def query(self, sql):
        """The values as the engine's own client gives them."""
        names, rows = self.execute(sql)
        return pd.DataFrame(rows, columns=names, dtype=object)

    def store(self, statements):
        for statement in statements:
            self.execute(statement)

    def prepare(self, schema):
        """Make room for a project, and return its profile output."""
        self.store([f"create schema {schema}_inputs"])
        return {**self.output, "schema": schema}

    def dbt(self, folder, arguments):
        return finish(start_dbt(folder, arguments))

    def release(self):
        """Let another process open the warehouse."""


class Postgres(DuckDB):
    """analyst owns everything. dbt runs as evaluator, who may read the inputs and create in its schemas."""

    def execute(self, sql, user="evaluator"):
        address = {key: self.output[key] for key in ("host", "port", "dbname", "password")}
        with closing(psycopg2.connect(**address, user=user)) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor_rows(cursor)

    def store(self, statements):
        self.execute(";".join(statements), user="analyst")

    def prepare(self, schema):
        output = super().prepare(schema)
        grants = [
            f"grant usage on schema {schema}_inputs to evaluator",
            f"alter default privileges in schema {schema}_inputs grant select on tables to evaluator",
        ]
        for name in (schema, f"{schema}_clinical_eval", f"{schema}_clinical_eval_restricted"):
            grants += [f"create schema {name}", f"grant usage, create on schema {name} to evaluator"]
            grants += [f"grant usage on schema {name} to reporter"]
        self.store(grants)
        return {**output, "user": "evaluator"}


class Spark(DuckDB):
    """One process at a time can open the local metastore, so one worker runs both dbt and the queries."""

    worker = None

    def execute(self, sql):
        return self.call(spark_rows, self.output["server_side_parameters"], sql)

    def dbt(self, folder, arguments):
        return self.call(dbt_in_process, folder, arguments)

    def call(self, function, *arguments):
        self.worker = self.worker or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        return self.worker.submit(function, *arguments).result()

    def release(self):
        if self.worker:
            self.worker.shutdown()
        self.worker = None


ENGINES = {"duckdb": DuckDB, "postgres": Postgres, "spark": Spark}


def spark_rows(settings, sql):
    from pyspark.sql import SparkSession

    frame = SparkSession.builder.config(map=settings).enableHiveSupport().getOrCreate().sql(sql)
    return frame.columns, [tuple(row) for row in frame.collect()]


def dbt_in_process(folder, arguments):
    from dbt.cli.main import cli

    os.environ.update(ENVIRONMENT)
    os.chdir(folder)
    with redirect_stdout(io.StringIO()) as output:
        try:
            cli.main(list(arguments))
        except SystemExit as stop:
            return Finished(stop.code, output.getvalue())


class Project:
    """A host project with its own copy of the package, in schemas of its own. Without a study: the demo."""

    numbers = itertools.count(1)

    def __init__(self, engine, folder, study=None, **inputs):
        self.engine, self.folder, self.study = engine, folder, study
        self.schema = f"study{next(self.numbers)}"
        self.package = folder / "dbt_packages/clinical_eval" if study else folder
        self.relations = {name: f"inputs.{name}" for name in inputs}
        copy_package(self.package)
        profile = {"target": "test", "outputs": {"test": engine.prepare(self.schema)}}
        self.write("profiles.yml", {"clinical_eval": profile})
        if study:
            self.write("packages.yml", {"packages": [{"local": str(ROOT)}]})
            tables = [{"name": name} for name in inputs]
            source = {"name": "inputs", "schema": f"{self.schema}_inputs", "tables": tables}
            self.write("models/sources.yml", {"sources": [source]} if inputs else {})
            self.configure()
            self.load(**inputs)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False))

    def configure(self, models=None, **study_changes):
        study = {**self.relations, **self.study, **study_changes}
        project = {"name": "host", "profile": "clinical_eval", "vars": {"clinical_eval_study": study}}
        self.write("dbt_project.yml", {**project, "models": models or {}})

    def load(self, **inputs):
        """Each input is a typed frame, or that and a DuckDB select list over it."""
        for name, given in inputs.items():
            frame, select_list = given if isinstance(given, tuple) else (given, "*")
            table, dialect = f"{self.schema}_inputs.{name}", self.engine.name
            select = sqlglot.transpile(f"select {select_list} from {table}_rows", "duckdb", dialect)[0]
            self.engine.store(
                [
                    transfer.create_statement(frame, f"{table}_rows", dialect),
                    *transfer.insert_statements(frame, f"{table}_rows", dialect),
                    f"create table if not exists {table} as {select} limit 0",
                    f"truncate table {table}",
                    f"insert into {table} {select}",
                    f"drop table {table}_rows",
                ]
            )

    def dbt(self, *arguments):
        return self.engine.dbt(self.folder, [*arguments, "--profiles-dir", "."])

    def build(self, *arguments):
        finished = self.dbt("build", *arguments)
        assert finished.code == 0, errors(finished.output)
        return self

    def kill_build_at(self, marker, *arguments):
        """Start a build and kill it, with its children, once it prints `marker`."""
        self.engine.release()
        with start_dbt(self.folder, ["build", *arguments, "--profiles-dir", "."]) as process:
            assert any(marker in line for line in process.stdout), "the build ended by itself"
            os.killpg(process.pid, signal.SIGKILL)

    def models(self):
        """The package's models in the last dbt command's manifest, by name."""
        nodes = json.loads((self.folder / "target/manifest.json").read_text())["nodes"]
        return {node["name"]: node for key, node in nodes.items() if key.startswith("model.clinical_eval.")}

    def relation(self, name):
        is_result = name.startswith("clinical_eval__") and "__restricted_" not in name
        return f"{self.schema}_clinical_eval{'' if is_result else '_restricted'}.{name}"

    def table(self, name):
        return self.engine.query(f"select * from {self.relation('clinical_eval__' + name)}")


def errors(output):
    """dbt's closing summary, which repeats every error."""
    return output[max(output.rfind("Finished running"), 0) :][-8000:]
