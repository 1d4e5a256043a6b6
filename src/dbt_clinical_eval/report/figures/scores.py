"""ROC, precision-recall, calibration and decision curves."""

from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from dbt_clinical_eval.report.figures.figure import Figure, Group, column, curve
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import Variable

_MOST_POINTS = 25
_WIDEST_JOIN = 5


def curves(variable: Variable) -> Iterator[Figure]:
    if variable.type != "binary":
        return
    models = [
        model for model in variable.models if variable.sizes[model] and not variable.has_small_class(model)
    ]
    thinned = ""
    if variable.disclosure.is_on:
        thinned = f"Points that differ by {variable.disclosure.too_few} patients are left out."
    points = {model: _threshold_points(variable, model) for model in models}
    points = {model: rows for model, rows in points.items() if rows}
    roc = [curve(model, rows, "fpr", "sensitivity") for model, rows in points.items()]
    from_origin = [group | {"x": [0, *group["x"]], "y": [0, *group["y"]]} for group in roc]
    yield Figure("roc", "ROC curve", thinned, from_origin)
    recall = [curve(model, rows, "sensitivity", "ppv") for model, rows in points.items()]
    yield Figure("precision_recall", "Precision-recall curve", thinned, recall)
    calibration = [group for model in models for group in _calibration(variable, model)]
    caption = "Points are bins of width 0.1; the line is smoothed."
    if variable.disclosure.is_on:
        caption += f" Both leave out bins with {variable.disclosure.too_few} patients."
    yield Figure("calibration", "Calibration", caption, calibration)
    yield from _decision(variable, models, thinned)


def _threshold_points(variable: Variable, model: str) -> list[Row]:
    rows = sorted(variable["threshold_curves"].where(model=model), key=attrgetter("tp", "fp"))
    return variable.disclosure.thin(rows, attrgetter("tp", "fp", "fn", "tn"))


def _calibration(variable: Variable, model: str) -> list[Group]:
    bins = sorted(variable["calibration_bins"].where(model=model), key=attrgetter("bin"))
    hidden = {row.bin for row in bins if variable.disclosure.hides(row.n)}
    points = sorted(variable["calibration_curves"].where(model=model), key=attrgetter("score"))
    points = points[: -1 : max(1, len(points) // _MOST_POINTS)] + points[-1:]
    line = [_gap(row) if min(int(row.score * 10) + 1, 10) in hidden else row for row in points]
    return [
        curve(model, line if any(row.estimate is not None for row in line) else [], "score", "estimate"),
        curve(model, [row for row in bins if row.bin not in hidden], "mean_score", "event_rate", "bin"),
    ]


def _decision(variable: Variable, models: list[str], caption: str) -> Iterator[Figure]:
    groups = []
    for model in models:
        rows = sorted(variable["net_benefit"].where(model=model), key=attrgetter("threshold"))
        groups.append(curve(model, _net_benefit_points(variable, model, rows), "threshold", "estimate"))
    drawn = [group["series"] for group in groups if group["x"]]
    if not drawn:
        return
    largest = max(drawn, key=variable.sizes.__getitem__)
    rows = sorted(variable["net_benefit"].where(model=largest), key=attrgetter("threshold"))
    default = {"part": "default", "x": column(rows, "threshold")}
    groups += [
        default | {"series": "treat all", "y": column(rows, "treat_all")},
        default | {"series": "treat none", "y": 0},
    ]
    top = 1.1 * max(0.01, *(y for group in groups[:-1] for y in group["y"] if y is not None))
    yield Figure(
        "decision",
        "Decision curve",
        f"Dashed: treat all. Flat: treat none. {caption}",
        groups,
        {"range": [round(-top / 5, 3), round(top, 3)]},
    )


def _net_benefit_points(variable: Variable, model: str, rows: list[Row]) -> list[Row]:
    positives, negatives = (
        variable.metric(model, Measure(name, "positive")).n for name in ("sensitivity", "specificity")
    )
    kept = variable.disclosure.thin(
        rows, lambda row: (row.tp, row.fp, positives - row.tp, negatives - row.fp)
    )
    points = kept[:1]
    for before, row in pairwise(kept):
        # The curve bends with the odds, so a straight line over a wide gap in them would mislead.
        skips = rows.index(row) - rows.index(before) > 1
        if skips and _odds(row) - _odds(before) > _WIDEST_JOIN:
            points.append(_gap(row))
        points.append(row)
    return points


def _odds(row: Row) -> float:
    return float(row.threshold / (1 - row.threshold))


def _gap(row: Row) -> Row:
    """A point with no value, which breaks a line."""
    return row._replace(estimate=None, ci_lower=None, ci_upper=None)
