"""The Python side of calibration and net benefit, on frames made here."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit, logit

from dbt_clinical_eval.scores import calibration_bins, calibration_curves, calibration_metrics, net_benefit

Z = 1.959963984540054
GROUPS = pd.DataFrame(
    [
        {
            "pair_id": 1,
            "stratum_id": 0,
            "variable": "v",
            "model": "m",
            "stratifier": "overall",
            "stratum": "overall",
        }
        | {"is_weighted": 0, "variance_factor": 1.0, "test_set_n": 0}
    ]
)
# The positives and negatives at each hundredth.
COUNTS = st.dictionaries(
    st.integers(0, 100), st.tuples(st.integers(0, 40), st.integers(0, 40)).filter(any), min_size=1
)
quick = settings(max_examples=40, deadline=None, derandomize=True)


def bands_of(counts):
    frame = pd.DataFrame(
        [(k, *pair) for k, pair in counts.items()], columns=["hundredth", "positives", "negatives"]
    )
    score = frame.hundredth / 100
    return frame.assign(
        pair_id=1,
        stratum_id=0,
        is_scored=1,
        has_many_scores=0,
        tenth=1,
        is_clipped=score.isin([0, 1]).astype(int),
        lowest=score,
        highest=score,
        expected=score * (frame.positives + frame.negatives),
        **{
            f"{side}_{sums}": 1.0 * frame[f"{side}s"]
            for side in ["positive", "negative"]
            for sums in ["weight", "squares"]
        },
    )


def logits_of(counts):
    rows = [
        (1, 0, outcome, logit(np.clip(k / 100, 2**-52, 1 - 2**-52)), float(n), float(n))
        for k, pair in counts.items()
        for outcome, n in zip([1, 0], pair, strict=True)
        if n
    ]
    return pd.DataFrame(
        rows, columns=["pair_id", "stratum_id", "outcome", "logit", "weight_sum", "weight_squares"]
    )


@quick
@given(COUNTS)
def test_net_benefit_is_treat_all_at_0_and_undefined_at_1(counts):
    curve = net_benefit.decision_curves(bands_of(counts), GROUPS, Z, hundredths=range(101))
    positives, negatives = np.sum(list(counts.values()), axis=0)
    first, last, inner = curve.iloc[0], curve.iloc[-1], curve.iloc[:-1]
    assert first.estimate == first.treat_all == approx(positives / (positives + negatives))
    assert last[["estimate", "ci_lower", "ci_upper", "treat_all", "beats_defaults"]].isna().all()
    assert last.undefined_reason == "a threshold of 1"
    assert ((inner.ci_lower <= inner.estimate) & (inner.estimate <= inner.ci_upper)).all()


def test_the_useful_range_is_where_the_model_beats_both_defaults():
    # One in five is positive at the low score and three in four at the high one.
    curve = net_benefit.decision_curves(bands_of({5: (20, 80), 90: (75, 25)}), GROUPS, Z)
    assert (curve.useful_from[0], curve.useful_to[0]) == (0.21, 0.74)
    assert curve.beats_defaults.sum() == 54
    useless = net_benefit.decision_curves(bands_of({30: (30, 70)}), GROUPS, Z)
    assert useless.useful_from.isna().all()


@quick
@given(COUNTS)
def test_each_logistic_fit_solves_its_equation_or_says_why_not(counts):
    rows = logits_of(counts)
    found = calibration_metrics.metrics(rows, bands_of(counts), GROUPS, Z).set_index("metric")
    assert (found.estimate.isna() == found.undefined_reason.notna()).all()
    assert "the fit did not converge" not in set(found.undefined_reason)
    intercept = found.estimate["calibration_intercept"]
    if not np.isnan(intercept):
        assert rows.weight_sum @ (rows.outcome - expit(intercept + rows.logit)) == approx(0, abs=1e-7)


@quick
@given(COUNTS)
def test_limits_hold_their_estimate_and_bins_hold_everyone(counts):
    bands = bands_of(counts)
    bins = calibration_bins.bins(bands, GROUPS, Z)
    assert bins.groupby("binning").n.sum().tolist() == [np.sum(list(counts.values()))] * 2
    curve = calibration_curves.curves(bands, GROUPS, Z)
    assert curve.score.is_unique
    for frame in [curve, bins[bins.n > 0].rename(columns={"event_rate": "estimate"})]:
        ordered = frame.assign(zero=0, one=1)[["zero", "ci_lower", "estimate", "ci_upper", "one"]]
        assert (np.diff(ordered, axis=1) >= -1e-12).all()


def test_perfect_calibration_has_no_error():
    counts = {k: (k, 100 - k) for k in range(5, 100, 5)}
    found = calibration_metrics.metrics(logits_of(counts), bands_of(counts), GROUPS, Z).set_index("metric")
    expected = {"calibration_intercept": 0, "calibration_slope": 1, "ici": 0, "ece": 0}
    assert found.estimate.to_dict() == approx(expected, abs=1e-9)
    curve = calibration_curves.curves(bands_of(counts), GROUPS, Z)
    assert curve.estimate.to_numpy() == approx(curve.score.to_numpy())
