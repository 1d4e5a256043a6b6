"""Class, date and continuous metrics, gaps and comparisons, against other libraries."""

import numpy as np
import pandas as pd
import pytest
from cases import NO_ROW, Cases, cells
from fairlearn import metrics as fair
from host import Host, one
from pytest import approx
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint, proportions_chisquare

RNG = np.random.default_rng(7)
N = 400
SITES = RNG.choice(["a", "b", "c", "d"], N, p=[0.4, 0.3, 0.2, 0.1])
WEIGHTS = RNG.integers(1, 5, N)


def noisy(truth, classes, rate):
    return np.where(RNG.random(N) < rate, RNG.integers(0, classes, N), truth)


TRUTH = {classes: RNG.integers(0, classes, N) for classes in (2, 3, 5)}
ANSWERS = {k: {"m": noisy(y, k, 0.3), "base": noisy(y, k, 0.45)} for k, y in TRUTH.items()}
SKIPPED = np.where(RNG.random(N) < 0.1, -1, ANSWERS[5]["m"])
SIZE = 1e9 + RNG.normal(0, 10, N)
MEASURED = {"m": SIZE + RNG.normal(0.002, 0.01, N), "base": SIZE + RNG.normal(0, 0.02, N)}
AGREEMENT = {
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "kappa": sk.cohen_kappa_score,
    "mcc": sk.matthews_corrcoef,
    "macro_f1": lambda *rows, **options: sk.f1_score(*rows, average="macro", **options),
}
DATES = [  # reference, predicted
    ("2021-03-01", "2021-03-01"),
    ("2021-03-01", "2021-03-16 23:59:00"),
    ("2021-03-01", "2021-02-13"),
    ("2021-03", "2021-03-15"),
    ("2021-03-01", None),
    ("2021-03-01", "2021-02-30"),
    (None, "2021-03-01"),
    (None, None),
    ("unknown", "2021-03-01"),
]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    cases = Cases()
    ordinal = {"type": "ordinal", "levels": [0, 1, 2, 3, 4]}
    for classes, kind in {2: "binary", 3: "categorical", 5: ordinal}.items():
        cases.add(f"k{classes}", kind, TRUTH[classes], ANSWERS[classes], site=SITES)
        cases.add(f"w{classes}", kind, TRUTH[classes], ANSWERS[classes], weights=WEIGHTS, site=SITES)
    cases.add("skipped", ordinal, TRUTH[5], [NO_ROW if answer < 0 else answer for answer in SKIPPED])
    cases.add("size", {"type": "continuous", "tolerances": [0.01]}, SIZE, MEASURED)
    cases.add("edge", {"type": "continuous", "tolerances": [5]}, [5.3, 5.3], [10.3, 10.31])
    cases.add("onset", {"type": "date", "windows": [0, 15]}, *zip(*DATES, strict=True))
    cases.add("never_yes", "binary", *cells((4, 1, 0), (6, 0, 0)), site=list("ababababab"))
    few = cells((227, 1, 1), (1, 1, 0))
    cases.add("few_errors", "binary", *few, site=["a"] * 206 + ["b"] * 22)
    cases.add("constant", "categorical", *cells((5, "x", "x")))
    cases.add("union", "categorical", *cells((3, "x", "x"), (1, "y", "x"), (1, "x", "z")))
    cases.add("zero", "binary", *cells((3, 1, 1), (1, 1, 0), (2, 0, 0), (1, 1, 0)), weights=[1] * 6 + [0])
    rare = cells((90, 1, 1), (10, 0, 1), (100, 0, 0))
    cases.add("rare", "binary", *rare, weights=[5] * 100 + [95] * 100)
    labels, answers = cells((6, 1, 1), (2, 1, 0), (8, 0, 0), (4, 0, 1))
    reader = [answer if number % 5 == 0 else NO_ROW for number, answer in enumerate(labels)]
    rule = {"type": "binary", "missing_prediction": {"base": "exclude"}}
    cases.add("second_reader", rule, labels, {"m": answers, "base": reader})
    study = {"variables": cases.variables, "strata": ["site"], "baseline_model": "base", "python": False}
    host = Host(tmp_path_factory.mktemp("metrics"), study, **cases.inputs()).build("--warn-error")
    names = [
        "metrics",
        "confusion_counts",
        "confusion_matrix",
        "stratum_gaps",
        "fairness",
        "model_comparisons",
    ]
    return {name: host.table(name) for name in [*names, "error_cohorts", "metric_definitions"]}


def overall(tables, variable, metric, class_label=None, table="metrics", **keys):
    where = {"model": "m", "stratum": "overall", "class_label": class_label, **keys}
    return one(tables[table], variable=variable, metric=metric, **where)


def limits(row):
    return row.ci_lower, row.ci_upper


def linearised_error(statistic, truth, answers, weights):
    """From a numerical derivative in the weight of each cell of the matrix."""
    total = 0
    for label, answer in set(zip(truth, answers, strict=True)):
        members = (truth == label) & (answers == answer)
        nudge = 1e-4 * members / members.sum()
        slope = (statistic(weights + nudge) - statistic(weights - nudge)) / 2e-4
        total += slope**2 * (weights[members] ** 2).sum()
    return np.sqrt(total)


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("metric", AGREEMENT)
def test_table_metrics_and_their_errors_match_scikit_learn(tables, classes, weighted, metric):
    truth, answers, weights = TRUTH[classes], ANSWERS[classes]["m"], WEIGHTS if weighted else np.ones(N)
    row = overall(tables, f"{'w' if weighted else 'k'}{classes}", metric)
    repeated = (np.repeat(column, weights.astype(int)) for column in (truth, answers))
    assert row.estimate == approx(AGREEMENT[metric](*repeated), abs=1e-12)
    error = linearised_error(
        lambda w: AGREEMENT[metric](truth, answers, sample_weight=w), truth, answers, weights
    )
    assert row.std_error == approx(error * np.sqrt(N / (N - 1) if weighted else 1), rel=1e-5)
    assert limits(row) == approx((row.estimate - 1.96 * error, row.estimate + 1.96 * error), abs=0.3 * error)


@pytest.mark.parametrize(
    ("metric", "weighting"), [("kappa_linear", "linear"), ("kappa_quadratic", "quadratic")]
)
def test_weighted_kappa_matches_statsmodels(tables, metric, weighting):
    expected = cohens_kappa(sk.confusion_matrix(TRUTH[5], ANSWERS[5]["m"]), wt=weighting)
    row = overall(tables, "k5", metric)
    assert (row.estimate, row.std_error) == approx((expected.kappa, expected.std_kappa))


@pytest.mark.parametrize("level", range(3))
def test_class_metrics_have_wilson_limits(tables, level):
    truth, answers = TRUTH[3] == level, ANSWERS[3]["m"] == level
    tn, fp, fn, tp = sk.confusion_matrix(truth, answers).ravel()
    fractions = {
        "sensitivity": (tp, fn),
        "specificity": (tn, fp),
        "ppv": (tp, fp),
        "npv": (tn, fn),
        "fpr": (fp, tn),
    }
    for metric, (hits, misses) in fractions.items():
        row = overall(tables, "k3", metric, str(level))
        assert (row.numerator, row.denominator, row.n) == (hits, hits + misses, hits + misses)
        assert limits(row) == approx(proportion_confint(hits, hits + misses, method="wilson"), abs=1e-12)
    assert overall(tables, "k3", "f1", str(level)).estimate == approx(sk.f1_score(truth, answers))


def test_unanswered_patients_are_misses_and_one_more_class(tables):
    truth = TRUTH[5]
    assert overall(tables, "skipped", "completeness").estimate == approx((SKIPPED >= 0).mean())
    for metric in ["accuracy", "kappa", "mcc"]:
        assert overall(tables, "skipped", metric).estimate == approx(AGREEMENT[metric](truth, SKIPPED))
    assert overall(tables, "skipped", "sensitivity", "2").estimate == approx(
        (SKIPPED[truth == 2] == 2).mean()
    )
    assert overall(tables, "skipped", "specificity", "2").estimate == approx(
        (~np.isin(SKIPPED[truth != 2], [2, -1])).mean()
    )
    assert overall(tables, "skipped", "npv", "2").estimate == approx(
        (truth[~np.isin(SKIPPED, [2, -1])] != 2).mean()
    )
    distance = np.where(SKIPPED < 0, 4, abs(truth[:, None] - SKIPPED))
    assert overall(tables, "skipped", "kappa_linear").estimate == approx(
        1 - np.diag(distance).mean() / distance.mean()
    )
    matrix = tables["confusion_matrix"].query("variable == 'skipped' and stratum == 'overall'")
    assert matrix.query("predicted_value == '(missing)'").n.sum() == (SKIPPED < 0).sum()
    cohorts = tables["error_cohorts"].query("variable == 'skipped' and class_label == '2'")
    counts = one(tables["confusion_counts"], variable="skipped", stratum="overall", class_label="2")
    expected = {name: counts[name.lower()] for name in ["TP", "FP", "FN", "TN"]}
    assert cohorts.error_group.value_counts().to_dict() == {**expected, "unanswered": (SKIPPED < 0).sum()}


def test_undefined_metrics_are_null_with_a_reason(tables):
    ppv = overall(tables, "never_yes", "ppv", "positive")
    assert pd.isna(ppv.estimate) and ppv.undefined_reason == "no predicted positives"
    assert overall(tables, "never_yes", "f1", "positive").estimate == 0
    assert overall(tables, "never_yes", "majority_class_accuracy").estimate == approx(0.6)
    gap = one(tables["stratum_gaps"], variable="never_yes", metric="ppv", class_label="positive")
    ratio = one(
        tables["fairness"], variable="never_yes", metric="demographic_parity_ratio", class_label="positive"
    )
    assert (
        pd.isna(gap.estimate) and gap.undefined_reason and pd.isna(ratio.estimate) and ratio.undefined_reason
    )
    assert overall(tables, "constant", "accuracy").estimate == 1
    assert pd.isna(overall(tables, "constant", "kappa").estimate)


@pytest.mark.parametrize("name", ["metrics", "stratum_gaps", "fairness", "model_comparisons"])
def test_every_row_has_limits_around_its_estimate_or_a_reason(tables, name):
    rows = tables[name]
    numbers = rows[["estimate", "ci_lower", "ci_upper"]]
    assert (numbers.isna().any(axis=1) == rows.undefined_reason.notna()).all()
    defined = numbers.dropna()
    assert np.isfinite(defined).all().all()
    assert (defined.ci_lower <= defined.estimate + 1e-12).all() and (
        defined.estimate <= defined.ci_upper + 1e-12
    ).all()
    assert set(rows.metric) <= set(tables["metric_definitions"].metric)


def test_classes_are_the_union_of_both_sources(tables):
    assert set(tables["confusion_counts"].query("variable == 'union'").class_label) == {"x", "y", "z"}


def test_a_weight_of_zero_is_an_absent_row(tables):
    row = overall(tables, "zero", "sensitivity", "positive")
    assert (row.n, *limits(row)) == approx((4, *proportion_confint(3, 4, method="wilson")))


def test_no_false_negative_in_a_stratified_sample_proves_little(tables):
    row = overall(tables, "rare", "sensitivity", "positive")
    assert row.estimate == 1 and row.ci_lower < 0.65


def test_continuous_errors_keep_their_precision_on_large_values(tables):
    errors = MEASURED["m"] - SIZE
    expected = {
        "mse": sk.mean_squared_error(SIZE, MEASURED["m"]),
        "rmse": sk.root_mean_squared_error(SIZE, MEASURED["m"]),
        "mae": sk.mean_absolute_error(SIZE, MEASURED["m"]),
        "within_tolerance": (abs(errors) <= 0.01).mean(),
    }
    assert {metric: overall(tables, "size", metric).estimate for metric in expected} == approx(
        expected, rel=1e-9
    )
    assert 1 - overall(tables, "size", "r2").estimate == approx(
        1 - sk.r2_score(SIZE, MEASURED["m"]), rel=1e-6
    )
    assert limits(overall(tables, "size", "mean_error")) == approx(
        stats.ttest_1samp(errors, 0).confidence_interval()
    )
    assert overall(tables, "edge", "within_tolerance").estimate == 0.5


def test_dates_follow_the_worked_example(tables):
    def fraction(metric, window):
        return tuple(overall(tables, "onset", metric, parameter=window)[["numerator", "denominator"]])

    assert fraction("date_sensitivity", 0) == (2, 6)
    assert fraction("date_sensitivity", 15) == (3, 6)
    assert fraction("date_ppv", 15) == (3, 5)
    assert fraction("date_accuracy", 15) == (3, 4)
    assert (fraction("date_early", 15), fraction("date_late", 15)) == ((1, 4), (0, 4))
    assert overall(tables, "onset", "mean_error").estimate == approx((15 - 16) / 4)
    assert overall(tables, "onset", "mae").estimate == approx((15 + 16) / 4)
    assert overall(tables, "onset", "completeness").estimate == approx(7 / 8)


def test_one_error_in_a_small_stratum_is_no_significant_gap(tables):
    gap = one(tables["stratum_gaps"], variable="few_errors", metric="accuracy")
    assert gap.p_value == approx(stats.chi2_contingency([[206, 0], [21, 1]]).pvalue)


def test_gaps_match_newcombe_chi_square_and_holm(tables):
    gaps = (
        tables["stratum_gaps"]
        .query("variable == 'k2' and model == 'm' and metric == 'accuracy'")
        .sort_values("stratum")
    )
    assert list(gaps.stratum) == ["b", "c", "d"] and set(gaps.reference_stratum) == {"a"}
    right = pd.Series(TRUTH[2] == ANSWERS[2]["m"]).groupby(SITES).agg(["sum", "count"])
    p_values = [proportions_chisquare(*right.loc[[site, "a"]].T.to_numpy())[1] for site in gaps.stratum]
    assert list(gaps.p_value) == approx(p_values, rel=1e-9)
    assert list(gaps.p_adjusted) == approx(multipletests(p_values, method="holm")[1], rel=1e-9)
    for gap in gaps.itertuples():
        assert limits(gap) == approx(
            confint_proportions_2indep(*right.loc[gap.stratum], *right.loc["a"], method="newcomb")
        )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "metric",
    [
        "demographic_parity_difference",
        "demographic_parity_ratio",
        "equal_opportunity_difference",
        "equalized_odds_difference",
    ],
)
def test_fairness_matches_fairlearn_and_sees_noise_as_noise(tables, metric, weighted):
    row = one(
        tables["fairness"],
        variable="w2" if weighted else "k2",
        model="m",
        metric=metric,
        class_label="positive",
    )
    weights = WEIGHTS if weighted else None
    expected = getattr(fair, metric)(
        TRUTH[2], ANSWERS[2]["m"], sensitive_features=SITES, sample_weight=weights
    )
    assert row.estimate == approx(expected)
    assert row.ci_upper == 1 if "ratio" in metric else row.ci_lower == 0


def test_paired_differences(tables):
    truth, model, base = TRUTH[2], ANSWERS[2]["m"], ANSWERS[2]["base"]
    accuracy = overall(tables, "k2", "accuracy", table="model_comparisons")
    assert accuracy.p_value == approx(
        mcnemar(pd.crosstab(model == truth, base == truth), False, False).pvalue
    )
    for metric, label, score in [
        ("ppv", "positive", sk.precision_score),
        ("f1", "positive", sk.f1_score),
        ("kappa", None, sk.cohen_kappa_score),
    ]:

        def difference(weights, score=score):
            return score(truth, model, sample_weight=weights) - score(truth, base, sample_weight=weights)

        row = overall(tables, "k2", metric, label, table="model_comparisons")
        error = linearised_error(difference, truth, 2 * model + base, np.ones(N))
        assert (row.estimate, row.std_error) == approx((difference(np.ones(N)), error), rel=1e-5)
        assert row.ci_upper - row.ci_lower == approx(2 * 1.96 * error, rel=0.05)
    paired = stats.ttest_rel(abs(MEASURED["m"] - SIZE), abs(MEASURED["base"] - SIZE))
    assert limits(overall(tables, "size", "mae", table="model_comparisons")) == approx(
        paired.confidence_interval()
    )


def test_a_second_reader_is_compared_on_the_charts_they_read(tables):
    row = overall(tables, "second_reader", "accuracy", table="model_comparisons")
    assert (row.n, row.model_estimate, row.baseline_estimate) == (4, 1, 1)
    assert row.ci_lower < -0.2 and row.ci_upper > 0.2
    assert overall(tables, "second_reader", "accuracy").n == 20
