import numpy as np
import pandas as pd
import pytest
from host import Host, one
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from statsmodels.stats.proportion import proportion_confint

PATIENTS, CHARTS, STUDIES = 20_000, 2_000, 150
ESTIMATORS = ["naive", "labels_only", "ppi", "rogan_gladen"]
SITE = np.where(np.arange(PATIENTS) % 4 == 0, "B", "A")


def simulate(rng, patients=PATIENTS, prevalence=0.3):
    """The model's errors differ by site."""
    truth = rng.random(patients) < prevalence
    at_b = SITE[:patients] == "B"
    wrong = rng.random(patients) < np.where(truth, np.where(at_b, 0.2, 0.05), np.where(at_b, 0.05, 0.2))
    return pd.DataFrame({"site": SITE[:patients], "truth": truth * 1, "said": (truth ^ wrong) * 1})


def cohort_cases():
    """Per variable, a frame with the answer (`said`), and the label and weight of abstracted patients."""
    rng = np.random.default_rng(6)
    cohort = simulate(rng)
    label = cohort.truth.where(cohort.index < CHARTS)
    place = cohort.groupby("said").cumcount()
    oversampled = cohort.assign(
        label=cohort.truth.where(place < 300), weight=cohort.groupby("said").said.transform("size") / 300
    )
    cases = {
        "simple": cohort.assign(label=label),
        "perfect": cohort.assign(label=label, said=cohort.truth),
        "backwards": cohort.assign(label=label, said=1 - cohort.said),
        "census": cohort.assign(label=label)[:CHARTS],
        "own": cohort.assign(label=label),
        "unlabelled": cohort.assign(label=np.nan),
        "skips": cohort.assign(label=label, said=cohort.said.mask((cohort.truth == 1) & (place % 3 == 0))),
        "unknowns": cohort.assign(
            label=label.mask(label.notna() & (cohort.said == 1) & (place % 2 == 0), -1)
        ),
        "oversampled": oversampled,
        "sample_only": oversampled[place < 300],
    }
    for study in range(STUDIES):
        prevalence = rng.uniform(0.05, 0.3)
        small = simulate(rng, 2_000, prevalence)
        cases[f"study_{study}"] = small.assign(label=small.truth.where(small.index < 200), target=prevalence)
    return cases


CASES = cohort_cases()


@pytest.fixture(scope="module")
def estimates(tmp_path_factory):
    rows = pd.concat(CASES, names=["variable", "patient_id"]).reset_index()
    labels = rows[rows.label.notna()]
    variables = {name: {"type": "binary"} for name in CASES}
    variables["own"]["test_set_is_population"] = True
    host = Host(
        tmp_path_factory.mktemp("corrected"),
        {"variables": variables, "strata": ["site"]},
        predictions=rows[["patient_id", "variable"]].assign(value=rows.said),
        labels=labels[["patient_id", "variable", "weight"]].assign(
            value=labels.label.map({1: "yes", 0: "no", -1: "unknown"})
        ),
        patients=pd.DataFrame({"patient_id": range(PATIENTS), "site": SITE}),
    )
    return host.build("--select", "+clinical_eval__corrected_estimates").table("corrected_estimates")


def row(estimates, variable, estimator, stratum="overall", class_label="positive"):
    return one(estimates, variable=variable, estimator=estimator, stratum=stratum, class_label=class_label)


def limits(found):
    return found.ci_lower, found.ci_upper


@pytest.mark.parametrize("stratum", ["overall", "A", "B"])
def test_ppi_agrees_with_ppi_py(estimates, stratum):
    cohort = CASES["simple"] if stratum == "overall" else CASES["simple"].query("site == @stratum")
    charts, rest = cohort[cohort.label.notna()], cohort[cohort.label.isna()]
    data = charts.label.to_numpy(), charts.said.to_numpy(float), rest.said.to_numpy(float)
    found = row(estimates, "simple", "ppi", stratum)

    power = np.polyfit(charts.said, charts.label, 1)[0] * len(rest) / len(cohort)
    assert found.estimate == pytest.approx(ppi_mean_pointestimate(*data, lam=power).item(), abs=1e-12)

    # ppi_py tunes its power from slightly different sums, and its limits are symmetric.
    lower, upper = (limit.item() for limit in ppi_mean_ci(*data, alpha=0.05))
    assert found.std_error == pytest.approx((upper - lower) / 2 / 1.959964, rel=0.03)
    assert limits(found) == pytest.approx((lower, upper), abs=0.3 * found.std_error)


def test_naive_and_labels_only_are_plain_proportions(estimates):
    cohort = CASES["simple"]
    for estimator, values in {"naive": cohort.said, "labels_only": cohort.label.dropna()}.items():
        found = row(estimates, "simple", estimator)
        assert (found.estimate, found.n) == pytest.approx((values.mean(), len(values)))
        assert limits(found) == pytest.approx(proportion_confint(values.sum(), len(values), method="wilson"))


def test_rogan_gladen_matches_its_formula_and_a_bootstrap(estimates):
    def rogan_gladen(cells):
        tn, fp, fn, tp, _, unread_yes = cells.T
        false_alarms = fp / (fp + tn)
        return ((fp + tp + unread_yes) / PATIENTS - false_alarms) / (tp / (tp + fn) - false_alarms)

    cells = CASES["simple"].fillna(2).groupby(["label", "said"]).size().to_numpy()
    draws = rogan_gladen(np.random.default_rng(1).multinomial(PATIENTS, cells / PATIENTS, size=20_000))
    found = row(estimates, "simple", "rogan_gladen")
    assert found.estimate == pytest.approx(rogan_gladen(cells))
    assert found.std_error == pytest.approx(draws.std(), rel=0.03)
    assert limits(found) == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.15 * draws.std())


def test_the_two_classes_mirror_each_other(estimates):
    for estimator in ESTIMATORS:
        positive = row(estimates, "oversampled", estimator)
        negative = row(estimates, "oversampled", estimator, class_label="negative")
        assert limits(negative) == pytest.approx((1 - positive.ci_upper, 1 - positive.ci_lower))


def test_extra_charts_would_give_the_labels_the_same_width(estimates):
    ppi, labels = row(estimates, "simple", "ppi"), row(estimates, "simple", "labels_only")
    charts = CHARTS + ppi.extra_charts
    lower, upper = proportion_confint(labels.estimate * charts, charts, method="wilson")
    assert ppi.extra_charts > 0
    assert upper - lower == pytest.approx(ppi.ci_upper - ppi.ci_lower, rel=0.002)


@pytest.mark.parametrize("variable", ["census", "own"])
@pytest.mark.parametrize("estimator", ["ppi", "rogan_gladen"])
def test_predictions_add_nothing_when_everyone_is_abstracted(estimates, variable, estimator):
    found = row(estimates, variable, estimator)
    assert limits(found) == pytest.approx(limits(row(estimates, variable, "labels_only")))
    assert (found.population, found.extra_charts) == (CHARTS, 0)


def test_seeing_no_error_still_leaves_room_for_one(estimates):
    naive = row(estimates, "perfect", "naive")
    for estimator in ["ppi", "rogan_gladen"]:
        found = row(estimates, "perfect", estimator)
        assert found.estimate == pytest.approx(naive.estimate)
        assert found.ci_lower < naive.ci_lower and found.ci_upper > naive.ci_upper


@pytest.mark.parametrize(
    ("variable", "biased"), [("skips", "naive"), ("unknowns", "labels_only"), ("oversampled", "naive")]
)
def test_ppi_holds_the_truth_where_a_simpler_estimator_misses(estimates, variable, biased):
    cohort = CASES[variable]
    # Overall, the skipped positives happen to cancel the false ones.
    stratum = "B" if variable == "skips" else "overall"
    truth = cohort.truth[(cohort.site == stratum) | (stratum == "overall")].mean()
    ppi, other = (row(estimates, variable, estimator, stratum) for estimator in ["ppi", biased])
    assert ppi.ci_lower < truth < ppi.ci_upper
    assert not other.ci_lower < truth < other.ci_upper


def test_what_was_left_out_is_counted(estimates):
    unanswered = CASES["skips"].said.isna().sum()
    assert row(estimates, "skips", "ppi")[["population", "unanswered"]].tolist() == [PATIENTS, unanswered]
    assert row(estimates, "skips", "naive").n == PATIENTS - unanswered
    assert row(estimates, "unknowns", "ppi").unknown_labels == (CASES["unknowns"].label == -1).sum()


def test_weights_apply(estimates):
    charts = CASES["oversampled"].dropna().query("site == 'B'")
    found = row(estimates, "oversampled", "labels_only", "B")
    assert found.estimate == pytest.approx(np.average(charts.label, weights=charts.weight))


@pytest.mark.parametrize(
    ("variable", "estimators", "reason"),
    [
        ("unlabelled", ["labels_only", "ppi", "rogan_gladen"], "no labelled patients"),
        ("backwards", ["rogan_gladen"], "the model is no better than chance"),
        ("sample_only", ["naive", "ppi", "rogan_gladen"], "predictions cover only the weighted sample"),
    ],
)
def test_undefined_estimates_are_null_with_a_reason(estimates, variable, estimators, reason):
    for estimator in ESTIMATORS:
        found = row(estimates, variable, estimator)
        is_undefined = estimator in estimators
        assert found[["estimate", "ci_lower", "ci_upper", "std_error"]].isna().tolist() == [is_undefined] * 4
        assert found.undefined_reason == (reason if is_undefined else None)


def test_ppi_holds_the_truth_across_studies_and_is_narrower_than_the_labels(estimates):
    rows = estimates[estimates.variable.str.startswith("study_") & (estimates.class_label == "positive")]
    truth = rows.variable.map(lambda name: CASES[name].target[0])
    held = truth.between(rows.ci_lower, rows.ci_upper).groupby(rows.estimator).mean()
    width = (rows.ci_upper - rows.ci_lower).groupby(rows.estimator).mean()
    assert held[["labels_only", "ppi", "rogan_gladen"]].min() >= 0.93
    assert held["naive"] < 0.5
    assert width["ppi"] < 0.9 * width["labels_only"]
