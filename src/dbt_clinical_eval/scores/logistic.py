"""Unpenalised logistic regression, for many groups at once."""

from dataclasses import dataclass

import numpy as np

from dbt_clinical_eval.scores.bands import Flags, Floats, Ints

MAX_STEPS = 200
TOLERANCE = 1e-8


@dataclass(frozen=True)
class Rows:
    """Patients who share an outcome and predictors, sorted by group."""

    group: Ints
    sign: Floats  # 1 for a positive and -1 for a negative
    weight: Floats
    squares: Floats
    offset: Floats
    predictors: Floats  # a row per coefficient, the first all 1

    def of_groups(self, wanted: Flags) -> "Rows":
        keep = wanted[self.group]
        return self if keep.all() else Rows(*(column[..., keep] for column in vars(self).values()))


@dataclass(frozen=True)
class Fit:
    """A row per group and a column per coefficient. NaN where a group has no rows or did not converge."""

    coefficients: Floats
    model_variance: Floats
    robust_variance: Floats
    # The sandwich on the squared residuals that the fit expects, not those seen; and their weighted sum.
    expected_variance: Floats
    expected_errors: Floats


def fit(rows: Rows, start: Floats) -> Fit:
    """Maximise each group's likelihood by Newton's method, halving any step that lowers it.

    The caller leaves out the groups whose maximum does not exist.
    """
    coefficients = start.copy()
    step = np.zeros_like(start)
    lowest_loss = np.full(len(start), np.inf)
    converged = np.zeros(len(start), dtype=bool)
    remaining = rows
    for _ in range(MAX_STEPS):
        if len(remaining.group) == 0:
            break
        trial = _Trial(remaining, coefficients + step)
        loss = trial.loss()
        better = loss <= lowest_loss[trial.groups] * (1 + 1e-12)
        moved = trial.groups[better]
        lowest_loss[moved] = loss[better]
        coefficients[moved] += step[moved]
        step[trial.groups[~better]] /= 2
        newton = np.einsum("gij,gj->gi", trial.inverse_information(), trial.gradient())[better]
        # Far from the maximum the curvature is near 0, and a whole step would overshoot wildly.
        reach = 2 + np.abs(coefficients[moved]).max(axis=1, keepdims=True)
        length = np.abs(newton).max(axis=1, keepdims=True) / reach
        step[moved] = newton / np.maximum(length, 1)
        converged[moved] = length[:, 0] < TOLERANCE
        remaining = remaining.of_groups(~converged)

    result = Fit(*np.full((5, *start.shape), np.nan))
    if converged.any():
        final = _Trial(rows.of_groups(converged), coefficients + step)
        inverse = final.inverse_information()
        seen = final.outer_sum(final.rows.squares * final.miss**2)
        expected = final.outer_sum(final.rows.squares * final.miss * (1 - final.miss))
        result.coefficients[converged] = (coefficients + step)[converged]
        result.model_variance[converged] = np.einsum("gii->gi", inverse)
        result.robust_variance[converged] = np.einsum("gii->gi", inverse @ seen @ inverse).clip(min=0)
        result.expected_variance[converged] = np.einsum("gii->gi", inverse @ expected @ inverse).clip(min=0)
        result.expected_errors[converged] = expected[:, :1, 0]
    return result


class _Trial:
    """The likelihood and its derivatives at some coefficients, for the groups that have rows."""

    def __init__(self, rows: Rows, coefficients: Floats) -> None:
        self.rows = rows
        self.starts = np.flatnonzero(np.diff(rows.group, prepend=-1))
        self.groups = rows.group[self.starts]
        linear = rows.offset + sum(
            x * b[rows.group] for x, b in zip(rows.predictors, coefficients.T, strict=True)
        )
        self.margin = rows.sign * linear
        self.odds = np.exp(-np.minimum(np.abs(self.margin), 300))
        self.likelier = 1 / (1 + self.odds)
        self.miss = np.where(self.margin > 0, self.odds, 1) * self.likelier

    def loss(self) -> Floats:
        return self._sum(self.rows.weight * (np.log1p(self.odds) - np.minimum(self.margin, 0)))

    def gradient(self) -> Floats:
        return self._sum(self.rows.predictors * (self.rows.weight * self.rows.sign * self.miss)).T

    def inverse_information(self) -> Floats:
        information = self.outer_sum(self.rows.weight * self.odds * self.likelier**2)
        # Rounding can leave a matrix singular; this is too small to show in any result.
        jitter = 1e-14 * np.einsum("gii->g", information)[:, None, None] * np.eye(information.shape[1])
        return np.linalg.inv(information + jitter)

    def outer_sum(self, factor: Floats) -> Floats:
        predictors = self.rows.predictors
        return np.array([self._sum(predictors * (x * factor)) for x in predictors]).T

    def _sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=-1)
