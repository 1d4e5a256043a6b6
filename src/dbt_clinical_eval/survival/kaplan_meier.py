"""The Kaplan-Meier curve of a cohort, and its variance."""

from functools import cached_property

import numpy as np

from dbt_clinical_eval.survival.estimate import Floats
from dbt_clinical_eval.survival.risk_sets import RiskSets, ratio, sum_before


class Curve:
    """Arrays have one element for each day of the grid."""

    def __init__(self, risk: RiskSets, survival: Floats, z: float) -> None:
        self.risk = risk
        self.survival = survival
        self.z = z
        self.variance_name = "robust" if risk.is_weighted else "greenwood"

    @cached_property
    def greenwood(self) -> Floats:
        """d / (n (n - d)) on each day."""
        return ratio(self.risk.event_weight * self._per_survivor, self.risk.risk_weight)

    @cached_property
    def std_error(self) -> Floats:
        variance = self._robust_log_variance() if self.risk.is_weighted else np.cumsum(self.greenwood)
        return np.where(self.survival > 0, self.survival * np.sqrt(variance), np.nan)

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        """Log-log limits. There are none where survival is 0 or 1."""
        survival = np.where((self.survival > 0) & (self.survival < 1), self.survival, np.nan)
        spread = self.z * self.std_error / (survival * -np.log(survival))
        with np.errstate(over="ignore"):
            return survival ** np.exp(spread), survival ** np.exp(-spread)

    def influence(self, gradient: Floats) -> Floats:
        """Each cell's influence on a figure, given its derivative by the log of each day's factor."""
        return self.risk.accumulate(-gradient * self._per_survivor, gradient * self.greenwood)

    @cached_property
    def _per_survivor(self) -> Floats:
        risk = self.risk
        return ratio(np.where(risk.at_risk > risk.events, 1.0, 0.0), risk.risk_weight - risk.event_weight)

    def _robust_log_variance(self) -> Floats:
        """The sum of squared influences on log survival, for every day at once.

        A patient's influence stops changing at exit. Until then it is the Greenwood sum since entry.
        """
        risk, squares = self.risk, self.risk.weight_squares
        final = self.influence(np.ones(len(risk.days)))[risk.rows]
        total = sum_before(self.greenwood)
        now, at_entry = total[1:], total[risk.start]

        def staying(values: Floats) -> Floats:
            return risk.sum_at_risk(values) - risk.sum_at_exit(values)

        gone = np.cumsum(risk.sum_at_exit(squares * final**2))
        present = (
            now**2 * staying(squares) - 2 * now * staying(squares * at_entry) + staying(squares * at_entry**2)
        )
        return risk.cells.variance_factor * np.maximum(gone + present, 0) * (now > 0)
