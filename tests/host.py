"""A host project that installs the package and runs real dbt commands."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd
import yaml

ROOT = Path(__file__).resolve().parent.parent
RESTRICTED = {"error_cohorts", "rejected_rows", "review_queue", "chart_sample"}


@dataclass(frozen=True)
class Outcome:
    ok: bool
    output: str


def run_dbt(folder, *arguments):
    environment = {
        **os.environ,
        "DO_NOT_TRACK": "1",
        "PYTHONPATH": str(ROOT / "src"),
        "DBT_USE_COLORS": "false",
    }
    command = [str(Path(sys.executable).with_name("dbt")), *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return Outcome(done.returncode == 0, done.stdout + done.stderr)


def one(frame, **keys):
    """The single row with these values; None matches a null."""
    for column, value in keys.items():
        frame = frame[frame[column].isna() if value is None else frame[column] == value]
    assert len(frame) == 1, f"{len(frame)} rows match {keys}"
    return frame.iloc[0]


class Warehouse:
    """Reads what a build left in a DuckDB file."""

    def __init__(self, database, schema):
        self.database = database
        self.schema = schema

    def query(self, sql):
        with duckdb.connect(str(self.database)) as connection:
            return connection.sql(sql).df()

    def execute(self, sql):
        with duckdb.connect(str(self.database)) as connection:
            connection.execute(sql)

    def table(self, name):
        name = name.removeprefix("restricted_")
        if name in RESTRICTED:
            return self.query(f"from {self.schema}_clinical_eval_restricted.clinical_eval__restricted_{name}")
        return self.query(f"from {self.schema}_clinical_eval.clinical_eval__{name}")


class Host(Warehouse):
    """Inputs are frames or SQL selects, loaded as tables of a source named `inputs`."""

    def __init__(self, folder, study, *, project=None, **inputs):
        super().__init__(Path(folder) / "host.duckdb", "main")
        self.folder = Path(folder)
        self.inputs = {}
        self.project = project or {}
        (self.folder / "dbt_packages").mkdir(parents=True)
        (self.folder / "dbt_packages/clinical_eval").symlink_to(ROOT)
        self.write("packages.yml", {"packages": [{"local": str(ROOT)}]})
        output = {"type": "duckdb", "path": str(self.database), "threads": 2}
        self.write("profiles.yml", {"host": {"target": "test", "outputs": {"test": output}}})
        self.load(**inputs)
        self.set_study(study)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False))

    def load(self, **inputs):
        self.inputs.update(inputs)
        with duckdb.connect(str(self.database)) as connection:
            connection.execute("create schema if not exists inputs")
            for name, rows in inputs.items():
                if isinstance(rows, pd.DataFrame):
                    connection.register("frame", rows)
                    rows = "from frame"
                connection.execute(f"create or replace table inputs.{name} as {rows}")
        source = {"name": "inputs", "tables": [{"name": name} for name in self.inputs]}
        self.write("models/sources.yml", {"sources": [source]})

    def set_study(self, study):
        project = {"name": "host", "profile": "host", "flags": {"send_anonymous_usage_stats": False}}
        if study is not None:
            relations = {name: f"inputs.{name}" for name in self.inputs}
            project["vars"] = {"clinical_eval_study": {**relations, **study}}
        self.write("dbt_project.yml", {**project, **self.project})

    def dbt(self, *arguments):
        return run_dbt(self.folder, *arguments, "--profiles-dir", ".")

    def attempt(self, *arguments):
        return self.dbt("build", *arguments)

    def build(self, *arguments):
        outcome = self.attempt(*arguments)
        assert outcome.ok, outcome.output[-6000:]
        return self
