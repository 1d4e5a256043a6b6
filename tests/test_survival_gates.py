import numpy as np
import pytest
from cases import Cases, cells
from host import Host, one

LOOSE = {"table": "replication", "metric": "hazard_ratio", "at_least": -100}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    labels, answers = cells((30, "yes", "yes"), (5, "yes", "no"), (60, "no", "no"), (5, "no", "yes"))
    days = np.random.default_rng(3).integers(1, 500, len(labels))
    cases = Cases()
    cases.add("onset", "date", ["2021-01-01"], {"m": ["2021-01-01"]})
    variable = {"type": "categorical", "levels": [True, False], "index_date": "onset"}
    cases.add(
        "v", variable, labels, {"m": answers, "skipper": [None, *answers[1:]]}, days=days, died=days % 2
    )
    criteria = [{"variable": "v", "class_label": True, **LOOSE}]
    study = {
        "variables": cases.variables,
        "survival": {"time": "days", "event": "died"},
        "acceptance": criteria,
    }
    host = Host(tmp_path_factory.mktemp("gates"), study, **cases.inputs())
    return host.build("--select", "+clinical_eval__acceptance")


def test_a_hazard_ratio_that_leaves_out_unanswered_patients_cannot_pass(host):
    verdicts = host.table("acceptance")
    assert one(verdicts, model="m", class_label="yes").verdict == "pass"
    assert one(verdicts, model="skipper").reason == "leaves out unanswered patients"


def test_an_own_clock_with_no_calendar_is_undefined_and_says_why(host):
    rows = host.table("replication").query("clock == 'own'")
    assert rows.ml_estimate.isna().all()
    assert set(rows.undefined_reason) == {"index_date needs survival.start_date"}
