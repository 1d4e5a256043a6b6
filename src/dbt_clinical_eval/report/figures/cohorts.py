"""Kaplan-Meier curves and baseline differences."""

from collections.abc import Iterator
from operator import attrgetter

from dbt_clinical_eval.report.figures.figure import Figure, Group, column, curve
from dbt_clinical_eval.report.findings.errors import shown_differences
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import Variable
from dbt_clinical_eval.report.wording import COHORTS, DAYS_PER_MONTH

_CONTRASTS = [("TP", "FN"), ("TP", "FP"), ("TN", "FP")]


def _subject(variable: Variable, model: str) -> str:
    return model if variable.type == "binary" else f"{model}, class {variable.focus}"


def survival(variable: Variable) -> Iterator[Figure]:
    for model in variable.models if variable.focus else ():
        yield from _kaplan_meier(
            variable, model, "Survival of the error groups", "shared", ["TP", "FP", "FN", "TN"]
        )
        yield from _kaplan_meier(
            variable, model, "Replication", variable.clock, ["ml_positive", "reference_positive"]
        )


def _kaplan_meier(
    variable: Variable, model: str, title: str, clock: str, cohorts: list[str]
) -> Iterator[Figure]:
    points = {
        cohort: rows
        for cohort in cohorts
        if variable.shows_survival(model, variable.focus, clock, cohort)
        and len(rows := _points(variable, model, clock, cohort)) > 1
    }
    if not points:
        return
    end = max(rows[-1].time_days for rows in points.values())
    groups = [
        curve(COHORTS[name], rows, "time_days", "survival", x_per=DAYS_PER_MONTH)
        for name, rows in points.items()
    ]
    groups += [_at_risk(variable, model, clock, cohort, end) for cohort in points]
    caption = f"From each source's own {variable.settings['index_date']}. " if clock == "own" else ""
    if variable.disclosure.is_on:
        caption += f"Lines join points {variable.disclosure.min_count} or more events apart. "
        caption += "Numbers at risk are rounded."
    if len(points) < len(cohorts):
        caption += " Groups with too few patients or events are not drawn."
    signals = {
        "series": [COHORTS[cohort] for cohort in cohorts],
        "range": [0, round(end / DAYS_PER_MONTH, 1) + 0.1],
        "joining": "linear" if variable.disclosure.is_on else "step-after",
    }
    yield Figure("survival", f"{title}: {_subject(variable, model)}", caption.strip(), groups, signals)


def _points(variable: Variable, model: str, clock: str, cohort: str) -> list[Row]:
    rows = variable["survival_curves"].where(model=model, clock=clock, cohort=cohort)
    enough = [row for row in rows if row.survival is not None and not variable.disclosure.hides(row.at_risk)]
    return variable.disclosure.thin(
        sorted(enough, key=attrgetter("time_days")), lambda row: [row.events_so_far]
    )


def _at_risk(variable: Variable, model: str, clock: str, cohort: str, end: float) -> Group:
    start = variable["survival_curves"].where(model=model, clock=clock, cohort=cohort, time_days=0)
    counts = {row.time_days: row.at_risk for row in start}
    horizons = variable.survival(model, variable.focus, clock, cohort, "at_risk")
    for row in sorted(horizons, key=attrgetter("parameter")):
        has_room = row.parameter - max(counts, default=-end) >= end / 9
        if row.estimate is not None and row.parameter <= end and has_room:
            counts[row.parameter] = row.estimate
    return {
        "part": "at_risk",
        "series": COHORTS[cohort],
        "x": [round(day / DAYS_PER_MONTH, 1) for day in counts],
        # Neighbouring numbers at risk can differ by a small count, so none is exact.
        "text": [variable.disclosure.count(n, exact=False).lstrip("~") for n in counts.values()],
    }


def baselines(variable: Variable) -> Iterator[Figure]:
    names = {pair: f"{COHORTS[pair[0]]} minus {COHORTS[pair[1]]}" for pair in _CONTRASTS}
    for model in variable.models if variable.focus else ():
        rows = [row for row in shown_differences(variable, model) if row.smd is not None]
        group = {
            "label": [row.characteristic + ("" if row.level is None else f": {row.level}") for row in rows],
            "series": [names[row.cohort, row.comparator] for row in rows],
            "smd": column(rows, "smd"),
        }
        caption = "The dashed lines mark ±0.1. Small groups differ by more than that by chance."
        title = f"Baseline differences: {_subject(variable, model)}"
        yield Figure("differences", title, caption, [group], {"series": list(names.values())})
