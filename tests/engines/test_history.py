"""Each way that the history could be lost or doubled."""

from contextlib import contextmanager
from pathlib import Path

import pytest
import sqlglot
import studies
from host import one
from projects import errors, on
from studies import NEW_RUN

pytestmark = on("duckdb", "postgres", "spark")


def rows(frame):
    return set(frame.itertuples(index=False, name=None))


def after_history(hook):
    return {"clinical_eval": {"history": {"clinical_eval__history": {"+post-hook": hook}}}}


@contextmanager
def history_gains(project, runs):
    """Every stored row stays as it is, and the current metrics are added once if `runs` is 1."""
    before = project.table("history")
    assert len(before) > 0
    yield
    after = project.table("history")
    assert rows(before) <= rows(after)
    assert after.run_id.nunique() == before.run_id.nunique() + runs
    assert len(after) == len(before) + runs * len(project.table("metrics"))


def test_the_changes_are_from_the_last_run_of_the_same_study(small):
    previous_run = small.build("--select", *NEW_RUN).table("run").run_id[0]
    small.configure(confidence_level=0.5)
    assert small.build("--select", *NEW_RUN).table("history_changes").empty

    small.configure()
    small.load(**studies.small(found=10)[1])
    with history_gains(small, runs=1):
        small.build("--select", "+clinical_eval__history_changes")
    changes = small.table("history_changes")
    small.load(**studies.small()[1])
    small.build("--select", "+clinical_eval__history_changes")

    assert set(changes.previous_run_id) == {previous_run}
    fell = one(changes, metric="sensitivity", class_label="positive")
    assert (fell.previous_estimate, fell.estimate, fell.movement) == (0.8, 0.5, "down")
    assert fell.estimate_change == pytest.approx(-0.3)
    assert (fell.outside_previous_limits, fell.test_set_size, fell.previous_test_set_size) == (True, 40, 40)
    assert one(changes, metric="specificity", class_label="positive").movement == "unchanged"
    assert one(changes, metric="calibration_slope").movement == "added"
    assert one(small.table("history_changes"), metric="accuracy").movement == "up"


def test_a_full_refresh(small):
    with history_gains(small, runs=1):
        small.build("--full-refresh", "--select", *NEW_RUN)


@pytest.mark.parametrize("level", ["project", "package"])
def test_a_host_that_makes_everything_a_table(small, level):
    models = {"+materialized": "table", "+full_refresh": True}
    small.configure(models=models if level == "project" else {"clinical_eval": models})
    for _ in range(2):
        with history_gains(small, runs=1):
            small.build("--select", *NEW_RUN)


def test_an_empty_build(small):
    with history_gains(small, runs=0):
        small.build("--empty", "--select", "int_clinical_eval__history_rows+")
        small.build("--empty", "--full-refresh", "--select", *NEW_RUN)
        small.build("--select", "int_clinical_eval__history_rows+")


def test_a_build_that_refuses_its_inputs(small):
    inputs = studies.small()[1]
    small.load(labels=inputs["labels"].replace("no", "perhaps"))
    with history_gains(small, runs=0):
        refused = small.dbt("build", "--select", "+clinical_eval__history")
    small.load(**inputs)
    with history_gains(small, runs=1):
        small.build("--select", "+clinical_eval__history")
    assert refused.code == 1
    assert "20 unreadable label(s)" in refused.output


def test_a_failure_after_the_rows_are_added_then_retries(small):
    with history_gains(small, runs=1):
        small.configure(models=after_history("select no_such_column"))
        assert small.dbt("build", "--select", *NEW_RUN).code == 1
        small.configure()
        retried = small.dbt("retry")
        assert retried.code == 0, errors(retried.output)
        small.build("--select", "int_clinical_eval__history_rows+")


def test_a_build_killed_while_it_adds_rows(small):
    stall = "{% for _ in range(99999 if execute else 0) %}{{ log('stalled', true) }}{% endfor %}"
    small.configure(models=after_history(stall))
    with history_gains(small, runs=1):
        small.kill_build_at("stalled", "--select", *NEW_RUN)
        small.configure()
        small.build("--select", "int_clinical_eval__history_rows+")


def test_the_python_part_adds_its_rows_to_the_same_run(small):
    with history_gains(small, runs=1):
        sql_part = small.build("--select", *NEW_RUN).table("metrics")
        small.build("--select", "int_clinical_eval__calibration_metrics", *NEW_RUN[1:])
    assert len(small.table("metrics")) > len(sql_part)


def test_version_1_opens_and_a_newer_version_is_refused(small):
    store = small.relation("clinical_eval__history_store")

    def restore(script):
        small.engine.execute(f"drop table {store}{' cascade' * (small.engine.name == 'postgres')}")
        for statement in sqlglot.transpile(
            script.replace("history_store", store), "postgres", small.engine.name
        ):
            small.engine.execute(statement)
        return rows(small.table("history_store"))

    version_1 = Path(__file__).with_name("history_v1.sql").read_text()
    stored = restore(version_1.replace("1, timestamp", "2, timestamp"))
    refused = small.dbt("build", "--select", *NEW_RUN)
    assert refused.code == 1
    assert "format version 2" in refused.output
    assert rows(small.table("history_store")) == stored

    stored = restore(version_1)
    history = small.build("--select", *NEW_RUN).table("history")
    assert stored <= rows(history)
    assert len(history) == len(stored) + len(small.table("metrics"))
