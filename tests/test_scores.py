"""Score tables from one real build of simulated patients, against other libraries and worked examples."""

import dcurves
import numpy as np
import pandas as pd
import pytest
import score_reference as reference
from host import Host, one
from pytest import approx
from scipy.special import expit
from scipy.stats import norm
from sklearn import metrics as sklearn
from statsmodels.stats.proportion import proportion_confint

N = 600
Z = norm.ppf(0.975)
rng = np.random.default_rng(4)
SITE = rng.choice(["a", "b"], N)
Y = (rng.random(N) < 0.3).astype(int)
SIGNAL = rng.normal(size=N) + 1.4 * Y
SCORE = expit(1.1 * SIGNAL - 1.5)
TIED = expit(SIGNAL + rng.normal(size=N) - 1).clip(0.06, 0.94).round(1)
WEIGHT = rng.integers(1, 4, N).astype(float)
REPEATED = np.repeat(np.arange(N), WEIGHT.astype(int))
SHUFFLED = rng.permutation(N)
PARTIAL = np.where(np.arange(N) % 7 == 0, np.nan, TIED)

# variable: (labels, the scores of model `new`)
CASES = {
    "plain": (Y, SCORE),
    "tied": (Y, TIED),
    "shuffled": (Y[SHUFFLED], TIED[SHUFFLED]),
    "marker": (Y, 40 * SIGNAL - 30),
    "weighted": (Y, SCORE),
    "repeated": (Y[REPEATED], SCORE[REPEATED]),
    "one_class_site": (Y * (SITE == "a"), SCORE),
    "unscored_site": (Y, np.where(SITE == "a", SCORE, np.nan)),
    "one_case": ((np.arange(50) == 39).astype(int), np.arange(50) / 50),
    "constant": (Y, np.full(N, 0.3)),
    "float_step": (np.array([0, 1, 0, 1]), np.array([0.5, np.nextafter(0.5, 1)] * 2)),
    "backwards": (Y, 1 - SCORE),
    "hundredths": (Y[:100], np.arange(100) / 100),
    "certain": (Y, np.concatenate([[0.0] * 4, [1.0] * 3, SCORE[7:]])),
    "separated": (Y, 0.1 + 0.5 * Y + 0.3 * SCORE),
}
BASELINES = {"plain": PARTIAL, "weighted": TIED, "marker": 3 * SIGNAL}
ANSWERS = np.where(np.arange(N) % 20 == 0, None, np.where(SCORE >= 0.4, "yes", "no"))


def rows(variable, **columns):
    return pd.DataFrame(columns).assign(patient_id=lambda frame: frame.index, variable=variable)


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    labels = [
        rows(name, value=y, weight=WEIGHT if name == "weighted" else 1.0) for name, (y, _) in CASES.items()
    ]
    labels.append(rows("weighted", value=np.ones(N + 5, dtype=int), weight=0.0)[N:])
    predictions = [rows(name, score=score, model="new") for name, (_, score) in CASES.items()]
    predictions += [rows(name, score=score, model="old") for name, score in BASELINES.items()]
    predictions.append(rows("weighted", score=np.full(N + 5, 0.001), model="new")[N:])
    predictions.append(rows("plain", value=ANSWERS, model="yes_no"))
    variables = {name: {"type": "binary", "missing_prediction": "miss"} for name in CASES}
    variables["marker"] |= {"score": "rank", "threshold": 0, "required_sensitivity": 0.8}
    host = Host(
        tmp_path_factory.mktemp("scores"),
        {"variables": variables, "strata": ["site"], "baseline_model": "old"},
        predictions=pd.concat(predictions),
        labels=pd.concat(labels),
        patients=pd.DataFrame({"patient_id": range(N), "site": SITE}),
    )
    names = ["metrics", "threshold_curves", "suggested_thresholds", "calibration_bins", "calibration_curves"]
    names += ["net_benefit", "model_comparisons"]
    host.build("--warn-error", "--select", *(f"+clinical_eval__{name}" for name in names))
    frames = {name: host.table(name) for name in names}

    def table(name, variable, model="new", stratum="overall"):
        frame = frames[name]
        return frame[(frame.variable == variable) & (frame.model == model) & (frame.stratum == stratum)]

    return table


def members(stratum):
    return np.full(N, True) if stratum == "overall" else stratum == SITE


@pytest.mark.parametrize("stratum", ["overall", "a", "b"])
@pytest.mark.parametrize("variable", ["plain", "tied", "marker", "weighted", "backwards", "certain"])
def test_estimates_match_scikit_learn_and_statsmodels(tables, variable, stratum):
    y, score = (column[members(stratum)] for column in CASES[variable])
    weight = WEIGHT[members(stratum)] if variable == "weighted" else None
    found = tables("metrics", variable, stratum=stratum)
    for metric, expected in reference.estimates(y, score, weight, probability=variable != "marker").items():
        row = one(found, metric=metric)
        assert row.estimate == approx(expected, abs=1e-8), metric
        assert row.ci_lower < row.estimate < row.ci_upper
        assert row.n == len(y)
        assert "cells" not in row.method


@pytest.mark.parametrize("variable", ["plain", "tied"])
def test_unweighted_errors_are_delongs_and_walds(tables, variable):
    y, score = CASES[variable]
    found = tables("metrics", variable)
    assert one(found, metric="auroc").std_error == approx(
        reference.delong_error(reference.placements(y, score))
    )
    assert one(found, metric="brier").std_error == approx(((y - score) ** 2).std(ddof=1) / np.sqrt(N))
    for metric, model in reference.logistic_fits(y, score).items():
        row = one(found, metric=metric)
        assert [row.ci_lower, row.ci_upper] == approx(model.fit(tol=1e-12).conf_int()[-1], abs=1e-6)


def test_weighted_errors_are_those_of_each_patients_numerical_influence(tables):
    keep = members("a")
    y, score, weight = Y[keep], SCORE[keep], WEIGHT[keep]
    functions = {
        "auroc": lambda w: (w * y) @ (score[:, None] > score) @ (w * (1 - y)) / (w @ y) / (w @ (1 - y)),
        "average_precision": lambda w: sklearn.average_precision_score(y, score, sample_weight=w),
        "log_loss": lambda w: np.average(-np.log(np.where(y, score, 1 - score)), weights=w),
        "oe_ratio": lambda w: w @ y / (w @ score),
    }
    found = tables("metrics", "weighted", stratum="a")
    for metric, function in functions.items():
        influences = (
            np.array([function(w) for w in weight + np.diag(weight) * 1e-6]) - function(weight)
        ) / 1e-6
        expected = np.sqrt(N / (N - 1) * influences @ influences)
        assert one(found, metric=metric).std_error == approx(expected, rel=1e-5), metric
    for metric, model in reference.logistic_fits(y, score, var_weights=weight).items():
        expected = model.fit(tol=1e-12, cov_type="HC0").bse[-1] * np.sqrt(N / (N - 1))
        assert one(found, metric=metric).std_error == approx(expected, rel=1e-6), metric


@pytest.mark.parametrize(
    ("table", "keys", "values"),
    [
        ("metrics", ["metric", "class_label"], ["estimate"]),
        ("threshold_curves", ["threshold"], ["threshold", "sensitivity", "fpr", "ppv"]),
        ("suggested_thresholds", ["criterion"], ["threshold"]),
        ("calibration_bins", ["binning", "bin"], ["mean_score", "event_rate"]),
        ("calibration_curves", ["score"], ["estimate"]),
        ("net_benefit", ["threshold"], ["estimate", "treat_all"]),
    ],
)
@pytest.mark.parametrize("twins", [("weighted", "repeated"), ("tied", "shuffled")])
def test_whole_weights_equal_repeated_rows_and_order_changes_nothing(tables, twins, table, keys, values):
    first, second = (tables(table, variable).sort_values(keys)[values].to_numpy() for variable in twins)
    assert len(first) > 0
    np.testing.assert_allclose(first, second, atol=1e-9)


@pytest.mark.parametrize("variable", ["plain", "tied", "marker"])
def test_threshold_curves_have_one_point_per_distinct_score(tables, variable):
    y, score = CASES[variable]
    curve = tables("threshold_curves", variable).sort_values("selected")
    fpr, tpr, thresholds = sklearn.roc_curve(y, score, drop_intermediate=False)
    assert curve.threshold.tolist() == thresholds[1:].tolist()
    assert curve.fpr.to_numpy() == approx(fpr[1:])
    assert curve.sensitivity.to_numpy() == approx(tpr[1:])
    assert curve.ppv.to_numpy() == approx(sklearn.precision_recall_curve(y, score)[0][-2::-1])
    assert curve.positives.tolist() == [y[score == threshold].sum() for threshold in thresholds[1:]]


@pytest.mark.parametrize(("variable", "required"), [("plain", 0.9), ("marker", 0.8)])
def test_suggested_thresholds_are_the_best_ones(tables, variable, required):
    y, score = CASES[variable]
    ppv, sensitivity, thresholds = sklearn.precision_recall_curve(y, score)
    ppv, sensitivity = ppv[:-1], sensitivity[:-1]
    objectives = {
        "youden": sensitivity - (score[y == 0] >= thresholds[:, None]).mean(axis=1),
        "best_f1": ppv * sensitivity / np.maximum(ppv + sensitivity, 1e-9),
        "best_ppv_at_sensitivity": ppv * (sensitivity >= required),
    }
    for criterion, objective in objectives.items():
        row = one(tables("suggested_thresholds", variable), criterion=criterion)
        best = objective.argmax()
        assert (row.threshold, row.sensitivity, row.ppv) == approx(
            (thresholds[best], sensitivity[best], ppv[best])
        )
        assert row.is_optimistic


def test_bins_and_expected_calibration_error(tables):
    patients = pd.DataFrame({"y": Y, "score": SCORE})
    cuts = {"equal_count": pd.qcut(SCORE, 10), "equal_width": pd.cut(SCORE, np.arange(11) / 10, right=False)}
    for binning, cut in cuts.items():
        found = tables("calibration_bins", "plain").sort_values("bin")
        found = found[found.binning == binning]
        grouped = patients.groupby(cut, observed=False)
        n, means = grouped.size().to_numpy(), grouped.mean()
        assert found.n.tolist() == n.tolist()
        np.testing.assert_allclose(found[["event_rate", "mean_score"]], means)
        limits = proportion_confint(grouped.y.sum().to_numpy(), n, method="wilson")
        np.testing.assert_allclose(found[["ci_lower", "ci_upper"]].T, limits, atol=1e-12)
    assert one(tables("metrics", "plain"), metric="ece").estimate == approx(
        n @ abs(means.y - means.score) / N
    )


def test_net_benefit_matches_dcurves(tables):
    patients = pd.DataFrame({"y": Y, "score": TIED})
    thresholds = [k / 100 for k in range(1, 100)]
    expected = dcurves.dca(patients, "y", ["score"], thresholds=thresholds)
    model, everyone = (expected[expected.model == name] for name in ["score", "all"])
    found = tables("net_benefit", "tied").sort_values("threshold")
    assert found.threshold.tolist() == thresholds
    assert found.estimate.to_numpy() == approx(model.net_benefit.to_numpy())
    assert found.treat_all.to_numpy() == approx(everyone.net_benefit.to_numpy())
    assert found.interventions_avoided.to_numpy() == approx(
        model.net_intervention_avoided.to_numpy(), abs=1e-9
    )
    assert found.standardised_net_benefit.to_numpy() == approx(model.net_benefit.to_numpy() / Y.mean())
    gains = (TIED >= 0.3) * (Y - (1 - Y) * 0.3 / 0.7)
    assert one(found, threshold=0.3).std_error == approx(gains.std() / np.sqrt(N))


def test_a_yes_or_no_model_has_a_decision_curve_in_which_no_answer_is_a_miss(tables):
    row = one(tables("net_benefit", "plain", "yes_no"), threshold=0.2)
    tp, fp = ((ANSWERS == "yes") & (Y == 1)).sum(), ((ANSWERS != "no") & (Y == 0)).sum()
    assert (row.estimate, row.basis) == (approx((tp - fp / 4) / N), "answer")
    assert "auroc" not in set(tables("metrics", "plain", "yes_no").metric)


def test_ranks_get_no_calibration_or_net_benefit(tables):
    assert not {"brier", "calibration_slope", "ece"} & set(tables("metrics", "marker").metric)
    for table in ["calibration_bins", "calibration_curves", "net_benefit"]:
        assert tables(table, "marker").empty


@pytest.mark.parametrize("stratum", ["overall", "b"])
def test_models_are_compared_on_the_patients_that_both_scored(tables, stratum):
    keep = members(stratum) & ~np.isnan(PARTIAL)
    y, new, old = Y[keep], SCORE[keep], PARTIAL[keep]
    found = tables("model_comparisons", "plain", stratum=stratum)
    gap, error = reference.paired_delong(y, new, old)
    row = one(found, metric="auroc")
    assert (row.estimate, row.std_error, row.n) == approx((gap, error, len(y)))
    assert (row.ci_lower, row.ci_upper) == approx((gap - Z * error, gap + Z * error))
    assert row.p_value == approx(2 * norm.sf(abs(gap) / error))
    for metric, loss in {
        "brier": lambda p: (y - p) ** 2,
        "log_loss": lambda p: -np.log(abs(1 - y - p)),
    }.items():
        gaps = loss(new) - loss(old)
        row = one(found, metric=metric)
        assert (row.estimate, row.std_error) == approx((gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(y))))
    assert one(tables("metrics", "plain", "old", stratum), metric="auroc").unanswered == members(
        stratum
    ).sum() - len(y)


def test_weighted_comparison(tables):
    wins = np.sign(SCORE[Y == 1, None] - SCORE[Y == 0]) / 2 - np.sign(TIED[Y == 1, None] - TIED[Y == 0]) / 2
    positive, negative = (WEIGHT[k == Y] / WEIGHT[k == Y].sum() for k in (1, 0))
    gap = positive @ wins @ negative
    influences = np.concatenate([positive * (wins @ negative - gap), negative * (positive @ wins - gap)])
    row = one(tables("model_comparisons", "weighted"), metric="auroc")
    assert (row.estimate, row.std_error) == approx((gap, np.sqrt(N / (N - 1) * influences @ influences)))


def test_models_that_rank_alike_do_not_differ(tables):
    row = one(tables("model_comparisons", "marker"), metric="auroc")
    assert (row.estimate, row.std_error, row.p_value) == approx((0, 0, 1))


@pytest.mark.parametrize(
    ("variable", "stratum", "metrics", "reason"),
    [
        (
            "one_class_site",
            "b",
            ["auroc", "average_precision", "calibration_slope"],
            "only one outcome class",
        ),
        ("unscored_site", "b", ["auroc", "brier", "calibration_intercept", "ici"], "no scored patients"),
        ("separated", "overall", ["calibration_slope"], "the scores separate the classes perfectly"),
        ("constant", "overall", ["calibration_slope"], "every score is the same"),
    ],
)
def test_undefined_is_null_with_a_reason(tables, variable, stratum, metrics, reason):
    for metric in metrics:
        row = one(tables("metrics", variable, stratum=stratum), metric=metric)
        assert row[["estimate", "ci_lower", "ci_upper"]].isna().all()
        assert row.undefined_reason == reason


def test_one_case_has_an_auroc_but_no_limits(tables):
    row = one(tables("metrics", "one_case"), metric="auroc")
    assert row.estimate == approx(39 / 49)
    assert row[["ci_lower", "ci_upper", "std_error"]].isna().all()
    assert row.undefined_reason == "only one patient in an outcome class"


def test_a_perfect_auroc_keeps_a_lower_limit_below_one(tables):
    row = one(tables("metrics", "separated"), metric="auroc")
    assert (row.estimate, row.std_error, row.ci_upper) == (1, 0, 1)
    assert 0.98 < row.ci_lower < 0.995


def test_one_score_for_everyone(tables):
    found = tables("metrics", "constant")
    assert one(found, metric="auroc").estimate == approx(0.5)
    assert one(found, metric="average_precision").estimate == approx(Y.mean())
    point = one(tables("calibration_curves", "constant"))
    assert (point.score, point.estimate) == approx((0.3, Y.mean()))


def test_scores_one_float_step_apart_are_ranked_apart(tables):
    assert one(tables("metrics", "float_step"), metric="auroc").estimate == 1
    assert tables("threshold_curves", "float_step").row_id.nunique() == 2


def test_worse_than_chance_is_not_flipped(tables):
    row = one(tables("metrics", "backwards"), metric="auroc")
    assert row.estimate < 0.3
    assert "swapped" in row.note
    assert pd.isna(one(tables("metrics", "plain"), metric="auroc").note)


def test_hundredths_fall_on_the_decimals_as_written(tables):
    assert tables("calibration_bins", "hundredths").n.tolist() == [10] * 20
    curve = tables("net_benefit", "hundredths").sort_values("threshold")
    assert (curve.tp + curve.fp).tolist() == list(range(99, 0, -1))


def test_certain_probabilities_are_kept_and_counted(tables):
    for metric in ["log_loss", "calibration_intercept", "calibration_slope"]:
        assert one(tables("metrics", "certain"), metric=metric).note.endswith("clipped: 7")
    last = one(tables("calibration_bins", "certain"), binning="equal_width", bin=10)
    assert last.n == (CASES["certain"][1] >= 0.9).sum()
