"""Bad data stops the build with its cause, and the last good results stay whole."""

import re

import pandas as pd
import pytest
from cases import NO_ROW, Cases, cells
from host import Host

SELECT = ["--select", "+clinical_eval__confusion_counts", "+clinical_eval__restricted_error_cohorts"]
GOOD = cells((3, 1, 1), (1, 1, 0), (4, 0, 0))


def study_of(cases, **settings):
    return {"variables": cases.variables, **settings}


def bad_cases():
    cases = Cases()
    cases.add("label", "binary", [1, "perhaps"], [1, 0])
    cases.add("day", "date", ["2021-01-01"], ["03/04/2021"])
    cases.add("comma", "continuous", ["1,5"], [1.5])
    cases.add("percent", "binary", [1, 0], [1, 0], scores=[85, 0.2])
    cases.add("infinite", "binary", [1, 0], [1, 0], scores=[float("inf"), 0.2])
    cases.add("rank", {"type": "binary", "score": "rank"}, [1, 0], [None, None], scores=[3, 2])
    cases.add("minus", "binary", [1, 0], [1, 0], weights=[-1, 2])
    cases.add("partly", "binary", [1, 0], [1, 0], weights=[2, None])
    cases.add("reader", "binary", *cells((1, 1, 1), (1, 0, 0), (8, 0, NO_ROW)))
    cases.add("only_yes", "binary", *cells((9, 1, 1), (1, 0, NO_ROW)))
    enriched = cells((40, 1, 1), (360, NO_ROW, 0))
    cases.add("enriched", "binary", *enriched)
    cases.add("declared", {"type": "binary", "test_set_is_population": True}, *enriched)
    cases.add("weighted", "binary", *enriched, weights=[2] * 400)
    cases.add("none_seen", "binary", *cells((90, 1, 1), (710, NO_ROW, 1), (200, NO_ROW, 0)))
    cases.add("listed", "binary", *cells((20, 1, 1), (80, NO_ROW, 1)), mrn=[f"mrn-{n}" for n in range(100)])
    cases.add("other_form", "date", ["2021-03-04"] * 10, ["04-Mar-2021"] * 10)
    cases.add("placeholder", "date", ["9999-12-31"], ["2021-01-01"])
    cases.add("free_text", "categorical", ["a"] * 1001, range(1001), code=range(1001))
    cases.add("other_ids", "binary", [1, NO_ROW], {"stranger": [NO_ROW, 1]})
    cases.add(
        "columns",
        "binary",
        [1, 0, 0],
        [1, 0, 0],
        days=["soon", "1", "2"],
        died=[1, 2, 1],
        seen=[None, None, "03/04/2021"],
    )
    cases.add("twice", {"type": "binary", "threshold": {"mm": 0.5}}, *GOOD)
    cases.predictions.append((*cases.predictions[-1][:3], "1", None))
    cases.labels.append((*cases.labels[-1][:2], "1", None))
    cases.patients.append({**cases.patients[-1], "days": "5"})
    cases.variables["mistyped"] = {"type": "binary"}
    return cases


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    good = Cases()
    good.add("good", "binary", *GOOD)
    host = Host(tmp_path_factory.mktemp("bad"), study_of(good), **good.inputs()).build(*SELECT)
    before = {name: host.table(name) for name in ["run", "confusion_counts", "error_cohorts"]}
    bad = bad_cases()
    host.load(**bad.inputs())
    strata = ["code", {"column": "seen", "period": "year"}]
    host.set_study(study_of(bad, strata=strata, baseline=["mrn"], survival={"time": "days", "event": "died"}))
    return host, before, host.attempt()


@pytest.mark.parametrize(
    "message",
    [
        "labels, label: 1 unreadable label",
        "predictions, day: 1 ambiguous date.*date_format",
        "labels, comma: 1 number.* comma",
        "percent, m: 1 score.* outside 0 to 1.*percentages",
        "infinite, m: 1 score.* text, NaN or infinite",
        "rank, m: 2 row.*Set a threshold",
        "minus: 1 negative weight",
        "partly: only 1 of 2 labels have a weight",
        "reader, m: no prediction for 8 of the 10.*miss.*negative.*exclude",
        "only_yes, m: the model never says no",
        "enriched, m: the test set is not a random sample.*weight.*sampling_stratum.*test_set_is_population",
        "weighted, m: none of the 40 abstracted answers is negative",
        "none_seen, m: the test set is not a random sample",
        "listed, m: the model never says no, and has rows for only 100",
        "mrn has 100 values among 100 patients",
        "other_form, m: 10 of 10 predictions cannot be read.*date_format",
        "labels, placeholder: 1 unreadable label",
        "free_text has 1002 levels; the limit is 1000",
        "stratifier code has 1001 strata",
        "No patient_id in labels matches any prediction of stranger",
        "patients.days: 1 unreadable",
        "patients.died: 1 unreadable event.*event_values",
        "patients.seen: 1 unreadable date.*date_format",
        "twice, m: 1 patient.* conflict.*per_patient",
        "labels, twice: 1 patient.* conflict",
        "patients: 1 patient.* conflict",
        "twice.threshold names the model 'mm'",
        "mistyped is in neither",
        "clinical_eval__restricted_rejected_rows",
    ],
)
def test_the_message_names_the_cause(refused, message):
    assert re.search(message, refused[2].output)


def test_a_declared_population_is_not_checked_for_sampling(refused):
    assert "declared, m" not in refused[2].output


def test_ids_and_values_stay_out_of_messages_and_logs(refused):
    host, _, outcome = refused
    for text in (outcome.output, (host.folder / "logs/dbt.log").read_text()):
        assert not re.search(r"id-\d|perhaps", text)
    assert "perhaps" in set(host.table("rejected_rows").value)


def test_the_last_good_results_stay_whole_even_after_a_partial_run(refused):
    host, before, outcome = refused
    assert not outcome.ok
    assert not host.attempt("--select", "clinical_eval__confusion_counts").ok
    for name, rows in before.items():
        pd.testing.assert_frame_equal(host.table(name), rows)


def test_sampling_strata_must_cover_the_patients_and_the_labels(tmp_path):
    cases = Cases()
    cases.add("v", "binary", [1, 0, NO_ROW, NO_ROW], [1, 0, 0, 0], drawn=["a", None, "b", "b"])
    outcome = Host(tmp_path, study_of(cases, sampling_stratum="drawn"), **cases.inputs()).attempt(*SELECT)
    assert "1 labelled patient(s) have no sampling_stratum" in outcome.output
    assert "the sampling_stratum b has 2 patient(s) and no usable label" in outcome.output
