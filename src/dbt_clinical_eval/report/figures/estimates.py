"""Estimates with their limits: by model, by stratum and by run."""

import math
from collections.abc import Iterator

from dbt_clinical_eval.report import measures, wording
from dbt_clinical_eval.report.figures.figure import Figure, Group, column, limits
from dbt_clinical_eval.report.findings.overall import shown_measures
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import Variable

_MOST_LINES = 60
_NOT_SHARES = ("brier", "calibration_intercept", "calibration_slope", "r2", "completeness")


def _group(labelled: list[tuple[str, Row]]) -> Group:
    rows = [row for _, row in labelled]
    return limits(rows) | {
        "label": [label for label, _ in labelled],
        "series": [row.model for row in rows],
        "estimate": column(rows, "estimate"),
        "text": [wording.interval(row, Measure.of(row).style) for row in rows],
    }


def _forest(variable: Variable, title: str, caption: str, wanted: list[Measure]) -> Figure:
    labelled = [
        (wording.capitalised(measure.name(variable.type)), row)
        for measure in wanted
        for model in variable.models
        if variable.shows(row := variable.metric(model, measure))
    ]
    return Figure("forest", title, caption, [_group(labelled)])


def by_model(variable: Variable) -> Iterator[Figure]:
    shown = [measure for measure in shown_measures(variable) if measure.metric not in _NOT_SHARES]
    shares = [measure for measure in shown if not measure.in_units]
    errors = [measure for measure in shown if measure.in_units]
    if variable.type == "date":
        windows = sorted(set(variable.settings["windows"]))
        agreement = [Measure(metric, None, window) for metric in measures.DATE_METRICS for window in windows]
        misses = [
            Measure(metric, None, window) for window in windows for metric in ("date_early", "date_late")
        ]
        yield _forest(variable, "Date agreement by model", "Higher is better.", agreement)
        yield _forest(
            variable, "Date errors: early or late", "Shares of the patients with both dates.", misses
        )
        yield _forest(variable, "Date errors in days", "Model minus reference.", errors)
        return
    for title, of_class in (("Overall metrics by model", False), ("Class metrics by model", True)):
        wanted = [measure for measure in shares if (measure.class_label is not None) == of_class]
        yield _forest(variable, title, "Higher is better.", wanted)
    yield _forest(variable, "Errors by model", "Model minus reference, where both have a value.", errors)


def by_stratum(variable: Variable) -> Iterator[Figure]:
    place = {model: number for number, model in enumerate(variable.models)}
    for measure in variable.headlines if variable.study["strata"] else ():
        rows = sorted(
            variable["metrics"].where(**measure.keys), key=lambda r: (r.stratum_order, place[r.model])
        )
        labelled = [(_stratum(row), row) for row in rows if variable.shows(row)]
        caption = f"Strata with {variable.disclosure.too_few} patients in the denominator are not drawn."
        title = f"{wording.capitalised(measure.name(variable.type))} by stratum"
        labels = list(dict.fromkeys(label for label, _ in labelled))
        parts = math.ceil(len(labels) * len(variable.models) / _MOST_LINES)
        per_figure = math.ceil(len(labels) / parts) if labels else 1
        for start in range(0, len(labels), per_figure):
            part = set(labels[start : start + per_figure])
            yield Figure(
                "forest",
                f"{title}, continued" if start else title,
                caption if any(map(variable.hides, rows)) else "",
                [_group([(label, row) for label, row in labelled if label in part])],
            )


def _stratum(row: Row) -> str:
    return "Overall" if row.stratifier == "overall" else f"{row.stratifier}: {row.stratum}"


def by_run(variable: Variable) -> Iterator[Figure]:
    for measure in variable.headlines:
        past = [row for row in variable["history"].where(**measure.keys) if row.model in variable.models]
        rows = sorted(filter(variable.shows, past), key=lambda row: (row.run_at, row.model))
        if len({row.run_id for row in rows}) > 1:
            group = _group([(str(row.run_at)[:19], row) for row in rows])
            group["study"] = [row.study_fingerprint[:8] for row in rows]
            title = f"{wording.capitalised(measure.name(variable.type))} across runs"
            yield Figure("trend", title, "Lines join the runs of an unchanged study.", [group])
