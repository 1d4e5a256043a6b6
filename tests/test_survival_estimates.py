"""The survival functions, on cells counted here from simulated patient rows."""

import numpy as np
import pandas as pd
import pytest
from host import one
from hypothesis import given, settings
from hypothesis import strategies as st
from lifelines import KaplanMeierFitter
from lifelines.statistics import logrank_test
from lifelines.utils import restricted_mean_survival_time
from statsmodels.duration.hazard_regression import PHReg

from dbt_clinical_eval import survival
from dbt_clinical_eval.frames import Run

Z = 1.959963984540054
LIMITS = ["estimate", "ci_lower", "ci_upper"]


def build(table, rows, horizons=(10,), has_own_clock=False):
    """A result table for rows of time, event and reference, and optionally predicted, entry and weight."""
    is_weighted = "weight" in rows
    rows = pd.DataFrame(rows)
    defaults = {"predicted": rows["reference"], "entry": np.nan, "weight": 1.0}
    rows = rows.assign(**{name: value for name, value in defaults.items() if name not in rows})
    cells = (
        rows.assign(n=1, weight_sum=rows["weight"], weight_squares=rows["weight"] ** 2)
        .groupby(["reference", "predicted", "event", "entry", "time"], dropna=False, as_index=False)
        .sum()
        .rename(columns={"reference": "reference_class", "predicted": "predicted_class"})
    )
    times = {f"{source}_{name}": cells[name] for source in ("ml", "reference") for name in ("entry", "time")}
    cells = cells.assign(pair_id=1, is_own_clock=0, in_test_set=1, in_population=1, **times)
    if has_own_clock:
        cells = pd.concat(
            [cells, cells.query("reference_class == 1 or predicted_class == 1").assign(is_own_clock=1)]
        )
    names = {"variable": "v", "model": "m", "class_label": "positive"}
    classes = pd.DataFrame(
        [{"pair_id": 1, "class_id": 1, "is_weighted": is_weighted, "has_own_clock": has_own_clock, **names}]
    )
    study = {"survival": {"horizons": list(horizons), "start_date": "diagnosed"}}
    return table(cells, classes, Run("run", 0.95, Z, 0, study))


def simulate(n, seed=0, error=0.1, scale=12):
    rng = np.random.default_rng(seed)
    reference = rng.integers(0, 2, n)
    time = np.ceil(rng.exponential(scale * (2 - reference)))
    predicted = np.where(rng.random(n) < error, 1 - reference, reference)
    event = (rng.random(n) < 0.8) * 1
    return pd.DataFrame({"reference": reference, "predicted": predicted, "time": time, "event": event})


def values(table, columns, **keys):
    row = one(table, **keys)
    return [row[column] for column in columns]


def two_groups(first, second):
    """Each group is a list of (time, event)."""
    rows = [(1, *row) for row in first] + [(0, *row) for row in second]
    return pd.DataFrame(rows, columns=["reference", "time", "event"])


def test_curves_match_lifelines_on_patient_rows():
    rows = simulate(300)
    curve = build(survival.curves, rows).query("cohort == 'ml_positive' and 0 < survival < 1")
    selected = rows.query("predicted == 1")
    fit = KaplanMeierFitter().fit(selected["time"], selected["event"])
    days = curve["time_days"]
    np.testing.assert_allclose(curve["survival"], fit.survival_function_.loc[days].squeeze(), rtol=1e-10)
    np.testing.assert_allclose(
        curve[["ci_lower", "ci_upper"]], fit.confidence_interval_.loc[days], rtol=1e-10
    )
    counts = fit.event_table.loc[days, ["at_risk", "observed", "censored"]]
    assert curve[["at_risk", "events", "censored"]].to_numpy().tolist() == counts.to_numpy().tolist()


@pytest.mark.parametrize(("n", "scale"), [(40, 3), (300, 12), (6000, 80)])
def test_cox_and_logrank_match_other_libraries(n, scale):
    rows = simulate(n, error=0, scale=scale)
    table = build(survival.comparisons, rows).query("cohort == 'reference_positive'")
    cox = PHReg(rows["time"], rows[["reference"]], rows["event"], ties="efron").fit()
    ratio = one(table, metric="hazard_ratio")
    assert [np.log(ratio["estimate"]), ratio["std_error"]] == pytest.approx([*cox.params, *cox.bse], rel=1e-9)
    first, second = rows.query("reference == 1"), rows.query("reference == 0")
    test = logrank_test(first["time"], second["time"], first["event"], second["event"])
    found = values(table, ["estimate", "p_value"], metric="logrank")
    assert found == pytest.approx([test.test_statistic, test.p_value], rel=1e-9)


def test_weights_with_ties_and_delayed_entry_match_r():
    """From R's survival 3.5-3: survfit and coxph with robust = TRUE, which omit n / (n - 1)."""
    rows = {
        "reference": [1] * 14 + [0] * 14,
        "time": [
            2,
            3,
            3,
            3,
            5,
            6,
            6,
            8,
            9,
            9,
            11,
            12,
            14,
            15,
            3,
            4,
            6,
            6,
            6,
            7,
            9,
            10,
            12,
            12,
            13,
            16,
            18,
            20,
        ],
        "event": [1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1],
        "entry": [0, 0, 1, 0, 0, 3, 0, 2, 0, 5, 0, 6, 0, 0, 0, 0, 0, 2, 3, 0, 0, 6, 0, 9, 0, 0, 4, 0],
        "weight": [0.5, 1, 4.5, 2] * 7,
    }
    factor = np.sqrt(28 / 27)
    found = values(build(survival.summary, rows), ["estimate", "std_error"], cohort="TP", metric="survival")
    assert found == pytest.approx([0.370331073779, 0.184910173858 * factor], rel=1e-9)
    table = build(survival.comparisons, rows).query("cohort == 'reference_positive'")
    found = values(table, ["estimate", "std_error"], metric="hazard_ratio")
    assert found == pytest.approx([np.exp(0.364932062814), 0.523282808736 * factor], rel=1e-9)
    assert one(table, metric="logrank")["estimate"] == pytest.approx(0.605755594999 / factor**2, rel=1e-9)


def test_weighted_rmst_has_the_variance_of_its_numerical_influences():
    rows = simulate(30).assign(weight=np.resize([1, 3, 8], 30))
    selected = rows.query("reference == 1")

    def area(weights):
        fit = KaplanMeierFitter().fit(selected["time"], selected["event"], weights=weights)
        return restricted_mean_survival_time(fit, t=10)

    weights = selected["weight"].to_numpy() * 10**6
    slopes = [(area(weights + nudge) - area(weights)) * 10**6 for nudge in np.diag(selected["weight"])]
    found = values(
        build(survival.summary, rows), ["estimate", "std_error"], cohort="reference_positive", metric="rmst"
    )
    assert found == pytest.approx([area(weights), np.sqrt(30 / 29 * np.sum(np.square(slopes)))], rel=1e-5)


@pytest.mark.parametrize(
    ("patients", "expected"),
    [
        ([(1, 1), (2, 1), (3, 1)], 2),
        ([(1, 1), (2, 1), (6, 1), (8, 1)], 4),
        ([(1, 1), (2, 1), (6, 0), (8, 0)], 5),
        ([(0, 1), (0, 1), (4, 0)], 0),
    ],
)
def test_median_is_the_middle_of_a_stretch_at_one_half(patients, expected):
    table = build(survival.summary, two_groups(patients, []))
    assert one(table, cohort="TP", metric="median")["estimate"] == expected


def test_what_a_curve_cannot_give_is_null_with_a_reason():
    table = build(survival.summary, two_groups([(1, 1), (5, 0), (8, 0)], [(2, 1), (4, 1)]))
    for cohort, metric, reason in [
        ("TP", "median", "not reached"),
        ("TP", "survival", "past the last follow-up"),
        ("TP", "rmst", "past the last follow-up"),
        ("FN", "median", "no patients"),
    ]:
        row = one(table, cohort=cohort, metric=metric)
        assert pd.isna(row["estimate"])
        assert row["undefined_reason"] == reason
    at_zero = one(table, cohort="TN", metric="survival")
    assert (at_zero["estimate"], at_zero["undefined_reason"]) == (0, "survival is 0")
    assert one(table, cohort="TN", metric="rmst")["estimate"] == pytest.approx(3)


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        ([(3, 0), (9, 0)], "a cohort has no events"),
        ([(7, 1), (9, 1)], "a cohort has no events while the other is at risk"),
    ],
)
def test_a_monotone_likelihood_has_no_hazard_ratio_but_a_logrank(second, reason):
    table = build(survival.comparisons, two_groups([(1, 1), (2, 1), (4, 1)], second))
    ratio = one(table, cohort="reference_positive", metric="hazard_ratio")
    assert pd.isna(ratio["estimate"])
    assert ratio["undefined_reason"] == reason
    assert 0 < one(table, cohort="reference_positive", metric="logrank")["p_value"] < 1
    assert (
        one(table, cohort="TP", comparator="FN", metric="hazard_ratio")["undefined_reason"] == "no patients"
    )


def test_weighted_logrank_finds_nothing_in_a_cohort_too_briefly_followed_to_have_events():
    rows = two_groups([(1, 0)] * 20, [(day, 1) for day in range(1, 101)]).assign(weight=2.0)
    table = build(survival.comparisons, rows)
    assert one(table, cohort="reference_positive", metric="logrank")["p_value"] > 0.5


def test_a_risk_set_may_empty_before_the_next_entry():
    rows = two_groups([(1, 1), (2, 0), (6, 1), (7, 1), (12, 0), (13, 0)], []).assign(entry=[0, 0, 5, 5, 5, 6])
    found = one(build(survival.summary, rows), cohort="TP", metric="survival")["estimate"]
    assert found == pytest.approx(1 / 2 * 2 / 3 * 2 / 3)


def test_paired_errors_are_near_those_of_a_bootstrap_over_patients():
    rows = simulate(1500, scale=200).sort_values("time")
    table = build(survival.replication, rows, horizons=[200])
    draws = np.random.default_rng(1).poisson(1, (1000, len(rows)))

    def measures(selected):
        counts, days = draws[:, selected], rows["time"].to_numpy()[selected]
        at_risk = np.maximum(counts[:, ::-1].cumsum(axis=1)[:, ::-1], 1)
        curve = np.cumprod(1 - counts * rows["event"].to_numpy()[selected] / at_risk, axis=1)
        area = days[0] + curve @ np.diff(np.minimum(days, 200), append=200)
        return np.array([days[(curve <= 0.5).argmax(axis=1)], curve[:, days <= 200][:, -1], area])

    spread = (measures(rows["predicted"] == 1) - measures(rows["reference"] == 1)).std(axis=1)
    found = [one(table, metric=metric)["std_error"] for metric in ("median", "survival", "rmst")]
    assert found[0] == pytest.approx(spread[0], rel=0.35)
    assert found[1:] == pytest.approx(spread[1:], rel=0.1)


def test_sources_that_always_agree_give_a_narrow_interval_and_not_a_point():
    table = build(survival.replication, simulate(2000, error=0, scale=200), horizons=[200])
    for metric in ("median", "survival", "rmst", "hazard_ratio", "log_hazard_ratio"):
        row = one(table, metric=metric)
        assert row["ci_lower"] < row["estimate"] == 0 < row["ci_upper"]
        assert row["ci_upper"] - row["ci_lower"] < (row["ml_ci_upper"] - row["ml_ci_lower"]) / 3


@pytest.mark.parametrize("has_own_clock", [False, True])
def test_no_false_negative_among_few_heavy_charts_does_not_prove_agreement(has_own_clock):
    rows = simulate(200, error=0)

    def margin(negative_weight):
        weighted = rows.assign(weight=np.where(rows["predicted"] == 1, 1, negative_weight))
        return one(build(survival.replication, weighted, has_own_clock=has_own_clock), metric="survival")[
            "ci_upper"
        ]

    # Three missed charts in a hundred could hide a third of the cohort.
    assert margin(19) > 0.1
    assert margin(1) < 0.03


PATIENTS = st.lists(
    st.tuples(
        st.integers(0, 1), st.integers(-1, 1), st.integers(0, 12), st.integers(0, 1), st.integers(1, 4)
    ),
    min_size=1,
    max_size=20,
).map(lambda rows: pd.DataFrame(rows, columns=["reference", "predicted", "time", "event", "weight"]))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(PATIENTS)
def test_whole_number_weights_give_the_estimates_of_repeated_rows(rows):
    repeated = rows.loc[rows.index.repeat(rows["weight"])].drop(columns="weight")
    kept = "method != 'count' and cohort != 'population_ml_positive'"
    weighted, plain = (build(survival.summary, each).query(kept)["estimate"] for each in (rows, repeated))
    np.testing.assert_allclose(weighted, plain, atol=1e-12)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=40, derandomize=True, deadline=None)
@given(PATIENTS, st.booleans(), st.integers(1, 15))
def test_every_figure_lies_within_its_limits_or_has_a_reason(rows, is_weighted, longest_seen):
    rows = rows.assign(entry=rows["time"] - longest_seen, weight=rows["weight"] / 7)
    for table in (survival.summary, survival.comparisons, survival.replication):
        result = build(table, rows if is_weighted else rows.drop(columns="weight"))
        result = result.query("method != 'count' and metric != 'logrank'")
        assert (result[LIMITS].isna().any(axis=1) == result["undefined_reason"].notna()).all()
        assert not (
            (result["ci_lower"] > result["estimate"]) | (result["ci_upper"] < result["estimate"])
        ).any()


@pytest.mark.parametrize(
    "neighbour",
    [
        # Two are at risk on each day, and one dies: the curve halves 1,200 times.
        {"time": np.arange(1200) + 2.0, "entry": np.arange(1200.0), "event": 1, "weight": 1.0},
        {"time": np.arange(1200) + 2.0, "entry": np.nan, "event": 1, "weight": 1e9 / 3},
    ],
    ids=["vanishing", "heavy"],
)
def test_a_curve_is_untouched_by_the_cohort_that_shares_its_fit(neighbour):
    small = pd.DataFrame({"time": [1.0, 2, 3, 4], "event": [1, 1, 0, 1], "weight": 0.1, "reference": 0})
    curves = build(survival.curves, pd.concat([pd.DataFrame(neighbour).assign(reference=1), small]))
    assert curves.query("cohort == 'TN'").survival.tolist() == pytest.approx(
        [1, 0.75, 0.5, 0.5, 0], abs=1e-12
    )
