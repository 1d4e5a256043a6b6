"""Snowflake, BigQuery, Databricks and Redshift, which cannot be run here."""

import copy
import shutil

import compare
import dialects
import pytest
from projects import DuckDB


@pytest.fixture(scope="module", params=dialects.PARENTS)
def dialect(request):
    return request.param


@pytest.fixture(scope="module")
def rendered(reference, dialect):
    return dialects.render(reference, dialect)


def test_every_model_parses_resolves_and_keeps_to_the_dialect(reference, rendered, dialect):
    schema = dialects.stored_schema(reference, dialect)
    found = [
        f"{name}: {fault}"
        for name, sql in rendered.items()
        for fault in dialects.faults(sql, dialect, schema)
    ]
    assert "clinical_eval__metrics" in rendered
    assert not found, "\n".join(found)


def test_the_models_give_the_same_tables_when_transpiled_to_duckdb(reference, rendered, dialect, tmp_path):
    rebuilt = copy.copy(reference)
    rebuilt.engine = DuckDB(
        {"type": "duckdb", "path": shutil.copy(reference.engine.output["path"], tmp_path)}
    )
    models = reference.models()
    python_inputs = {
        ref["name"] for model in models.values() if model["language"] == "python" for ref in model["refs"]
    }
    found = []
    for name, sql in rendered.items():
        table, query = reference.relation(name), dialects.to_duckdb(sql, dialect)
        if name != "clinical_eval__run":  # the stored Python tables belong to the stored run
            kind = "view" if models[name]["config"]["materialized"] == "view" else "table"
            rebuilt.engine.execute(f"create or replace {kind} {table} as {query}")
        if name.startswith("clinical_eval__") or name in python_inputs:
            expected = reference.engine.query(f"from {table}")
            found += [
                f"{name}: {line}"
                for line in compare.differences(
                    expected, rebuilt.engine.query(query).rename(columns=str.lower)
                )
            ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("warehouse", "select_list", "fault"),
    [
        ("snowflake", "n / 2", "no float"),
        ("snowflake", "n as sample", "reserved word"),
        ("redshift", "avg(n)", "no float"),
        ("redshift", "substr(metric, 2)", "not known to exist"),
        ("redshift", "sum(n) over (order by metric)", "no rows frame"),
        ("redshift", "cast(n > 1 as varchar)", "a boolean is cast"),
        ("bigquery", "n % 2", "not an operator"),
        ("bigquery", "sum(n) over (partition by estimate)", "a float partitions"),
    ],
)
def test_the_checks_find_planted_faults(reference, warehouse, select_list, fault):
    sql = f"select {select_list} from {reference.relation('clinical_eval__metrics')}"
    [found] = dialects.faults(sql, warehouse, dialects.stored_schema(reference, warehouse))
    assert fault in found
