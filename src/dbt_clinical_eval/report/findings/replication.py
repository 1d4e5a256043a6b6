"""Replication: the same analysis on the cohort that the model selects and on the reference cohort."""

from collections.abc import Iterator

from dbt_clinical_eval.report import wording
from dbt_clinical_eval.report.blocks import Block, Said, Table
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import HIDDEN, Variable

_WIDER = 1.25  # a population that is little more than the test set says nothing new
_SOURCES = {"ml_": "ml_positive", "reference_": "reference_positive"}


def describe(variable: Variable) -> Iterator[Block]:
    if variable.type in ("date", "continuous"):
        users = [
            name
            for name, other in variable.study["variables"].items()
            if other.get("index_date") == variable.name
        ]
        yield (
            f"See {wording.listed(users)}, whose survival starts at this date."
            if users
            else ("Not done: this variable selects no cohort.")
        )
        return
    if not variable.has_survival:
        yield "Not done: it needs survival in the study, and the Python models."
    elif variable.type == "binary":
        if variable.clock == "own":
            yield f"Survival runs from each source's own {variable.settings['index_date']}."
        for model in variable.models:
            yield Said(model, " ".join(_sentences(variable, model)))
    elif not variable.classes:
        yield "The classes have too few patients to analyse."
    else:
        yield "Median survival, in months, of the patients whom each source puts in a class:"
        rows = [_table_row(variable, model, label) for label in variable.classes for model in variable.models]
        yield Table(["Class", "Model", "Model's cohort", "Reference cohort", "Difference"], rows)
    if variable.type == "binary":
        yield from _prevalence(variable)


def _shows(variable: Variable, model: str, label: str, clock: str) -> bool:
    return all(variable.shows_survival(model, label, clock, cohort) for cohort in _SOURCES.values())


def _sentences(variable: Variable, model: str) -> Iterator[str]:
    rows = variable["replication"].where(model=model, class_label="positive")
    if not _shows(variable, model, "positive", variable.clock):
        yield "A cohort has too few patients or events to compare."
        return
    median: Row = rows.one(metric="median")
    ml, reference = (wording.median(median, source, " months") for source in _SOURCES)
    yield f"Median survival is {ml} in the model's cohort and {reference} in the reference cohort."
    horizons = [row for row in rows.where(metric="survival") if row.estimate is not None]
    if median.estimate is not None:
        yield _difference(median, wording.interval(median, wording.months, unit=" months"))
    elif horizons:
        last = max(horizons, key=lambda row: row.parameter)
        ml, reference = (wording.interval(last, wording.share, source) for source in _SOURCES)
        yield f"Survival at {wording.months(last.parameter)} months is {ml} and {reference}."
        yield _difference(last, wording.interval(last, wording.points, unit=" points"))
    if (median.population_n or 0) > _WIDER * median.ml_n and median.population_estimate is not None:
        everyone = wording.median(median, "population_", " months")
        yield f"Among everyone it calls positive, the median is {everyone}."
    hazard = rows.one(metric="hazard_ratio")
    if hazard and hazard.estimate is not None and not variable.has_small_class(model):
        ml, reference = (wording.interval(hazard, wording.ratio, source) for source in _SOURCES)
        yield f"As a covariate, its hazard ratio is {ml} from the model and {reference} from the reference."


def _difference(row: Row, difference: str) -> str:
    reading = {
        1: "the model's cohort overstates survival",
        -1: "the model's cohort understates survival",
        0: "it could be chance, or as large as those limits",
    }[wording.side(row)]
    if row.ci_lower is None and row.ci_upper is None:
        reading = "the data cannot say whether it is chance"
    return f"The difference is {difference}: {reading}."


def _table_row(variable: Variable, model: str, label: str) -> list[str]:
    row = variable["replication"].one(model=model, class_label=label, metric="median")
    if row is None or not (row.ml_n and row.reference_n):
        return [label, model, "a cohort is empty", "", ""]
    if not _shows(variable, model, label, variable.clock):
        return [label, model, HIDDEN, HIDDEN, HIDDEN]
    difference = "undefined" if row.estimate is None else wording.interval(row, wording.months)
    return [label, model, *(wording.median(row, source) for source in _SOURCES), difference]


def _prevalence(variable: Variable) -> Iterator[Block]:
    """The share of positives beyond the test set, as the model has it and with its errors corrected."""
    rows = []
    for model in variable.models:
        found = variable["corrected_estimates"].where(
            model=model, class_label="positive", metric="prevalence"
        )
        naive, corrected = found.one(estimator="naive"), found.one(estimator="ppi")
        if not naive or not corrected or None in (naive.estimate, corrected.estimate):
            continue
        if naive.population > _WIDER * variable.sizes[model] and not variable.has_small_class(model):
            rows.append([model, *(wording.interval(row, wording.share) for row in (naive, corrected))])
    if rows:
        yield Table(["Model", "Share of the population it calls positive", "Corrected for its errors"], rows)
