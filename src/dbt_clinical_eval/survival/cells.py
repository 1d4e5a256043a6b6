"""The cells of one variable and model on one clock, laid on a common grid of days."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dbt_clinical_eval.survival.estimate import Floats, Integers

Columns = Mapping[str, NDArray[Any]]


class Cells:
    """Rows of int_clinical_eval__survival_cells. The patients of a cell differ only in weight.

    A cell is at risk on `days[start:stop]`, with a start and a stop under each source's index date.
    One that holds only an entry has `stop` 0, and so cancels its patients' exits until they enter.
    """

    def __init__(
        self, columns: Columns, horizons: Sequence[float], is_weighted: bool, test_set_size: int
    ) -> None:
        self.is_weighted = is_weighted
        self.variance_factor = test_set_size / max(test_set_size - 1, 1)
        self.in_test_set = columns["in_test_set"] == 1
        self.in_population = columns["in_population"] == 1
        self.reference_class = columns["reference_class"]
        self.predicted_class = columns["predicted_class"]
        self.died = columns["event"] == 1
        self.n: Floats = columns["n"]
        self.weight: Floats = columns["weight_sum"]
        self.weight_squares: Floats = columns["weight_squares"]

        days = np.unique(np.concatenate([[0.0], horizons, columns["ml_time"], columns["reference_time"]]))
        self.days: Floats = days[~np.isnan(days)]
        self.start = {source: self._after(columns[f"{source}_entry"]) for source in ("ml", "reference")}
        self.stop = {source: self._after(columns[f"{source}_time"]) for source in ("ml", "reference")}

    def position(self, horizon: float) -> int:
        return int(np.searchsorted(self.days, horizon))

    def variance(self, influence: Floats) -> float:
        """The infinitesimal jackknife variance of an estimate on the test set."""
        return self.variance_factor * float(
            np.sum(self.weight_squares * influence**2, where=self.in_test_set)
        )

    def _after(self, times: Floats) -> Integers:
        positions = np.zeros(len(times), dtype=np.intp)
        known = ~np.isnan(times)
        positions[known] = np.searchsorted(self.days, times[known], side="right")
        return positions
