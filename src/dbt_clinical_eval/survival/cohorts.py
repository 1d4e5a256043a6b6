"""The cohorts of each variable, model and class."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from dbt_clinical_eval.frames import Run
from dbt_clinical_eval.survival import product_limit
from dbt_clinical_eval.survival.cells import Cells
from dbt_clinical_eval.survival.estimate import Flags
from dbt_clinical_eval.survival.kaplan_meier import Curve
from dbt_clinical_eval.survival.risk_sets import RiskSets

POPULATION = "population_ml_positive"
SELECTED = ("ml_positive", "reference_positive", POPULATION)
COHORTS = {
    "shared": ("TP", "FP", "FN", "TN", "unanswered", "ml_negative", "reference_negative", *SELECTED),
    "own": SELECTED,
}
UNANSWERED = -1
CLASS_COLUMNS = {"variable": "text", "model": "text", "class_label": "text"}


class Cohorts:
    """One class against the rest, on one clock."""

    def __init__(self, cells: Cells, class_id: int, z: float) -> None:
        self.cells = cells
        self.z = z
        reference = cells.in_test_set & (cells.reference_class == class_id)
        not_reference = cells.in_test_set & ~reference
        predicted = cells.predicted_class == class_id
        unanswered = cells.predicted_class == UNANSWERED
        not_predicted = ~predicted & ~unanswered
        self.members: dict[str, Flags] = {
            "TP": reference & predicted,
            "FP": not_reference & predicted,
            "FN": reference & not_predicted,
            "TN": not_reference & not_predicted,
            "unanswered": cells.in_test_set & unanswered,
            "ml_positive": cells.in_test_set & predicted,
            "ml_negative": cells.in_test_set & not_predicted,
            "reference_positive": reference,
            "reference_negative": not_reference,
            POPULATION: cells.in_population & predicted,
        }

    @cached_property
    def _curves(self) -> dict[str, Curve]:
        risks = {
            cohort: RiskSets(
                self.cells,
                members,
                source="reference" if cohort == "reference_positive" else "ml",
                is_weighted=self.cells.is_weighted and cohort != POPULATION,
            )
            for cohort, members in self.members.items()
        }
        heights = product_limit.heights(list(risks.values()))
        return {
            cohort: Curve(risk, survival, self.z)
            for (cohort, risk), survival in zip(risks.items(), heights, strict=True)
        }

    def curve(self, cohort: str) -> Curve:
        return self._curves[cohort]

    def risk_sets(self, cohort: str) -> RiskSets:
        return self.curve(cohort).risk

    def chart_weights(self) -> list[float]:
        """What a false positive would weigh, and a false negative: as the charts with the same answer do."""
        selected = self.members["ml_positive"]
        return [
            float(self.cells.weight_squares[side].sum() / self.cells.weight[side].sum())
            for side in (selected, self.cells.in_test_set & ~selected)
            if side.any()
        ]


class ErrorClass(NamedTuple):
    """The values of CLASS_COLUMNS, and the cohorts on each clock that the variable has."""

    key: tuple[str, str, str]
    clocks: dict[str, Cohorts]


def horizons_of(run: Run) -> Sequence[float]:
    return sorted({float(day) for day in run.study["survival"]["horizons"]})


def error_classes(cells: pd.DataFrame, classes: pd.DataFrame, run: Run) -> Iterator[ErrorClass]:
    """Walk int_clinical_eval__error_classes, with the cells of each. Nothing, in a study without survival."""
    if not run.study.get("survival"):
        return
    numbers = cells.select_dtypes("number")
    columns = {str(name): numbers[name].to_numpy(dtype=np.float64) for name in numbers}
    rows = cells.groupby(["pair_id", "is_own_clock"]).indices
    no_rows = np.array([], dtype=np.intp)

    for (pair_id, is_weighted, has_own_clock), pair in classes.groupby(
        ["pair_id", "is_weighted", "has_own_clock"]
    ):
        by_clock = {
            clock: {name: column[rows.get((pair_id, is_own), no_rows)] for name, column in columns.items()}
            for is_own, clock in enumerate(["shared", "own"] if has_own_clock else ["shared"])
        }
        size = int((by_clock["shared"]["n"] * by_clock["shared"]["in_test_set"]).sum())
        laid = {
            clock: Cells(part, horizons_of(run), bool(is_weighted), size) for clock, part in by_clock.items()
        }
        for class_id, variable, model, label in pair[["class_id", *CLASS_COLUMNS]].to_numpy():
            clocks = {clock: Cohorts(part, class_id, run.z) for clock, part in laid.items()}
            yield ErrorClass((variable, model, label), clocks)
