"""Overall performance, and each model against the baseline."""

from collections.abc import Iterator

from dbt_clinical_eval.report import measures, wording
from dbt_clinical_eval.report.blocks import Block, Said, Table
from dbt_clinical_eval.report.findings import differences
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.variable import Variable

_MODELS_ACROSS = 4
_MEANINGS = {
    "sensitivity": "It finds {} of the patients who are positive in the reference.",
    "ppv": "Of those it calls positive, {} are.",
    "accuracy": "It agrees with the reference for {} of patients.",
    "date_accuracy": "Where both sources have a date, {} are within {parameter:g} days of each other.",
}


def shown_measures(variable: Variable) -> list[Measure]:
    wanted = measures.overall_measures(variable.settings)
    if variable.type != "binary":
        wanted += [Measure(metric, label) for label in variable.classes for metric in ("sensitivity", "ppv")]
    return [measure for measure in wanted if variable.overall.where(**measure.keys)]


def describe(variable: Variable) -> Iterator[Block]:
    for model in variable.models:
        if sentences := [*_meaning(variable, model), *_against_baseline(variable, model)]:
            yield Said(model, " ".join(sentences))
    shown = shown_measures(variable)
    for start in range(0, len(variable.models), _MODELS_ACROSS):
        models = variable.models[start : start + _MODELS_ACROSS]
        rows = [
            [
                wording.capitalised(measure.name(variable.type)),
                *(variable.cell(model, measure) for model in models),
            ]
            for measure in shown
        ]
        yield Table(["Metric", *models], rows)
    if variable.has_other_classes:
        yield "Rarer classes are in the result tables."


def _meaning(variable: Variable, model: str) -> Iterator[str]:
    rows = [variable.metric(model, measure) for measure in variable.headlines]
    for row in rows:
        if not variable.shows(row):
            break
        if row.metric == "mae":
            yield f"Its answers are off by {wording.quantity(row.estimate)} on average."
        else:
            yield _MEANINGS[row.metric].format(wording.percent(row.estimate), parameter=row.parameter)
    auroc = variable.metric(model, Measure("auroc"))
    if variable.shows(auroc) and auroc.estimate < 0.5:
        yield "Its AUROC is below 0.5: check that the labels are not swapped."


def _against_baseline(variable: Variable, model: str) -> Iterator[str]:
    clear, unclear, baseline = [], [], None
    for measure in [*variable.headlines, Measure("auroc")]:
        row = variable["model_comparisons"].one(model=model, **measure.keys)
        if row is None or row.estimate is None or variable.disclosure.hides(row.n):
            continue
        baseline, name = row.baseline_model, measure.name(variable.type)
        if not all(variable.shows(variable.metric(side, measure)) for side in (model, baseline)):
            continue
        if differences.is_clear(row):
            clear.append(f"its {name} is {differences.directed(row)}")
        else:
            unclear.append(f"{name} is {differences.signed(row)}")
    if clear:
        yield f"Against {baseline} on the same patients, {wording.listed(clear)}."
    if unclear:
        yield f"Its difference from {baseline} in {', and in '.join(unclear)}, which could be chance."
