"""The package as a guest in someone else's project."""

import json

import pytest
from host import Host

ROWS = "from (values (1, 'v', 1), (2, 'v', 0), (3, 'v', 1)) t(patient_id, variable, value)"
STUDY = {"variables": {"v": {"type": "binary"}}}
COLUMN_TYPES = """select table_schema, table_name, column_name, data_type from information_schema.columns
    where table_name like 'clinical_eval\\_\\_%' escape '\\' order by all"""


def test_with_no_study_it_builds_nothing_and_says_nothing(tmp_path):
    host = Host(tmp_path, None, predictions=ROWS)
    host.write("models/own.sql", "select 1 as one")
    outcome = host.attempt("--warn-error")
    assert outcome.ok and "clinical_eval" not in outcome.output
    assert set(host.query("select table_name from information_schema.tables").table_name) == {
        "own",
        "predictions",
    }


def test_it_compiles_before_its_inputs_are_built(tmp_path):
    host = Host(tmp_path, {**STUDY, "predictions": "answers", "labels": "answers"}, predictions=ROWS)
    host.write("models/answers.sql", ROWS)
    outcome = host.dbt("compile", "--warn-error")
    assert outcome.ok, outcome.output


class TestSmallestStudy:
    @pytest.fixture(scope="class")
    @classmethod
    def host(cls, tmp_path_factory):
        project = {"models": {"+materialized": "view", "+schema": "all_mine"}}
        host = Host(tmp_path_factory.mktemp("host"), STUDY, project=project, predictions=ROWS, labels=ROWS)
        macro = """{% macro generate_schema_name(custom, node) -%}
            {{ generate_schema_name_for_env(custom, node) }}{%- endmacro %}"""
        host.write("macros/schema.sql", macro)
        host.write("models/run.sql", "select 1 as one")
        return host.build("--warn-error")

    def test_the_hosts_settings_do_not_move_patient_ids_into_the_results(self, host):
        with_ids = host.query(COLUMN_TYPES).query("column_name == 'patient_id'")
        assert set(with_ids.table_schema) == {"main_clinical_eval_restricted"}
        tables = host.query("select table_name from duckdb_tables() where schema_name = 'main_clinical_eval'")
        assert {"clinical_eval__metrics", "clinical_eval__survival_curves"} <= set(tables.table_name)

    def test_every_table_and_column_for_users_is_described_in_the_warehouse(self, host):
        for listing in ["duckdb_tables()", "duckdb_columns()"]:
            rows = host.query(f"from {listing} where starts_with(table_name, 'clinical_eval__')")
            assert len(rows) > 20 and rows[rows.comment.fillna("") == ""].empty

    def test_every_table_for_users_has_a_test_of_its_grain(self, host):
        nodes = json.loads((host.folder / "target/manifest.json").read_text())["nodes"]
        tested = {node.get("attached_node") for node in nodes.values()}
        assert {key for key in nodes if key.startswith("model.clinical_eval.clinical_eval__")} <= tested
        assert not [key for key in nodes if "demo" in key]

    def test_empty_builds_keep_the_types_of_the_demo(self, host, demo):
        expected = demo.query(COLUMN_TYPES).drop(columns="table_schema")
        assert host.query(COLUMN_TYPES).drop(columns="table_schema").equals(expected)
        host.load(labels=ROWS + " where false")
        assert host.build("--warn-error").table("metrics").estimate.isna().all()
        assert host.build("--warn-error", "--empty").table("metrics").empty
        assert host.query(COLUMN_TYPES).drop(columns="table_schema").equals(expected)
