"""The survival tables of the error groups. Each function takes the cells and the error classes."""

from collections.abc import Iterator, Sequence
from math import nan

import numpy as np
import pandas as pd

from dbt_clinical_eval import frames
from dbt_clinical_eval.survival import differences, measures
from dbt_clinical_eval.survival.cohorts import CLASS_COLUMNS, COHORTS, error_classes, horizons_of
from dbt_clinical_eval.survival.estimate import ESTIMATE_COLUMNS, Estimate
from dbt_clinical_eval.survival.hazards import Cox, logrank
from dbt_clinical_eval.survival.kaplan_meier import Curve

CONTRASTS = (
    ("TP", "FN"),
    ("TP", "FP"),
    ("TN", "FP"),
    ("ml_positive", "ml_negative"),
    ("reference_positive", "reference_negative"),
)
COHORT_COLUMNS = {**CLASS_COLUMNS, "clock": "text", "cohort": "text"}
METRIC_COLUMNS = {"metric": "text", "parameter": "float"}
POINT_COLUMNS = {
    **dict.fromkeys(["time_days", "survival", "ci_lower", "ci_upper", "std_error"], "float"),
    **dict.fromkeys(["at_risk", "events", "censored"], "int"),
}


def curves(cells: pd.DataFrame, classes: pd.DataFrame, run: frames.Run) -> pd.DataFrame:
    """clinical_eval__survival_curves: day 0, and each day on which a follow-up ends."""
    keys, points = [], [np.empty((0, len(POINT_COLUMNS)))]
    for key, curve in _every_curve(cells, classes, run):
        risk = curve.risk
        if risk.patients:
            values = [risk.days, curve.survival, *curve.limits, curve.std_error]
            counts = [risk.at_risk, risk.events, risk.exits - risk.events]
            keys.append(key)
            points.append(np.column_stack(values + counts)[(risk.exits > 0) | (risk.days == 0)])
    frame = pd.DataFrame(np.concatenate(points), columns=list(POINT_COLUMNS))
    curve_of_point = np.repeat(np.arange(len(keys)), [len(part) for part in points[1:]])
    for name, labels in pd.DataFrame(keys, columns=list(COHORT_COLUMNS), dtype="string").items():
        frame[name] = labels.array.take(curve_of_point)
    return frames.publish(frame, COHORT_COLUMNS | POINT_COLUMNS, [*COHORT_COLUMNS, "time_days"], run)


def summary(cells: pd.DataFrame, classes: pd.DataFrame, run: frames.Run) -> pd.DataFrame:
    """clinical_eval__survival_summary."""
    rows = [
        (*key, metric, parameter, *found.row(curve.risk.patients))
        for key, curve in _every_curve(cells, classes, run)
        for metric, parameter, found in measures.measures(curve, horizons_of(run))
    ]
    keys = COHORT_COLUMNS | METRIC_COLUMNS
    columns = keys | ESTIMATE_COLUMNS
    return frames.publish(pd.DataFrame(rows, columns=list(columns)), columns, list(keys), run)


def comparisons(cells: pd.DataFrame, classes: pd.DataFrame, run: frames.Run) -> pd.DataFrame:
    """clinical_eval__survival_comparisons."""
    rows = []
    for key, clocks in error_classes(cells, classes, run):
        for contrast in CONTRASTS:
            first, second = map(clocks["shared"].curve, contrast)
            sizes = first.risk.patients, second.risk.patients
            for metric, parameter, found in compare(first, second, horizons_of(run)):
                rows.append(
                    (
                        *key,
                        "shared",
                        *contrast,
                        metric,
                        parameter,
                        *found.row(sum(sizes)),
                        found.p_value,
                        *sizes,
                    )
                )
    keys = COHORT_COLUMNS | {"comparator": "text"} | METRIC_COLUMNS
    columns = keys | ESTIMATE_COLUMNS | {"p_value": "float", "cohort_n": "int", "comparator_n": "int"}
    return frames.publish(pd.DataFrame(rows, columns=list(columns)), columns, list(keys), run)


def compare(first: Curve, second: Curve, horizons: Sequence[float]) -> Iterator[tuple[str, float, Estimate]]:
    """Each metric between two cohorts that share no patient, with its parameter."""
    yield "hazard_ratio", nan, Cox(first.risk, second.risk, first.z).hazard_ratio
    yield "logrank", nan, logrank(first.risk, second.risk)
    yield (
        "median_difference",
        nan,
        differences.recovered("mover", measures.median(first), measures.median(second)),
    )
    for day in horizons:
        one, other = measures.rmst(first, day), measures.rmst(second, day)
        yield "rmst_difference", day, differences.independent_wald(one, other, first.z)


def _every_curve(
    cells: pd.DataFrame, classes: pd.DataFrame, run: frames.Run
) -> Iterator[tuple[tuple[str, ...], Curve]]:
    for key, clocks in error_classes(cells, classes, run):
        for clock, cohorts in clocks.items():
            for cohort in COHORTS[clock]:
                yield (*key, clock, cohort), cohorts.curve(cohort)
