"""The whole way round: plan and draw with no labels, abstract the draw, then evaluate and review it."""

import hashlib
import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from host import Host, one
from scipy.optimize import brentq
from statsmodels.stats.proportion import proportion_confint

PATIENTS, DEVELOPMENT, SIZE, SEED = 30_000, 3_000, 2_401, 11
TABLES = ["test_set", "restricted_chart_sample", "restricted_review_queue", "corrected_estimates"]
STUDY = {
    "variables": {"met": {"type": "binary"}, "grade": {"type": "categorical"}},
    "seed": SEED,
    "test_set": {"target_margin": 0.04, "assumed": {"prevalence": 0.05, "sensitivity": 0.9, "ppv": 0.8}},
    "chart_sample": {"size": SIZE, "variable": "MET", "model": "LLM", "stratified": True},
    "review_queue": {"disagreements": 60, "agreements": 15},
}


def simulate():
    rng = np.random.default_rng(5)
    truth = rng.random(PATIENTS) < 0.06
    grade = rng.choice(["low", "mid", "high"], PATIENTS, p=[0.6, 0.3, 0.1])
    cohort = pd.DataFrame({"patient_id": [f"p{i}" for i in range(PATIENTS)], "truth": truth, "grade": grade})
    answers = []
    for model in ["llm", "lstm", "rules"]:
        score = 1 / (1 + np.exp(4 - 5.5 * truth - 1.8 * rng.standard_normal(PATIENTS)))
        said = np.where(rng.random(PATIENTS) < 0.1, rng.choice(["low", "mid", "high"], PATIENTS), grade)
        ids = cohort[["patient_id"]].assign(model=model)
        met = ids.assign(variable="met", value=np.where(score >= 0.5, "yes", "no"), score=score)
        met.loc[rng.random(PATIENTS) < 0.01, ["value", "score"]] = None
        answers += [met, ids.assign(variable="grade", value=said)]
    return cohort.set_index("patient_id"), pd.concat(answers, ignore_index=True)


COHORT, PREDICTIONS = simulate()
LLM = PREDICTIONS.query("model == 'llm' and variable == 'met'").set_index("patient_id").value
ELIGIBLE = LLM[DEVELOPMENT:].map({"yes": "positive", "no": "negative"}).fillna("(missing)")


def position(purpose, patient_id):
    return int(hashlib.md5(f"{purpose}|{SEED}|{patient_id}".encode()).hexdigest()[:15], 16) % 2**52


def build(host):
    host.build("--select", *(f"+clinical_eval__{table}" for table in TABLES))
    return SimpleNamespace(
        **{name.removeprefix("restricted_"): host.table(name) for name in [*TABLES, "metrics"]}
    )


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    development = pd.DataFrame({"patient_id": COHORT.index[:DEVELOPMENT]})
    return Host(
        tmp_path_factory.mktemp("planning"), STUDY, predictions=PREDICTIONS, development_patients=development
    )


@pytest.fixture(scope="module")
def before(host):
    return build(host)


@pytest.fixture(scope="module")
def labels(before):
    """`met` on the stratified draw with its weights; `grade` on a simple sample."""
    drawn = before.chart_sample[["patient_id", "weight"]]
    met = drawn.assign(variable="met", value=np.where(COHORT.truth[drawn.patient_id], "yes", "no"))
    grade = COHORT.grade[-500:].rename("value").reset_index().assign(variable="grade")
    return pd.concat([met, grade], ignore_index=True)


@pytest.fixture(scope="module")
def after(host, labels):
    host.load(labels=labels)
    host.set_study(STUDY)
    return build(host)


def margin(p, n):
    lower, upper = proportion_confint(p * n, n, method="wilson")
    return (upper - lower) / 2


def charts_for(p, share):
    return math.ceil(brentq(lambda n: margin(p, n) - 0.04, 1, 1e6) / share)


# Per 1,000 patients the assumed values mean 45 TP, 5 FN, 11.25 FP and 938.75 TN.
@pytest.mark.parametrize(
    ("class_label", "metric", "value", "share"),
    [
        ("positive", "sensitivity", 0.9, 0.05),
        ("positive", "ppv", 0.8, 0.05625),
        ("negative", "sensitivity", 938.75 / 950, 0.95),
        ("negative", "ppv", 938.75 / 943.75, 0.94375),
    ],
)
def test_the_plan_before_any_label_follows_the_assumed_values(before, class_label, metric, value, share):
    found = one(before.test_set, variable="met", model="llm", class_label=class_label, metric=metric)
    assert (found.basis, found.charts, found.undefined_reason) == ("assumed", 0, "no labels yet")
    assert found.charts_needed == found.charts_to_abstract == charts_for(value, share)


def test_a_level_is_planned_from_its_predicted_share(before):
    share = (PREDICTIONS.query("model == 'llm' and variable == 'grade'").value == "high").mean()
    found = one(before.test_set, model="llm", class_label="high", metric="sensitivity")
    assert found.charts_needed == charts_for(0.9, share)


@pytest.mark.parametrize("level", ["low", "high"])
def test_the_plan_after_labels_follows_what_was_seen(after, level):
    said = PREDICTIONS.query("model == 'llm' and variable == 'grade'").value.to_numpy()[-500:]
    hits = said[COHORT.grade[-500:] == level] == level
    found = one(after.test_set, model="llm", class_label=level, metric="sensitivity")
    assert (found.basis, found.charts, found.n) == ("observed", 500, len(hits))
    assert found.margin == pytest.approx(margin(hits.mean(), len(hits)))
    assert found.charts_needed == charts_for(hits.mean(), len(hits) / 500)
    assert found.charts_to_abstract == max(0, found.charts_needed - 500)


def test_more_charts_are_asked_for_exactly_where_the_margin_is_missed(after):
    assert ((after.test_set.margin > 0.04) == (after.test_set.charts_to_abstract > 0)).all()
    assert after.test_set.charts_to_abstract.max() > 0 == after.test_set.charts_to_abstract.min()


def test_classes_share_the_charts_equally_and_the_unanswered_get_their_own_share(before):
    drawn = before.chart_sample.sampling_stratum.value_counts()
    assert drawn.sum() == SIZE
    assert drawn["(missing)"] == math.ceil(SIZE * (ELIGIBLE == "(missing)").mean())
    assert abs(drawn["positive"] - drawn["negative"]) <= 1


def test_the_draw_is_the_seeded_order_of_the_eligible_patients(before):
    for stratum, drawn in before.chart_sample.sort_values("draw_order").groupby("sampling_stratum"):
        eligible = sorted(ELIGIBLE.index[ELIGIBLE.eq(stratum)], key=lambda id: position("chart sample", id))
        assert list(drawn.patient_id) == eligible[: len(drawn)]
        assert drawn.weight.sum() == pytest.approx(len(eligible))


def test_the_draw_stays_the_same_when_the_labels_come_back(before, after):
    first, second = (b.chart_sample.set_index("patient_id").weight.sort_index() for b in (before, after))
    assert first.equals(second)


def test_the_weighted_draw_recovers_the_population(after, labels):
    truth, said = COHORT.truth, LLM == "yes"
    population = {"sensitivity": said[truth].mean(), "ppv": truth[said].mean(), "selection_rate": said.mean()}
    keys = {"variable": "met", "model": "llm", "class_label": "positive"}
    for metric, value in population.items():
        found = one(after.metrics, **keys, metric=metric)
        assert found.ci_lower < value < found.ci_upper
    prevalence = one(after.corrected_estimates, **keys, estimator="ppi")
    assert prevalence.ci_lower < truth.mean() < prevalence.ci_upper < truth.mean() + 0.02

    drawn = labels.query("variable == 'met'").patient_id
    unweighted = said[drawn][truth[drawn]].mean()
    assert unweighted > one(after.metrics, **keys, metric="sensitivity").ci_upper


@pytest.mark.parametrize("variable", ["met", "grade"])
def test_the_review_queue_matches_a_full_sort(after, labels, variable):
    rows = PREDICTIONS.dropna(subset="value").merge(
        labels, on=["patient_id", "variable"], suffixes=("", "_label")
    )
    rows = rows[rows.variable == variable]
    wrong = rows[rows.value != rows.value_label]
    wrong = wrong.assign(confidence=(wrong.score - (wrong.value_label == "yes")).abs().fillna(0).round(3))
    rivals = wrong.groupby(["patient_id", "value"]).confidence.agg(["size", "max"]).reset_index()
    rivals["position"] = [position("review", id) for id in rivals.patient_id]
    rivals = rivals.sort_values(["size", "max", "position"], ascending=[False, False, True])
    expected = rivals.drop_duplicates("patient_id")[:60]
    undisputed = sorted(set(rows.patient_id) - set(wrong.patient_id), key=lambda id: position("review", id))

    queue = after.review_queue[after.review_queue.variable == variable].sort_values("priority")
    disagreements, agreements = (queue[queue.reason == reason] for reason in ["disagreement", "agreement"])
    assert list(disagreements.patient_id) == list(expected.patient_id)
    assert list(disagreements.models_against) == list(expected["size"])
    assert (disagreements.predicted_value != disagreements.reference_value).all()
    assert list(agreements.patient_id) == undisputed[:15]


def test_a_draw_that_names_no_model_among_several_is_refused(host, after):
    host.set_study({**STUDY, "chart_sample": {"size": 10, "variable": "met"}})
    outcome = host.attempt("--select", "clinical_eval__restricted_chart_sample")
    assert not outcome.ok
    assert (
        "chart_sample.model is empty; expected a model that predicts met: llm, lstm or rules"
        in outcome.output
    )
