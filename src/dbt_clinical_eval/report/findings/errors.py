"""Error analysis: how the patients whom a model gets wrong differ from those it gets right."""

from collections.abc import Iterator

from dbt_clinical_eval.report import wording
from dbt_clinical_eval.report.blocks import Block, Said, Table
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import Variable
from dbt_clinical_eval.report.wording import COHORTS


def describe(variable: Variable) -> Iterator[Block]:
    if variable.type in ("date", "continuous"):
        yield from (Said(model, _bias(variable, model)) for model in variable.models)
    elif not (variable.has_survival or variable.study["baseline"]):
        yield "Not done: it needs baseline characteristics or survival in the study."
    elif variable.focus is None:
        yield "The classes have too few patients to analyse."
    else:
        if variable.type != "binary":
            yield f"For {variable.focus}, the class with the most errors. The result tables have every class."
        for model in variable.models:
            yield Said(model, " ".join([*_survival(variable, model), *_baseline(variable, model)]))
        if rows := [row for model in variable.models for row in _survival_rows(variable, model)]:
            yield Table(
                [
                    "Model",
                    "Errors",
                    "Their median, months",
                    "True positives' median",
                    "Hazard ratio, true positives to errors",
                ],
                rows,
            )


def _bias(variable: Variable, model: str) -> str:
    row = variable.metric(model, Measure("mean_error"))
    if not variable.shows(row):
        return "Too few patients have both values."
    low, high, unit = ("early", "late", " days") if variable.type == "date" else ("low", "high", "")
    reading = {1: f"its answers run {high}", -1: f"its answers run {low}", 0: "it could be chance"}
    error = wording.interval(row, wording.quantity, unit=unit)
    verdict = "" if row.ci_lower is None else f": {reading[wording.side(row)]}"
    return f"The mean error, model minus reference, is {error}{verdict}."


def _compared(variable: Variable, model: str) -> list[str]:
    """The groups of errors whose survival may be set beside that of the true positives."""
    shown = [
        group
        for group in ("TP", "FP", "FN")
        if variable.shows_survival(model, variable.focus, "shared", group)
    ]
    return shown[1:] if "TP" in shown else []


def _median(variable: Variable, model: str, cohort: str) -> Row:
    return variable.survival(model, variable.focus, "shared", cohort, "median").one()


def _hazard_ratio(variable: Variable, model: str, group: str) -> Row:
    return variable["survival_comparisons"].one(model=model, comparator=group)


def _survival(variable: Variable, model: str) -> Iterator[str]:
    compared = _compared(variable, model)
    for group in compared:
        errors = COHORTS[group]
        reading = {
            1: f"{errors.capitalize()} survive longer than true positives",
            -1: f"{errors.capitalize()} have shorter survival than true positives",
            0: f"The data cannot say whether {errors} and true positives differ in survival",
        }[wording.side(_hazard_ratio(variable, model, group), of=1)]
        medians = [_median(variable, model, cohort).estimate for cohort in (group, "TP")]
        yield (
            f"{reading}."
            if None in medians
            else "{} (median {} against {} months).".format(reading, *map(wording.months, medians))
        )
    if variable.has_survival and (
        rest := [COHORTS[group] for group in ("FP", "FN") if group not in compared]
    ):
        yield f"There are too few patients or events to compare the survival of {' or '.join(rest)}."


def _survival_rows(variable: Variable, model: str) -> Iterator[list[str]]:
    for group in _compared(variable, model):
        row = _hazard_ratio(variable, model, group)
        ratio = (
            f"undefined: {row.undefined_reason}"
            if row.estimate is None
            else wording.interval(row, wording.ratio)
        )
        medians = [wording.median(_median(variable, model, cohort)) for cohort in (group, "TP")]
        yield [model, COHORTS[group], *medians, ratio]


def shown_differences(variable: Variable, model: str) -> list[Row]:
    """The differences in a mean, or in one level's share, that rest on enough patients."""
    shown = []
    for row in variable["baseline_differences"].where(model=model):
        is_whole_categorical = row.level is None and row.characteristic_type == "categorical"
        if is_whole_categorical or (row.smd is None and not row.is_fully_separated):
            continue
        counts = [row.cohort_n, row.comparator_n]
        if row.level is not None:
            at_level = [side.n for side in _sides(variable, row)]
            counts += [*at_level, *(total - n for total, n in zip(counts, at_level, strict=True))]
        if not variable.disclosure.hides(*counts):
            shown.append(row)
    return sorted(shown, key=lambda row: (row.characteristic, row.level or "", row.cohort, row.comparator))


def _sides(variable: Variable, difference: Row) -> list[Row]:
    keys = {"model": difference.model, "characteristic": difference.characteristic, "level": difference.level}
    return [
        variable["baseline_characteristics"].one(cohort=cohort, **keys)
        for cohort in (difference.cohort, difference.comparator)
    ]


def _baseline(variable: Variable, model: str) -> Iterator[str]:
    if not variable.study["baseline"]:
        return
    rows = shown_differences(variable, model)
    if not rows:
        yield "The groups are too small to compare at baseline."
        return
    row = max(rows, key=lambda row: float("inf") if row.smd is None else round(abs(row.smd), 9))
    right, wrong = _sides(variable, row)
    if row.level is None:
        trait, values = f"mean {row.characteristic}", [wording.quantity(side.mean) for side in (wrong, right)]
    else:
        trait = f"the share with {row.characteristic} = {row.level}"
        values = [wording.percent(side.proportion) for side in (wrong, right)]
    size = "no overlap" if row.smd is None else f"standardised difference {wording.ratio(abs(row.smd))}"
    yield (
        f"The largest baseline difference shown is in {trait}: {values[0]} in {COHORTS[row.comparator]} and "
        f"{values[1]} in {COHORTS[row.cohort]} ({size}; not tested against chance)."
    )
