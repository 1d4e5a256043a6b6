"""The accuracy promised past 20,000 distinct scores, on simulated patients."""

import numpy as np
import pandas as pd
import pytest
import score_reference as reference
from host import Host, one
from pytest import approx
from scipy.special import expit

# Over 2^31 pairs of a positive and a negative.
N = 150_000
rng = np.random.default_rng(20)
SITE = rng.choice(["large", "medium", "small"], N, p=[0.8, 0.195, 0.005])
Y = (rng.random(N) < 0.3).astype(int)
SIGNAL = rng.normal(size=N) + 1.5 * Y
SPREAD = expit(1.3 * SIGNAL - 2)
RIVAL = expit(SIGNAL + 0.5 * rng.normal(size=N) - 2)
LOW = rng.beta(0.5, 400, N)
RARE = (rng.random(N) < 1.5 * LOW).astype(int)
CASES = {
    "spread": (Y, SPREAD),
    "near_0": (RARE, LOW),
    "near_1": (1 - RARE, 1 - LOW),
    "half_tied": (Y, np.where(rng.random(N) < 0.5, SPREAD.round(2), SPREAD)),
    "bunched_site": (Y, np.where(SITE == "medium", expit(SIGNAL / 100), SPREAD)),
    "near_perfect": (Y, expit(SIGNAL + 4 * Y - 2.7)),
    "marker": (Y, 1e6 + SIGNAL),
    "at_the_limit": (Y, (SPREAD.argsort().argsort() * 20_000 // N + 0.5) / 20_000),
}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    ids = np.arange(N)
    rows = pd.concat(
        pd.DataFrame({"patient_id": ids, "variable": name, "value": y, "score": score, "model": "new"})
        for name, (y, score) in CASES.items()
    )
    rival = pd.DataFrame({"patient_id": ids, "variable": "spread", "score": RIVAL, "model": "old"})
    variables = {name: {"type": "binary"} for name in CASES}
    variables["marker"] |= {"score": "rank", "threshold": 1e6}
    names = [
        "metrics",
        "threshold_curves",
        "calibration_bins",
        "calibration_curves",
        "net_benefit",
        "model_comparisons",
    ]
    return Host(
        tmp_path_factory.mktemp("many_scores"),
        {"variables": variables, "strata": ["site"], "baseline_model": "old"},
        predictions=pd.concat([rows.drop(columns="value"), rival]),
        labels=rows[["patient_id", "variable", "value"]],
        patients=pd.DataFrame({"patient_id": ids, "site": SITE}),
    ).build("--select", *(f"+clinical_eval__{name}" for name in names))


def table(host, name, variable, stratum):
    return host.table(name).query("variable == @variable and stratum == @stratum and model == 'new'")


def members(stratum):
    return np.full(N, True) if stratum == "overall" else stratum == SITE


@pytest.mark.parametrize("stratum", ["overall", "medium"])
@pytest.mark.parametrize("variable", CASES)
def test_metrics_keep_their_promised_accuracy(host, variable, stratum):
    y, score = (column[members(stratum)] for column in CASES[variable])
    found = table(host, "metrics", variable, stratum)
    is_exact = variable == "at_the_limit"
    expected = reference.estimates(y, score, probability=variable != "marker")
    del expected["average_precision_baseline"]
    for metric, value in expected.items():
        row = one(found, metric=metric)
        tolerance = 1e-8 if is_exact else 1e-5 if stratum == "overall" else row.std_error / 20
        assert row.estimate == approx(value, abs=tolerance), metric
        assert ("cells" in row.method) != is_exact
    error = reference.delong_error(reference.placements(y, score))
    assert one(found, metric="auroc").std_error == approx(error, rel=1e-3)


def test_limits_are_narrow_and_meet_walds(host):
    row = one(table(host, "metrics", "spread", "overall"), metric="auroc")
    margin = 1.96 * reference.delong_error(reference.placements(Y, SPREAD))
    assert (row.estimate - row.ci_lower, row.ci_upper - row.estimate) == approx((margin, margin), rel=0.01)


@pytest.mark.parametrize("stratum", ["overall", "large", "small"])
@pytest.mark.parametrize("variable", ["spread", "half_tied", "near_1"])
def test_counts_stay_exact(host, variable, stratum):
    y, score = (column[members(stratum)] for column in CASES[variable])
    for name in ["threshold_curves", "net_benefit"]:
        curve = table(host, name, variable, stratum)
        assert 0 < len(curve) < 320
        for column, scores in {"tp": np.sort(score[y == 1]), "fp": np.sort(score[y == 0])}.items():
            assert curve[column].tolist() == (len(scores) - np.searchsorted(scores, curve.threshold)).tolist()
    bins = table(host, "calibration_bins", variable, stratum).sort_values("bin")
    assert (
        bins.query("binning == 'equal_width'").n.tolist()
        == np.histogram(score, np.arange(11) / 10)[0].tolist()
    )
    for row in bins.query("binning == 'equal_count'").itertuples():
        inside = (score >= row.score_lower) & (score <= row.score_upper)
        assert (row.n, row.events) == (inside.sum(), y[inside].sum())


@pytest.mark.parametrize("stratum", ["overall", "large", "small"])
def test_paired_delong(host, stratum):
    keep = members(stratum)
    gap, error = reference.paired_delong(Y[keep], SPREAD[keep], RIVAL[keep])
    row = one(table(host, "model_comparisons", "spread", stratum), metric="auroc")
    assert row.estimate == approx(gap, abs=1e-5 if stratum == "overall" else error / 20)
    assert row.std_error == approx(error, rel=0.01)


def test_the_smooth_curve_finds_the_true_risk(host):
    def true_risk(score):
        signal = (np.log(score / (1 - score)) + 2) / 1.3
        return expit(np.log(0.3 / 0.7) + 1.5 * signal - 1.5**2 / 2)

    curve = table(host, "calibration_curves", "spread", "overall")
    assert len(curve) == 99
    assert curve.estimate.to_numpy() == approx(true_risk(curve.score.to_numpy()), abs=0.015)
    ici = one(table(host, "metrics", "spread", "overall"), metric="ici")
    assert ici.estimate == approx(np.abs(true_risk(SPREAD) - SPREAD).mean(), abs=0.003)
