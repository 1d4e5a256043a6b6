"""ROC, precision-recall, calibration and decision curves."""

from collections.abc import Iterator
from operator import attrgetter

from dbt_clinical_eval.report.figures.figure import Figure, Group, column, curve
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import Variable

_MOST_POINTS = 25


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
    yield Figure(
        "calibration", "Calibration", "Points are bins of width 0.1; the line is smoothed.", calibration
    )
    yield from _decision(variable, models, thinned)


def _threshold_points(variable: Variable, model: str) -> list[Row]:
    rows = sorted(variable["threshold_curves"].where(model=model), key=attrgetter("tp", "fp"))
    return variable.disclosure.thin(rows, attrgetter("tp", "fp", "fn", "tn"))


def _calibration(variable: Variable, model: str) -> list[Group]:
    bins = [
        row for row in variable["calibration_bins"].where(model=model) if not variable.disclosure.hides(row.n)
    ]
    bins.sort(key=attrgetter("mean_score"))
    line = sorted(variable["calibration_curves"].where(model=model), key=attrgetter("score"))
    if variable.disclosure.is_on:  # beyond the bins that are shown, the line rests on too few patients
        line = [row for row in line if bins and bins[0].mean_score <= row.score <= bins[-1].mean_score]
    line = line[: -1 : max(1, len(line) // _MOST_POINTS)] + line[-1:]
    return [curve(model, line, "score", "estimate"), curve(model, bins, "mean_score", "event_rate", "bin")]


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
    return variable.disclosure.thin(
        rows, lambda row: (row.tp, row.fp, positives - row.tp, negatives - row.fp)
    )
