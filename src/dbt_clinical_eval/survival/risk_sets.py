"""The risk sets of one cohort: who is at risk, and who dies, on each day."""

from functools import cached_property

import numpy as np

from dbt_clinical_eval.survival.cells import Cells
from dbt_clinical_eval.survival.estimate import Flags, Floats, Integers


class RiskSets:
    """Arrays have one element for each of `cells.days`. Those that end in `_weight` are weighted."""

    def __init__(self, cells: Cells, members: Flags, source: str, is_weighted: bool) -> None:
        self.cells = cells
        self.days = cells.days
        self.is_weighted = is_weighted
        self.rows = np.flatnonzero(members)
        self.start = cells.start[source][self.rows]
        self.stop = cells.stop[source][self.rows]
        self.died = cells.died[self.rows]

        n = cells.n[self.rows]
        self.exits = self.sum_at_exit(n)
        self.events = self.sum_at_exit(n * self.died)
        self.at_risk = self.sum_at_risk(n)
        self.patients = int(self.exits.sum())
        self.total_events = int(self.events.sum())
        self.event_weight, self.risk_weight, self.total_weight = (
            self.events,
            self.at_risk,
            float(self.patients),
        )
        if is_weighted:
            weight = cells.weight[self.rows]
            self.event_weight = self.sum_at_exit(weight * self.died)
            self.risk_weight = self.sum_at_risk(weight) * (self.at_risk > 0)  # not a rounding residue
            self.total_weight = float(weight[self.stop > 0].sum())

    @cached_property
    def last_position(self) -> int:
        """Where on the grid the last follow-up falls."""
        return int(self.stop.max()) - 1

    @cached_property
    def weight_squares(self) -> Floats:
        """One element for each member cell."""
        return self.cells.weight_squares[self.rows]

    def sum_at_exit(self, values: Floats) -> Floats:
        """Add up a value of each member cell by its last day."""
        return self._sum_by(self.stop, values)

    def sum_at_risk(self, values: Floats) -> Floats:
        """Add up a value of each member cell over the days on which it is at risk."""
        return sum_from(self._sum_by(self.stop, values) - self._sum_by(self.start, values))

    def accumulate(self, on_event: Floats, while_at_risk: Floats) -> Floats:
        """For every cell, `on_event` on its day of death plus `while_at_risk` over its days at risk.

        Each influence function here has this form. It is 0 outside the cohort.
        """
        total = sum_before(while_at_risk)
        by_cell = np.zeros(len(self.cells.n))
        by_cell[self.rows] = (
            self.died * np.append(0, on_event)[self.stop] + total[self.stop] - total[self.start]
        )
        return by_cell

    def large_influence(self, by_cell: Floats) -> float:
        """The size of the influences that dominate a variance: their mean, weighted by their squares."""
        sizes = np.abs(by_cell[self.rows])
        squares = self.cells.n[self.rows] * sizes**2
        total = squares.sum()
        return float((squares * sizes).sum() / total) if total > 0 else 0.0

    def _sum_by(self, positions: Integers, values: Floats) -> Floats:
        return np.bincount(positions, values, len(self.days) + 1)[1:].astype(np.float64, copy=False)


def sum_from(values: Floats) -> Floats:
    """For each position, the sum of the values there and later."""
    return np.cumsum(values[::-1])[::-1]


def sum_before(values: Floats) -> Floats:
    """For each position, and one past the end, the sum of the earlier values."""
    return np.append(0.0, np.cumsum(values))


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """0 where the denominator is not positive: a day with nobody at risk adds nothing to a sum."""
    result: Floats = np.divide(numerator, denominator, out=np.zeros(len(denominator)), where=denominator > 0)
    return result
