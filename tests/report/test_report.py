"""What the report says of the simulated demo, and of the demo with some results changed."""

import re
from collections import namedtuple
from itertools import pairwise

import pytest
from host import ROOT, one
from hypothesis import given, settings
from hypothesis import strategies as st
from reports import clinical_eval, figure_data, read, without_libraries

from dbt_clinical_eval import report
from dbt_clinical_eval.report import wording
from dbt_clinical_eval.report.blocks import Said
from dbt_clinical_eval.report.disclosure import Disclosure
from dbt_clinical_eval.report.queries import PYTHON_TABLES

LLM = "variable = 'metastatic' and model = 'llm'"


@pytest.fixture(scope="module")
def results(demo):
    return read(demo)


@pytest.fixture(scope="module")
def document(results):
    return report.compose(results, 11)


def section(document, name="metastatic"):
    return next(section for section in document.sections if section.name == name)


def said(document, row, model="llm"):
    return next(b.text for b in section(document).framework[row] if isinstance(b, Said) and b.model == model)


def figure(document, title, variable="metastatic"):
    return next(figure for figure in section(document, variable).figures if figure.title == title)


def changed(demo, *changes):
    return report.compose(read(demo, *changes), 11)


def test_every_variable_has_every_row_of_the_framework(document):
    rows = ["Description", "Population", "Use case", "Test set", "Overall performance"]
    rows += ["Stratified performance", "Error analysis", "Replication"]
    assert len(document.sections) == 6
    for each in document.sections:
        assert list(each.framework)[:8] == rows
        assert all(each.framework.values())


def test_sentences_carry_the_numbers_of_the_tables(demo, document):
    keys = {"variable": "metastatic", "model": "lstm", "class_label": "positive"}
    sensitivity = one(demo.table("metrics"), **keys, stratum="overall", metric="sensitivity")
    assert f"It finds {sensitivity.estimate:.1%}" in said(document, "Overall performance", "lstm")
    gap = one(demo.table("stratum_gaps"), **keys, stratum="Black or African American", metric="ppv")
    assert (
        f"PPV is {-100 * gap.estimate:.1f} points lower "
        f"({-100 * gap.ci_upper:.1f} to {-100 * gap.ci_lower:.1f}) "
        "in Black or African American than in White"
    ) in said(document, "Stratified performance", "lstm")
    median = one(demo.table("replication"), **keys, metric="median")
    assert f"Median survival is {median.ml_estimate / 30.4375:.1f} months" in said(
        document, "Replication", "lstm"
    )


@pytest.mark.parametrize(
    ("lower", "p_value", "is_called"), [(0.01, 1e-9, True), (-0.01, 1e-9, False), (0.01, 0.04, False)]
)
def test_a_difference_is_called_only_when_its_interval_says_so(demo, lower, p_value, is_called):
    limits = f"estimate = 0.2, ci_lower = {lower}, ci_upper = 0.3"
    document = changed(
        demo,
        f"update @stratum_gaps set {limits}, p_adjusted = {p_value} where {LLM}",
        f"update @model_comparisons set {limits} where {LLM}",
        f"update @replication set {limits} where {LLM}",
        f"update @survival_comparisons set estimate = 2, ci_lower = 1 + {lower}, ci_upper = 3 where {LLM}",
    )
    assert ("points higher" in said(document, "Stratified performance")) == is_called
    assert ("points higher" in said(document, "Overall performance")) == (lower > 0)
    assert ("overstates" in said(document, "Replication")) == (lower > 0)
    assert ("False positives survive longer" in said(document, "Error analysis")) == (lower > 0)
    assert not re.search(r"similar|alike|equal|no difference", report.framework_text(document))


def test_a_small_cell_is_hidden_and_cannot_be_found_by_subtraction(demo, tmp_path):
    def page(false_negatives):
        cell = f"{LLM} and stratum = 'overall' and reference_value = 'positive' and predicted_value"
        document = changed(
            demo,
            f"update @confusion_matrix set n = {false_negatives} where {cell} = 'negative'",
            f"update @confusion_matrix set n = {753 - false_negatives} where {cell} = 'positive'",
        )
        assert figure(document, "Confusion matrix: llm").groups[0]["text"] == ["~750", "<11"]
        assert "of whom ~" in section(document).framework["Test set"][0]
        report.write_html(document, tmp_path / "report.html")
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    assert page(1) == page(8)


def test_estimates_from_few_patients_are_not_in_the_file(demo, tmp_path):
    marked = "estimate = 0.4321, ci_lower = 0.4321, ci_upper = 0.4321"
    results = read(
        demo,
        f"update @metrics set n = 10, {marked} where stratum = 'Asian'",
        f"update @acceptance set n = 10, {marked} where stratum = 'Asian'",
        f"update @stratum_gaps set p_adjusted = 0, {marked} where stratum = 'Asian'",
        "update @calibration_bins set n = 10, event_rate = 0.4321 where bin = 5",
        "update @survival_summary set n = 10 where cohort = 'FP'",
        "update @survival_curves set ci_lower = 0.4321 where cohort = 'FP'",
    )
    for min_count, is_shown in ((11, False), (1, True)):
        document = report.compose(results, min_count)
        report.write_html(document, tmp_path / "report.html")
        page = without_libraries((tmp_path / "report.html").read_text(encoding="utf-8"))
        assert ("race: Asian" in page) == is_shown
        assert ("0.432 (0.432" in page) == is_shown
        assert ("43.2 points" in page) == is_shown
        bins = [group for group in figure(document, "Calibration").groups if group["part"] == "bin"]
        assert any(0.4321 in group["y"] for group in bins) == is_shown
        assert (
            "false positives" in figure(document, "Survival of the error groups: llm").signals["drawn"]
        ) == is_shown
        assert len(figure_data(page)) == sum(len(each.figures) for each in document.sections)


def test_no_step_of_a_drawn_curve_is_a_small_count(demo, document):
    keys = {"variable": "metastatic", "model": "lstm"}
    counts = one(demo.table("confusion_counts"), **keys, stratum="overall", class_label="positive")
    [roc] = [group for group in figure(document, "ROC curve").groups if group["series"] == "lstm"]
    assert len(roc["x"]) > 10
    for rates, patients in ((roc["y"], counts.tp + counts.fn), (roc["x"], counts.fp + counts.tn)):
        steps = {round(b * patients) - round(a * patients) for a, b in pairwise(rates)}
        assert not steps & set(range(1, 11))

    table = demo.table("survival_curves").query(
        "variable == 'metastatic' and model == 'lstm' and cohort == 'FN'"
    )
    curves = figure(document, "Survival of the error groups: lstm").groups
    [curve] = [group for group in curves if (group["series"], group["part"]) == ("false negatives", "curve")]
    events = [table.events[table.time_days <= round(month * 30.4375)].sum() for month in curve["x"]]
    assert len(events) > 3
    assert all(b - a == 0 or b - a >= 11 for a, b in pairwise(events))


def test_a_rare_undeclared_class_is_not_named(demo):
    columns = "variable, model, stratifier, stratum, reference_value, predicted_value, n"
    columns += ", reference_order, predicted_order"
    row = "'histology', 'llm', 'overall', 'overall', 'squamous', 'free text', 1, 3, 9"
    document = changed(
        demo, f"insert into @confusion_matrix ({columns}, run_id) select {row}, run_id from @run"
    )
    assert "(other classes)" in figure(document, "Confusion matrix: llm", "histology").groups[0]["predicted"]
    assert "free text" not in repr(document)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 30)), st.integers(0, 20))
def test_thinning_leaves_no_small_step(steps, min_count):
    totals = [sum(steps[: end + 1]) for end in range(len(steps))]
    kept = Disclosure(min_count).thin(totals, lambda total: [total])
    assert all(b == a or b - a >= min_count for a, b in pairwise([0, *kept]))
    assert min_count > 1 or kept == totals


def test_counts_are_hidden_or_rounded():
    shown = [Disclosure(11).count(n, exact=False) for n in (0, 1, 10, 11, 14, 15, 1234)]
    assert shown == ["0", "<11", "<11", "11\N{EN DASH}14", "11\N{EN DASH}14", "~20", "~1,230"]
    assert [Disclosure(11).count(11, exact=True), Disclosure(1).count(3, exact=False)] == ["11", "3"]


def test_numbers_are_not_rounded_to_perfection_or_to_nothing():
    row = namedtuple("row", "estimate ci_lower ci_upper")
    assert wording.interval(row(0.9996, 0.99, 1.0), wording.share) == ">0.999 (0.990 to 1.000)"
    assert (
        wording.interval(row(0.00002, 0.00001, 0.0001), wording.quantity) == "0.000020 (0.000010 to 0.000100)"
    )
    assert wording.median(row(365.25, 30.4375, None)) == "12.0 (1.0 to not reached)"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("update @net_benefit set run_id = 'older'", "different runs.*clinical_eval__net_benefit"),
        ("delete from @acceptance", "different runs.*clinical_eval__acceptance"),
        ("drop table @replication", "not been built: clinical_eval__replication"),
        ("delete from @run", "empty"),
    ],
)
def test_tables_that_are_not_one_run_are_refused(demo, change, cause):
    with pytest.raises(report.UnusableResults, match=f"(?s){cause}.*dbt build --select"):
        read(demo, change)


def test_without_python_its_tables_are_not_read(demo):
    no_python = """update @run set study = replace(study, '"python": true', '"python": false')"""
    document = changed(demo, no_python, *(f"drop table @{name}" for name in PYTHON_TABLES))
    assert {each.kind for each in section(document).figures} == {
        "confusion",
        "forest",
        "roc",
        "precision_recall",
        "differences",
    }
    assert section(document).framework["Replication"][0].startswith("Not done")


def test_the_command_reads_through_the_projects_profile(demo, tmp_path):
    profile = (
        f"clinical_eval: {{target: t, outputs: {{t: {{type: duckdb, path: {demo.database}, schema: demo}}}}}}"
    )
    (tmp_path / "profiles.yml").write_text(profile)
    paths = {"DBT_TARGET_PATH": str(tmp_path / "target"), "DBT_LOG_PATH": str(tmp_path / "logs")}
    done = clinical_eval(
        tmp_path, "report", "--project-dir", ROOT, "--profiles-dir", ".", "-o", "r.html", **paths
    )
    assert done.returncode == 0, done.stderr
    assert report.framework_text(report.compose(read(demo), 11)) in done.stdout
    assert "demo_clinical_eval" in done.stdout
    assert "Evaluation report: simulated_nsclc" in (tmp_path / "r.html").read_text(encoding="utf-8")
