"""What a failure leaves behind, and the exit code that it gives."""

import time
from concurrent.futures import ThreadPoolExecutor

import compare
import pytest
from projects import errors, on
from studies import NEW_RUN

PYTHON_MODEL = "int_clinical_eval__calibration_metrics"


def assert_fails_and_keeps_the_table(project, body, cause, meanwhile=lambda running: None):
    query = f"select * from {project.relation(PYTHON_MODEL)}"
    before = project.engine.query(query)
    header = "import pandas as pd\nfrom dbt_clinical_eval import frames\n\ndef model(dbt, session):\n"
    lines = [*body, "return frames.typed(pd.DataFrame({'x': range(2_000_000)}), {'x': 'int'})"]
    code = header + "".join(f"    {line}\n" for line in lines)
    (project.package / f"python_models/{PYTHON_MODEL}.py").write_text(code)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(project.dbt, "run", "--select", PYTHON_MODEL)
        meanwhile(running)
    assert running.result().code != 0
    assert cause in running.result().output
    project.engine.release()
    assert len(before) > 0
    assert compare.differences(before, project.engine.query(query)) == []


@on("duckdb", "postgres", "spark")
def test_an_error_in_a_python_model(small):
    assert_fails_and_keeps_the_table(small, ["1 / 0"], "ZeroDivisionError")


@on("postgres")
def test_a_connection_lost_while_rows_are_copied(small):
    def cut(running):
        query = "select pg_terminate_backend(pid) from pg_stat_activity where query like 'copy %__dbt_rows%'"
        while not running.done() and not small.engine.execute(query)[1]:
            time.sleep(0.02)

    assert_fails_and_keeps_the_table(small, [], "copy_expert", meanwhile=cut)


@on("spark")
def test_a_session_lost_before_rows_are_written(small):
    body = ["import pyspark", "jvm = pyspark.SparkContext._gateway.proc", "jvm.kill()", "jvm.wait()"]
    assert_fails_and_keeps_the_table(small, body, "Connection refused")


@on("duckdb", "postgres", "spark")
@pytest.mark.parametrize(
    ("at_least", "verdict", "code", "summary"),
    [
        (0.5, "pass", 0, "WARN=0 ERROR=0"),
        (0.8, "inconclusive", 0, "WARN=1 ERROR=0"),
        (0.95, "fail", 1, "ERROR=1"),
    ],
)
def test_gates_set_the_exit_code_and_leave_the_history_written(small, at_least, verdict, code, summary):
    # 16 of 20: the Wilson limits are 0.584 and 0.919.
    small.configure(acceptance=[{"variable": "flag", "metric": "sensitivity", "at_least": at_least}])
    finished = small.dbt("build", "--select", *NEW_RUN, "clinical_eval__acceptance")
    assert finished.code == code, errors(finished.output)
    assert summary in finished.output
    assert "SKIP=0" in finished.output
    assert small.table("acceptance").verdict.tolist() == [verdict]
    assert small.table("run").run_id[0] in set(small.table("history").run_id)
