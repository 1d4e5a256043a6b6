"""Properties of any inputs. Hypothesis draws many small studies; each is a variable of one build."""

import pandas as pd
import pytest
from cases import NO_ROW, Cases
from host import Host
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

CELLS = ["tp", "fp", "fn", "tn", "unanswered_positive", "unanswered_negative"]
KINDS = {
    "binary": ({}, ["yes", "No", "1"]),
    "categorical": ({}, ["a", "B", "b", "unknown"]),
    "ordinal": ({"levels": [1, 2, 3]}, ["1", "2", "3.0"]),
    "continuous": ({"tolerances": [1]}, ["0", "1.5", "-2e3"]),
    "date": ({}, ["2021-01-01", "2021-02", "2020-02-29"]),
}


@st.composite
def studies(draw):
    kind = draw(st.sampled_from(sorted(KINDS)))
    extra, values = KINDS[kind]
    answer = st.sampled_from([*values, None, NO_ROW, "?"])
    columns = {
        "labels": st.sampled_from([*values, None, NO_ROW]),
        "m": answer,
        "base": answer,
        "score": st.none() | st.floats(0, 1, allow_subnormal=False),
        "weight": st.sampled_from([0, 0.5, 1, 7]),
        "site": st.sampled_from(["x", "X ", "y", None]),
        "days": st.integers(-1, 5) | st.none(),
        "died": st.booleans(),
    }
    rows = draw(st.lists(st.fixed_dictionaries(columns), min_size=2, max_size=12))
    rule = draw(st.sampled_from(["miss", "exclude"]))
    variable = {"type": kind, "missing_prediction": rule, **extra}
    return variable, draw(st.booleans()), {name: [row[name] for row in rows] for name in columns}


def drawn_cases():
    cases = Cases()

    @settings(max_examples=60, derandomize=True, database=None, phases=[Phase.generate], deadline=None)
    @given(studies())
    def collect(study):
        variable, weighted, rows = study
        answers = {model: rows.pop(model) for model in ["m", "base"]}
        weights, scores = rows.pop("weight"), rows.pop("score")
        if any(answer is not NO_ROW for answer in answers["m"]):
            name = f"v{len(cases.variables)}"
            cases.add(
                name, variable, rows.pop("labels"), answers, weights if weighted else None, scores, **rows
            )

    collect()
    return cases


def results(host):
    names = host.query(
        "select table_name from information_schema.tables where table_schema = 'main_clinical_eval'"
    )
    names = [name.removeprefix("clinical_eval__") for name in names.table_name]
    tables = {name: host.table(name) for name in names if name != "run" and "history" not in name}
    return {
        name: rows.drop(columns="run_id").set_index("row_id").sort_index() for name, rows in tables.items()
    }


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    cases = drawn_cases()
    study = {
        "variables": cases.variables,
        "strata": ["site", {"column": "days", "cuts": [2]}, ["site", "died"]],
        "baseline": ["days", "site"],
        "baseline_model": "base",
        "survival": {"time": "days", "event": "died", "horizons": [3]},
    }
    inputs = cases.inputs()
    host = Host(tmp_path_factory.mktemp("properties"), study, **inputs).build("--warn-error")
    first = results(host)
    shuffled = {
        name: pd.concat([rows, rows.sample(frac=0.5, random_state=1)]).sample(frac=1, random_state=2)
        for name, rows in inputs.items()
    }
    host.load(**shuffled)
    return first, results(host.build()), shuffled


def test_row_order_and_exact_duplicates_change_nothing(builds):
    first, second, _ = builds
    assert len(first["metrics"]) > 1000
    for name in first.keys() - {"input_audit"}:
        pd.testing.assert_frame_equal(first[name], second[name], rtol=1e-7, atol=1e-7, obj=name)


def test_strata_add_up_to_the_total(builds):
    columns = CELLS + [f"weighted_{cell}" for cell in CELLS]
    sums = (
        builds[0]["confusion_counts"]
        .groupby(["variable", "model", "class_label", "stratifier"])[columns]
        .sum()
    )
    assert ((sums - sums.xs("overall", level="stratifier")).abs() < 1e-9).all().all()


def test_outcomes_add_up_to_the_rows_read(builds):
    _, second, inputs = builds
    totals = second["input_audit"].groupby("input").row_count.sum()
    assert totals.to_dict() == {name: len(rows) for name, rows in inputs.items()}


def test_no_result_is_infinite_or_null_without_a_reason(builds):
    for name, rows in builds[0].items():
        assert not rows.select_dtypes("float").abs().eq(float("inf")).any().any(), name
        if {"estimate", "undefined_reason"} <= set(rows):
            assert rows[rows.estimate.isna()].undefined_reason.notna().all(), name
