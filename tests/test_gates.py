import json
import shutil

import gates
import pandas as pd
import pytest
from gates import SENSITIVITY, STUDY, status
from host import Host, one
from statsmodels.stats.proportion import proportion_confint

PPV = {"variable": "Met", "metric": "ppv"}
GAP = {**SENSITIVITY, "table": "stratum_gaps"}
COMPARISON = {**SENSITIVITY, "table": "model_comparisons"}
CRITERIA = {
    "clear": {**SENSITIVITY, "at_least": 0.8},
    "near": {**SENSITIVITY, "at_least": 0.85},
    "nearly missed": {**SENSITIVITY, "at_least": 0.93},
    "missed": {**SENSITIVITY, "at_least": 0.95},
    "on the bound": {**SENSITIVITY, "at_least": 0.9},
    "by estimate": {**SENSITIVITY, "at_least": 0.9, "judge": "estimate"},
    "missed by estimate": {**SENSITIVITY, "at_least": 0.91, "judge": "estimate"},
    "band": {**SENSITIVITY, "at_least": 0.8, "at_most": 0.95},
    "tight band": {**SENSITIVITY, "at_least": 0.8, "at_most": 0.93},
    "ceiling": {**SENSITIVITY, "metric": "fpr", "at_most": 0.01},
    "it's {any} case": {"variable": "MET", "model": "new", "metric": "Sensitivity", "at_least": 0.8},
    "other class": {**SENSITIVITY, "class_label": False, "at_least": 0.9},
    "whole table": {**SENSITIVITY, "metric": "accuracy", "at_least": 0.9},
    "by site": {**SENSITIVITY, "strata": "Site", "at_least": 0.85},
    "everywhere": {**SENSITIVITY, "strata": "all", "at_least": 0.4},
    "one site": {**SENSITIVITY, "stratum": "b", "at_least": 0.4},
    "any model": {**PPV, "at_least": 0.8},
    "skipper misses": {**PPV, "model": "Skipper", "at_least": 0.99},
    "undefined": {**PPV, "variable": "never", "at_least": 0, "judge": "estimate"},
    "gap": {**GAP, "at_least": -0.05},
    "gap in ppv": {**PPV, "table": "stratum_gaps", "at_least": -0.9},
    "fair": {**SENSITIVITY, "table": "fairness", "metric": "equal_opportunity_difference", "at_most": 0.9},
    "better": {**COMPARISON, "at_least": 0.1},
    "no worse in ppv": {**PPV, "table": "model_comparisons", "at_least": -0.5},
    "mistyped metric": {**SENSITIVITY, "metric": "sensitivty", "at_least": 0},
    "mistyped stratifier": {**SENSITIVITY, "strata": ["site", "sight"], "at_least": 0},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """One whole build whose gate fails: (host, outcome, acceptance)."""
    inputs = gates.inputs()
    labels = inputs["labels"].assign(variable="never")
    inputs["labels"] = pd.concat([inputs["labels"], labels])
    inputs["predictions"] = pd.concat([inputs["predictions"], labels.assign(model="New", value="no")])
    study = {
        **STUDY,
        "variables": {**STUDY["variables"], "never": {"type": "binary"}},
        "acceptance": [{"name": name, **criterion} for name, criterion in CRITERIA.items()],
    }
    host = Host(tmp_path_factory.mktemp("gates"), study, **inputs)
    gates.add_gated_model(host)
    outcome = host.attempt()
    shutil.copytree(host.folder / "target", host.folder / "state")
    return host, outcome, host.table("acceptance")


def verdicts(built, name, by):
    rows = built[2][built[2].name == name]
    return dict(zip(rows[by], rows.verdict, strict=True))


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("clear", "pass"),
        ("near", "inconclusive"),
        ("nearly missed", "inconclusive"),
        ("missed", "fail"),
        ("on the bound", "inconclusive"),
        ("by estimate", "pass"),
        ("missed by estimate", "fail"),
        ("band", "pass"),
        ("tight band", "inconclusive"),
        ("ceiling", "fail"),
        ("it's {any} case", "pass"),
        ("other class", "pass"),
        ("whole table", "pass"),
        ("one site", "pass"),
        ("skipper misses", "fail"),
        ("undefined", "fail"),
        ("gap", "fail"),
        ("fair", "pass"),
        ("better", "pass"),
        ("mistyped metric", "fail"),
    ],
)
def test_verdict(built, name, verdict):
    assert one(built[2], name=name).verdict == verdict


def test_a_criterion_judges_the_figure_it_names(built):
    assert one(built[2], name="clear").estimate == pytest.approx(108 / 120)
    assert one(built[2], name="other class").estimate == pytest.approx(173 / 180)
    assert one(built[2], name="one site").estimate == pytest.approx(13 / 20)
    assert one(built[2], name="gap").estimate == pytest.approx(13 / 20 - 95 / 100)
    assert one(built[2], name="better").estimate == pytest.approx(35 / 120)
    assert one(built[2], name="undefined").reason == "undefined: no predicted positives"


def test_strata_are_judged_one_by_one(built):
    assert verdicts(built, "by site", "stratum") == {"A": "pass", "B": "fail"}
    assert verdicts(built, "everywhere", "stratum") == {"overall": "pass", "A": "pass", "B": "pass"}


@pytest.mark.parametrize("name", ["any model", "gap in ppv", "no worse in ppv"])
def test_the_baseline_is_exempt_and_skipped_charts_block_a_pass(built, name):
    assert verdicts(built, name, "model") == {"New": "pass", "Skipper": "inconclusive"}
    assert one(built[2], name=name, model="Skipper").reason == "leaves out unanswered patients"


@pytest.mark.parametrize(("name", "bound"), [("near", 0.85), ("nearly missed", 0.93), ("tight band", 0.93)])
def test_charts_to_settle_is_the_fewest_that_clear_the_bound(built, name, bound):
    def is_settled(more):
        positives = (300 + more) * 120 / 300
        lower, upper = proportion_confint(0.9 * positives, positives, method="wilson")
        return not lower < bound < upper

    more = one(built[2], name=name).charts_to_settle
    assert is_settled(more) and not is_settled(more - 1)


def test_no_number_of_charts_settles_an_estimate_on_its_bound(built):
    assert pd.isna(one(built[2], name="on the bound").charts_to_settle)


def test_a_criterion_that_matches_nothing_is_an_error_that_names_it(built):
    _, outcome, _ = built
    assert not outcome.ok
    assert status(outcome, "clinical_eval_no_criterion_fails") == "ERROR"
    assert "metric sensitivty) matches no row of clinical_eval__metrics" in outcome.output
    assert "stratifier sight) matches no row" in outcome.output


def test_a_failed_gate_stops_only_the_model_that_waits_on_it(built):
    results = json.loads((built[0].folder / "state/run_results.json").read_text())["results"]
    unbuilt = [
        r["unique_id"] for r in results if r["unique_id"].startswith("model") and r["status"] != "success"
    ]
    assert unbuilt == ["model.host.cohort"]


def test_exit_codes(built):
    gates.check_exit_codes(built[0])


def listed(host, *arguments):
    outcome = host.dbt("ls", "--quiet", "--output", "name", *arguments)
    assert outcome.ok, outcome.output
    return set(outcome.output.split())


def test_a_changed_study_modifies_every_table(built):
    host = built[0]
    host.set_study({**STUDY, "confidence_level": 0.9})
    nodes = json.loads((host.folder / "state/manifest.json").read_text())["nodes"]
    models = {key.split(".")[-1] for key in nodes if key.startswith("model.clinical_eval.")}
    assert listed(host, "--select", "state:modified+", "--state", "state") >= models
