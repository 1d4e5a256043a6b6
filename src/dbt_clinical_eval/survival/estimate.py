"""The shapes in which estimates pass between the survival modules."""

from math import erfc, isnan, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]

NO_PATIENTS = "no patients"
ESTIMATE_COLUMNS = {
    **dict.fromkeys(["estimate", "ci_lower", "ci_upper", "std_error"], "float"),
    "n": "int",
    "method": "text",
    "undefined_reason": "text",
}


class Estimate(NamedTuple):
    """A figure and its limits. What the data cannot give is NaN, and `undefined_reason` says why."""

    method: str
    estimate: float = nan
    ci_lower: float = nan
    ci_upper: float = nan
    std_error: float = nan
    undefined_reason: str | None = None
    p_value: float = nan

    @property
    def is_undefined(self) -> bool:
        return isnan(self.estimate)

    @property
    def lacks_a_limit(self) -> bool:
        return isnan(self.ci_lower) or isnan(self.ci_upper)

    def row(self, n: int) -> tuple[object, ...]:
        """The values of ESTIMATE_COLUMNS."""
        return (
            self.estimate,
            self.ci_lower,
            self.ci_upper,
            self.std_error,
            n,
            self.method,
            self.undefined_reason,
        )


class Influence(NamedTuple):
    """How far an estimate moves for each unit of weight that a patient gains."""

    by_cell: Floats
    # The move that one more, unlucky, patient would make, for each unit of weight.
    step: float
    # The weight of the cohort that this patient would join.
    cohort_weight: float


def wald(method: str, estimate: float, std_error: float, z: float) -> Estimate:
    """Normal limits, and the p-value against 0."""
    if std_error == 0:
        return Estimate(method, estimate, std_error=0.0, undefined_reason="too few events for limits")
    p_value = erfc(abs(estimate) / std_error / sqrt(2))
    return Estimate(
        method, estimate, estimate - z * std_error, estimate + z * std_error, std_error, None, p_value
    )
