"""The test set: its size, and whether that is enough."""

from collections.abc import Iterator

from dbt_clinical_eval.report import wording
from dbt_clinical_eval.report.blocks import Block, Said
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import Variable


def describe(variable: Variable) -> Iterator[Block]:
    if not variable.is_evaluated:
        yield "No patient has both a usable label and a model to evaluate."
        if needed := [row.charts_needed for row in variable["test_set"] if row.charts_needed]:
            yield f"On the assumed values, about {int(max(needed)):,} charts would reach the target margin."
        return
    yield " ".join(_size(variable))
    for model in variable.models:
        if rows := [
            row for row in variable["test_set"].where(model=model) if row.class_label in variable.classes
        ]:
            yield Said(model, _margin(variable, rows))


def patients(variable: Variable, model: str) -> str:
    return variable.disclosure.count(variable.sizes[model], variable.counts_are_exact(model))


def _size(variable: Variable) -> Iterator[str]:
    largest = max(variable.models, key=variable.sizes.__getitem__)
    positives = (
        variable.metric(largest, Measure("sensitivity", "positive")) if variable.type == "binary" else None
    )
    among = ""
    if positives:
        count = variable.disclosure.count(positives.n, variable.counts_are_exact(largest))
        among = f", of whom {count} are positive"
    yield f"{patients(variable, largest)} patients with a reference value{among}."
    for model in variable.models:
        if variable.sizes[model] != variable.sizes[largest]:
            yield f"{model} is evaluated on {patients(variable, model)} of them."
    if variable.is_weighted:
        yield "Estimates are weighted for the way the charts were sampled."
    if variable.settings["test_set_is_population"]:
        yield "The results describe these patients alone."
    if variable.study.get("development_patients"):
        yield "Patients used in model development are left out."


def _margin(variable: Variable, rows: list[Row]) -> str:
    target = f"the target margin of ±{rows[0].target_margin:g}"
    if any(variable.disclosure.hides(row.n) for row in rows):
        return f"A class has {variable.disclosure.too_few} patients, too few to judge against {target}."
    if any(row.margin is None for row in rows):
        return f"Some class has no sensitivity or PPV to measure, so {target} is not reached."
    widest = max(rows, key=lambda row: (row.margin, row.class_label, row.metric))
    name = Measure(widest.metric, widest.class_label).name(variable.type)
    among = "Among the classes shown, the" if variable.has_other_classes else "The"
    opening = f"{among} widest margin of error is ±{wording.share(widest.margin)} ({name})"
    if widest.margin <= widest.target_margin:
        return f"{opening}, within {target}."
    more = [row.charts_to_abstract for row in rows]
    if None in more or not max(more):
        return f"{opening}, which misses {target}."
    return f"{opening}; about {int(max(more)):,} more charts would reach {target}."
