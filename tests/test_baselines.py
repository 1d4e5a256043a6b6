"""Baseline tables through dbt, against pandas and numpy on simulated patient rows."""

import numpy as np
import pandas as pd
import pytest
from host import Host, one

N = 400
COHORTS = {
    "TP": "reference == 'yes' and ml == 'yes'",
    "FP": "reference == 'no' and ml == 'yes'",
    "FN": "reference == 'yes' and ml == 'no'",
    "TN": "reference == 'no' and ml == 'no'",
    "unanswered": "ml == ''",
    "ml_positive": "ml == 'yes'",
    "ml_negative": "ml == 'no'",
    "reference_positive": "reference == 'yes'",
    "reference_negative": "reference == 'no'",
}
NUMERIC = ["age", "change", "large"]


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(5)
    rows = pd.DataFrame({"patient_id": range(N), "reference": rng.choice(["yes", "no"], N)})
    rows["ml"] = np.where(
        rng.random(N) < 0.4, rng.choice(["yes", "no", "yes", "no", ""], N), rows["reference"]
    )
    rows["weight"] = rng.integers(1, 4, N)
    rows["age"] = np.where(rng.random(N) < 0.1, np.nan, rng.integers(40, 90, N))
    rows["change"] = rng.normal(0, 3, N)
    rows["large"] = 1e9 + rng.integers(0, 50, N) / 8
    rows["constant"] = 0.1
    rows["site"] = rng.choice(["North", "O'Hare", "West", None], N)
    rows.loc[rows.query(COHORTS["TP"]).index[:5], "site"] = "Only true positives"
    rows["grade"] = rng.integers(1, 4, N)
    rows["ward"] = np.where(rows["ml"] == "yes", rng.choice(["a", "b"], N), "c")
    return rows


@pytest.fixture(scope="module")
def host(people, tmp_path_factory):
    """`plain` has no weights, `weighted` has whole-number ones, and the model never errs on `perfect`."""

    def answers(values):
        parts = [people.assign(variable=name, value=people[column]) for name, column in values.items()]
        return pd.concat(parts)[["patient_id", "variable", "value", "weight"]]

    labels = answers(dict.fromkeys(["plain", "weighted", "perfect"], "reference"))
    labels["weight"] = labels["weight"].where(labels["variable"] == "weighted")
    predictions = answers({"plain": "ml", "weighted": "ml", "perfect": "reference"}).drop(columns="weight")
    patients = people.assign(
        site=people["site"].where(people.index % 3 > 0, " " + people["site"].str.lower())
    )
    study = {
        "variables": {name: {"type": "binary"} for name in ("plain", "weighted", "perfect")},
        "baseline": [*NUMERIC, "constant", "site", "ward", {"column": "grade", "type": "categorical"}],
    }
    host = Host(
        tmp_path_factory.mktemp("baselines"), study, predictions=predictions, labels=labels, patients=patients
    )
    host.build("--select", "+clinical_eval__baseline_differences")
    return host


@pytest.fixture(scope="module")
def characteristics(host):
    return host.table("baseline_characteristics").fillna({"level": ""})


@pytest.fixture(scope="module")
def differences(host):
    return host.table("baseline_differences").fillna({"level": ""})


def repeated(people, variable):
    return people.loc[people.index.repeat(people["weight"])] if variable == "weighted" else people


@pytest.mark.parametrize("variable", ["plain", "weighted"])
def test_summaries_are_those_of_the_repeated_rows(characteristics, people, variable):
    for cohort, members in COHORTS.items():
        table = characteristics.query(f"variable == '{variable}' and cohort == '{cohort}'")
        rows, counted = repeated(people, variable).query(members), people.query(members)
        for name in NUMERIC:
            found = one(table, characteristic=name)
            assert [found["mean"], found["median"]] == pytest.approx(
                [rows[name].mean(), rows[name].median()], rel=1e-12
            )
            assert found["sd"] == pytest.approx(rows[name].std(), rel=1e-7)
            assert (found["n"], found["missing"]) == (counted[name].count(), counted[name].isna().sum())
        levels = table.query("characteristic == 'site' and level != '' and n > 0")
        shares = dict(zip(levels["level"].str.lower(), levels["proportion"], strict=True))
        assert shares == pytest.approx(rows["site"].str.lower().value_counts(normalize=True).to_dict())


def yang_dalton(first, second):
    p, q = (
        pd.concat([first.value_counts(normalize=True), second.value_counts(normalize=True)], axis=1)
        .fillna(0)
        .to_numpy()[1:]
        .T
    )
    covariance = (np.diag(p) - np.outer(p, p) + np.diag(q) - np.outer(q, q)) / 2
    return np.sqrt((p - q) @ np.linalg.solve(covariance, p - q))


@pytest.mark.parametrize("variable", ["plain", "weighted"])
@pytest.mark.parametrize(
    ("cohort", "comparator"), [("TP", "FN"), ("TN", "FP"), ("ml_positive", "ml_negative")]
)
def test_standardised_differences(differences, people, variable, cohort, comparator):
    table = differences.query("variable == @variable and cohort == @cohort and comparator == @comparator")
    first, second = (repeated(people, variable).query(COHORTS[name]) for name in (cohort, comparator))
    expected = (first["age"].mean() - second["age"].mean()) / np.sqrt(
        (first["age"].var() + second["age"].var()) / 2
    )
    assert one(table, characteristic="age")["smd"] == pytest.approx(expected)
    for name in ("site", "grade"):
        assert one(table, characteristic=name, level="")["smd"] == pytest.approx(
            yang_dalton(first[name], second[name])
        )
    p, q = ((rows["grade"] == 2).mean() for rows in (first, second))
    expected = (p - q) / np.sqrt((p * (1 - p) + q * (1 - q)) / 2)
    assert one(table, characteristic="grade", level="2")["smd"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("variable", "cohort", "comparator", "characteristic", "level", "reason"),
    [
        ("weighted", "TP", "FN", "ward", "", "fully separated"),
        ("weighted", "TP", "FN", "ward", "c", "fully separated"),
        ("weighted", "TN", "FP", "site", "Only true positives", "the level is in neither cohort"),
        ("weighted", "TP", "FN", "constant", "", "every patient has the same value"),
        ("perfect", "TP", "FN", "age", "", "no patients"),
        ("perfect", "TP", "FP", "site", "", "no patients"),
    ],
)
def test_an_undefined_difference_is_null_with_its_reason(
    differences, variable, cohort, comparator, characteristic, level, reason
):
    keys = {"cohort": cohort, "comparator": comparator, "characteristic": characteristic, "level": level}
    found = one(differences, variable=variable, **keys)
    assert pd.isna(found["smd"])
    assert (found["undefined_reason"], found["is_fully_separated"]) == (reason, reason == "fully separated")
