"""The evaluation finds what the simulation planted."""

from host import one

METASTATIC = {"variable": "metastatic", "class_label": "positive"}


def test_the_cohort_has_its_stated_size(demo):
    assert one(demo.table("test_set"), **METASTATIC, model="llm", metric="ppv").charts == 2_000
    assert set(
        demo.table("corrected_estimates").query("model == 'llm' and stratum == 'overall'").population
    ) == {20_000}


def test_the_lstm_alone_has_a_gap_between_race_groups(demo):
    gaps = demo.table("stratum_gaps")
    keys = {**METASTATIC, "stratum": "Black or African American", "reference_stratum": "White"}
    assert one(gaps, **keys, model="lstm", metric="sensitivity").ci_lower > 0
    assert one(gaps, **keys, model="lstm", metric="ppv").ci_upper < 0
    for metric in ["sensitivity", "ppv"]:
        gap = one(gaps, **keys, model="llm", metric=metric)
        assert gap.ci_lower < 0 < gap.ci_upper


def test_the_llms_false_positives_survive_like_true_positives(demo):
    ratios = demo.table("survival_comparisons").query("model == 'llm' and metric == 'hazard_ratio'")
    alike = one(ratios, **METASTATIC, cohort="TP", comparator="FP")
    assert alike.ci_lower < 1 < alike.ci_upper
    assert one(ratios, **METASTATIC, cohort="TN", comparator="FP").ci_upper < 0.6


def test_false_positives_smoke_less_than_true_negatives(demo):
    keys = {**METASTATIC, "model": "llm", "cohort": "TN", "comparator": "FP"}
    assert one(demo.table("baseline_differences"), **keys, characteristic="smoking", level="ever").smd > 0.2


def test_correction_removes_the_lstms_overcount(demo):
    truth = demo.query("select avg(is_metastatic) from demo.clinical_eval_demo__truth").iloc[0, 0]
    keys = {**METASTATIC, "model": "lstm", "stratum": "overall"}
    naive, ppi = (one(demo.table("corrected_estimates"), **keys, estimator=name) for name in ["naive", "ppi"])
    assert ppi.ci_lower < truth < ppi.ci_upper < naive.ci_lower


def test_every_gate_passes(demo):
    assert set(demo.table("acceptance").verdict) == {"pass"}
