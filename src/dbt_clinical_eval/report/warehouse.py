"""Reads one run's result tables, and refuses a mixture of runs."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dbt_clinical_eval.report.queries import PYTHON_TABLES, QUERIES
from dbt_clinical_eval.report.rows import Row, Rows

PREFIX = "clinical_eval__"
_REBUILD = "Rebuild them together with: dbt build --select package:clinical_eval"


class UnusableResults(Exception):
    """The result tables are missing, or are not those of one run."""


@dataclass(frozen=True)
class Warehouse:
    relations: Mapping[str, str]  # the result tables that exist: model name to quoted relation
    query: Callable[[str], pd.DataFrame]

    def rows(self, sql: str) -> Rows:
        names = {name.removeprefix(PREFIX): relation for name, relation in self.relations.items()}
        return Rows.of(self.query(sql.format_map(names)))


@dataclass(frozen=True)
class Results:
    run: Row
    study: dict[str, Any]
    tables: Mapping[str, Rows]

    @property
    def gate_failed(self) -> bool:
        return bool(self.tables["acceptance"].where(verdict="fail"))


def read_results(warehouse: Warehouse) -> Results:
    run = _read_run(warehouse)
    study = json.loads(run.study)
    wanted = [name for name in QUERIES if study["python"] or name not in PYTHON_TABLES]
    _require(warehouse, wanted)
    _check_one_run(warehouse, [name for name in wanted if name != "history"], run, study)
    tables = {name: warehouse.rows(QUERIES[name]) if name in wanted else Rows() for name in QUERIES}
    if _read_run(warehouse).run_id != run.run_id:
        raise UnusableResults(
            "a build replaced the tables while they were read. Try again when it has finished."
        )
    return Results(run, study, tables)


def _require(warehouse: Warehouse, names: list[str]) -> None:
    if missing := [PREFIX + name for name in names if PREFIX + name not in warehouse.relations]:
        raise UnusableResults(f"these result tables have not been built: {', '.join(missing)}.\n{_REBUILD}")


def _read_run(warehouse: Warehouse) -> Row:
    _require(warehouse, ["run"])
    run = warehouse.rows("select * from {run}").one()
    if run is None:
        raise UnusableResults(f"the result tables are empty, as after dbt build --empty.\n{_REBUILD}")
    return run


def _check_one_run(warehouse: Warehouse, names: list[str], run: Row, study: dict[str, Any]) -> None:
    selects = [f"select '{name}' as result, run_id from {{{name}}} group by run_id" for name in names]
    found = warehouse.rows(" union all ".join(selects))
    stale = {row.result for row in found if row.run_id != run.run_id}
    # An empty table names no run. These cannot be empty in this one.
    expected = {"metrics"} | ({"acceptance"} if study["acceptance"] else set())
    if study["survival"] and study["python"] and found.where(result="confusion_counts"):
        expected |= {"survival_summary", "survival_comparisons", "replication"}
    stale |= expected - set(found.distinct("result"))
    if stale:
        tables = ", ".join(PREFIX + name for name in sorted(stale))
        raise UnusableResults(
            f"the result tables come from different runs. These are not from the run in {PREFIX}run "
            f"({run.run_id}): {tables}.\n{_REBUILD}"
        )
