"""Limits for the difference between two estimates, from separate patients or from the same ones."""

from collections.abc import Sequence
from math import hypot, isnan, sqrt

import numpy as np

from dbt_clinical_eval.survival.cells import Cells
from dbt_clinical_eval.survival.estimate import Estimate, Influence, wald


def undefined(method: str, first: Estimate, second: Estimate) -> Estimate | None:
    """The difference where one of its two parts is undefined."""
    for part in (first, second):
        if part.is_undefined:
            return Estimate(method, undefined_reason=part.undefined_reason)
    return None


def independent_wald(first: Estimate, second: Estimate, z: float) -> Estimate:
    return undefined(first.method, first, second) or wald(
        first.method, first.estimate - second.estimate, hypot(first.std_error, second.std_error), z
    )


def recovered(method: str, first: Estimate, second: Estimate, correlation: float = 0.0) -> Estimate:
    """Limits recovered from those of the two parts (MOVER; Zou and Donner 2008)."""
    if missing := undefined(method, first, second):
        return missing
    difference = first.estimate - second.estimate

    def margin(one: float, other: float) -> float:
        return sqrt((one - other) ** 2 + 2 * (1 - correlation) * abs(one * other))

    lower = difference - margin(first.estimate - first.ci_lower, second.ci_upper - second.estimate)
    upper = difference + margin(first.ci_upper - first.estimate, second.estimate - second.ci_lower)
    reason = (first.undefined_reason or second.undefined_reason) if isnan(lower + upper) else None
    return Estimate(method, difference, lower, upper, undefined_reason=reason)


def paired_variance(
    cells: Cells, first: Influence, second: Influence, chart_weights: Sequence[float]
) -> float:
    """The variance of a difference between estimates that share patients.

    Only disagreements between the sources add to it, and a good model may show none. So it counts one more
    false positive and one more false negative than were seen.
    """
    weights = np.array(chart_weights)
    unseen = np.maximum(
        *(part.step * weights / (1 + weights / part.cohort_weight) for part in (first, second))
    )
    return cells.variance(first.by_cell - second.by_cell) + float(np.sum(unseen**2))
