"""The same analysis under the model's answers and under the reference, and how far the two differ."""

from collections.abc import Iterator, Sequence
from math import hypot, nan, sqrt

import numpy as np
import pandas as pd

from dbt_clinical_eval import frames
from dbt_clinical_eval.survival import differences, measures
from dbt_clinical_eval.survival.cohorts import CLASS_COLUMNS, SELECTED, Cohorts, error_classes, horizons_of
from dbt_clinical_eval.survival.estimate import ESTIMATE_COLUMNS, Estimate, Influence, wald
from dbt_clinical_eval.survival.hazards import Cox
from dbt_clinical_eval.survival.kaplan_meier import Curve

PAIRED = "paired influence functions"
NO_CALENDAR = Estimate(PAIRED, undefined_reason="index_date needs survival.start_date")
SIDE_COLUMNS = {
    "estimate": "float",
    "ci_lower": "float",
    "ci_upper": "float",
    "n": "int",
    "undefined_reason": "text",
}
COLUMNS = {
    **CLASS_COLUMNS,
    "clock": "text",
    "metric": "text",
    "parameter": "float",
    **{
        f"{side}_{name}": kind
        for side in ("ml", "reference", "population")
        for name, kind in SIDE_COLUMNS.items()
    },
    **ESTIMATE_COLUMNS,
}

# The metric, its parameter, the estimates of the model, the reference and the population, and the difference.
Replicated = tuple[str, float, Sequence[Estimate], Estimate]


def replication(cells: pd.DataFrame, classes: pd.DataFrame, run: frames.Run) -> pd.DataFrame:
    """clinical_eval__replication."""
    rows = []
    for key, clocks in error_classes(cells, classes, run):
        clock = "own" if "own" in clocks else "shared"
        selected, shared = clocks[clock], clocks["shared"]
        sizes = [selected.risk_sets(cohort).patients for cohort in SELECTED]
        in_either = _in_either(selected)
        # Only the shared clock has the true negatives, which show what a missed patient would weigh.
        for found in as_cohort(selected, horizons_of(run), shared.chart_weights()):
            if clock == "own" and not run.study["survival"].get("start_date"):
                found = (*found[:2], [NO_CALENDAR] * len(SELECTED), NO_CALENDAR)
            rows.append((*key, clock, *_row(found, sizes, in_either)))
        answered, labelled = (
            sum(shared.risk_sets(f"{source}_{side}").patients for side in ("positive", "negative"))
            for source in ("ml", "reference")
        )
        for found in as_covariate(shared):
            rows.append((*key, "shared", *_row(found, [answered, labelled, None], labelled)))
    frame = pd.DataFrame(rows, columns=list(COLUMNS))
    return frames.publish(frame, COLUMNS, [*CLASS_COLUMNS, "metric", "parameter"], run)


def as_cohort(
    cohorts: Cohorts, horizons: Sequence[float], chart_weights: Sequence[float]
) -> Iterator[Replicated]:
    """The variable selects a cohort: the survival of the patients that each source selects."""
    curves = [cohorts.curve(cohort) for cohort in SELECTED]
    for found in zip(*(measures.measures(curve, horizons) for curve in curves), strict=True):
        metric, day, _ = found[0]
        sides = [estimate for _, _, estimate in found]
        if sides[0].method == "count":
            difference = Estimate("count", sides[0].estimate - sides[1].estimate)
        elif missing := differences.undefined(PAIRED, *sides[:2]):
            difference = missing
        elif metric == "median":
            difference = _median_difference(cohorts, curves[:2], sides[:2], chart_weights)
        else:
            multipliers = measures.coefficients(curves[0], metric, day)
            influences = [measures.influence(curve, multipliers) for curve in curves[:2]]
            paired, most = _paired(cohorts, sides[:2], influences, chart_weights), multipliers.sum()
            difference = paired._replace(
                ci_lower=max(paired.ci_lower, -most), ci_upper=min(paired.ci_upper, most)
            )
        yield metric, day, sides, difference


def as_covariate(cohorts: Cohorts) -> Iterator[Replicated]:
    """The variable is a covariate: the hazard ratio of positive against negative under each source."""
    fits = [
        Cox(cohorts.risk_sets(f"{source}_positive"), cohorts.risk_sets(f"{source}_negative"), cohorts.z)
        for source in ("ml", "reference")
    ]
    logged, ratios = [fit.log_hazard_ratio for fit in fits], [fit.hazard_ratio for fit in fits]
    if missing := differences.undefined(PAIRED, *logged):
        log_difference = difference = missing
    else:
        log_difference = _paired(cohorts, logged, [fit.influence for fit in fits], cohorts.chart_weights())
        # The correlation that gives the paired variance from the two that stand behind the limits.
        one, other = (side.std_error for side in logged)
        correlation = (one**2 + other**2 - log_difference.std_error**2) / (2 * one * other)
        difference = differences.recovered(f"{PAIRED}, mover", ratios[0], ratios[1], min(correlation, 1.0))
    population = Estimate(PAIRED, undefined_reason="estimated in the test set only")
    yield "hazard_ratio", nan, [*ratios, population], difference
    yield "log_hazard_ratio", nan, [*logged, population], log_difference


def _median_difference(
    cohorts: Cohorts, curves: Sequence[Curve], medians: Sequence[Estimate], chart_weights: Sequence[float]
) -> Estimate:
    """A median moves as survival on that day does, times the days that the curve takes to fall by one unit.

    The limits of each median give that rate, so no density has to be estimated.
    """
    if any(median.lacks_a_limit for median in medians):
        difference = medians[0].estimate - medians[1].estimate
        return Estimate(PAIRED, difference, undefined_reason="a limit of a median is not reached")
    influences = []
    for curve, median in zip(curves, medians, strict=True):
        on_survival = measures.influence(curve, measures.coefficients(curve, "survival", median.estimate))
        spread = 2 * cohorts.z * sqrt(cohorts.cells.variance(on_survival.by_cell))
        rate = (median.ci_upper - median.ci_lower) / spread if spread > 0 else 0.0
        influences.append(
            on_survival._replace(by_cell=rate * on_survival.by_cell, step=rate * on_survival.step)
        )
    paired = _paired(cohorts, medians, influences, chart_weights)
    # Where follow-up is in whole days or months, a median can only move by that much.
    event_days = cohorts.cells.days[(curves[0].risk.events + curves[1].risk.events) > 0]
    resolution = np.diff(event_days).min() if len(event_days) > 1 else 0.0
    return wald(PAIRED, paired.estimate, hypot(paired.std_error, resolution / cohorts.z), cohorts.z)


def _paired(
    cohorts: Cohorts,
    sides: Sequence[Estimate],
    influences: Sequence[Influence],
    chart_weights: Sequence[float],
) -> Estimate:
    variance = differences.paired_variance(cohorts.cells, influences[0], influences[1], chart_weights)
    return wald(PAIRED, sides[0].estimate - sides[1].estimate, sqrt(variance), cohorts.z)


def _in_either(cohorts: Cohorts) -> int:
    """The test-set patients that either source selects and can follow."""
    cells = cohorts.cells
    ml, reference = (
        cohorts.members[f"{source}_positive"] & (cells.stop[source] > 0) for source in ("ml", "reference")
    )
    return int(cells.n[ml | reference].sum())


def _row(found: Replicated, sizes: Sequence[int | None], n: int) -> Iterator[object]:
    metric, parameter, sides, difference = found
    yield from (metric, parameter)
    for side, size in zip(sides, sizes, strict=True):
        yield from (side.estimate, side.ci_lower, side.ci_upper, size, side.undefined_reason)
    yield from difference.row(n)
