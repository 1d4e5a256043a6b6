"""A small study with known counts, and the exit-code check that every engine must pass."""

import re

import pandas as pd
from host import ROOT

# site, label, answers of New, Skipper and Old, patients
CELLS = [
    ("A", "yes", "yes", "yes", "yes", 60),
    ("A", "yes", "yes", "yes", "no", 35),
    ("A", "yes", "no", "no", "no", 5),
    ("A", "no", "yes", "yes", "no", 5),
    ("A", "no", "no", "no", "no", 95),
    ("B", "yes", "yes", "yes", "yes", 13),
    ("B", "yes", "no", "no", "no", 7),
    ("B", "no", "yes", "yes", "yes", 2),
    ("B", "no", "no", "no", "no", 75),
    ("B", "no", "no", "cannot tell", "no", 3),
]
STUDY = {
    "variables": {"Met": {"type": "binary"}},
    "strata": ["site"],
    "baseline_model": "Old",
}
# New's sensitivity is 108 / 120 = 0.9, with Wilson limits 0.833 and 0.942.
SENSITIVITY = {"variable": "Met", "model": "New", "metric": "sensitivity"}


def inputs():
    rows = pd.DataFrame(CELLS, columns=["site", "label", "New", "Skipper", "Old", "n"])
    rows = rows.loc[rows.index.repeat(rows.n)].assign(patient_id=range(rows.n.sum()), variable="Met")
    return {
        "patients": rows[["patient_id", "site"]],
        "labels": rows[["patient_id", "variable"]].assign(value=rows.label),
        "predictions": rows.melt(["patient_id", "variable"], ["New", "Skipper", "Old"], var_name="model"),
    }


def add_gated_model(host):
    host.write("selectors.yml", (ROOT / "selectors.yml").read_text())
    host.write(
        "models/cohort.sql",
        "-- depends_on: {{ ref('clinical_eval', 'clinical_eval__acceptance') }}\nselect 1 as id",
    )


def status(outcome, node):
    """What dbt last reported for a node: OK, PASS, WARN, FAIL, ERROR or SKIP."""
    return re.findall(rf"\d+ of \d+ ([A-Z]+) [^\n]*\b{node}\b", outcome.output)[-1]


def check_exit_codes(host):
    """`host` holds a finished build of STUDY on inputs(), and add_gated_model()."""

    def judge(*criteria):
        host.set_study({**STUDY, "acceptance": list(criteria)})
        outcome = host.attempt("--select", "clinical_eval__acceptance+")
        tests = ["clinical_eval_no_criterion_fails", "clinical_eval_no_criterion_is_inconclusive", "cohort"]
        return outcome, [outcome.ok, *(status(outcome, node) for node in tests)]

    _, statuses = judge({**SENSITIVITY, "at_least": 0.8})
    assert statuses == [True, "PASS", "PASS", "OK"]
    assert list(host.table("acceptance").verdict) == ["pass"]

    outcome, statuses = judge({**SENSITIVITY, "at_least": 0.85})
    assert statuses == [True, "PASS", "WARN", "OK"]
    assert "more charts would settle it" in outcome.output

    outcome, statuses = judge({**SENSITIVITY, "at_least": 0.95})
    assert statuses == [False, "FAIL", "PASS", "SKIP"]
    assert "fail: clinical_eval_study.acceptance[0] (variable Met, model New" in outcome.output
    assert list(host.table("acceptance").verdict) == ["fail"]
