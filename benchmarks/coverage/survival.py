"""Simulated studies for the survival, comparison and replication intervals.

Survival is exponential within each error group, so every true value is known. A misclassified patient's
hazard lies anywhere between that of the true class and that of the predicted one.
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.stats import norm

from dbt_clinical_eval.survival import measures, replicate, tables
from dbt_clinical_eval.survival.cells import Cells
from dbt_clinical_eval.survival.cohorts import Cohorts
from dbt_clinical_eval.survival.estimate import Estimate, Floats

HORIZON = 365.0
FOLLOW_UP = (200.0, 2500.0)  # censoring is uniform between these days
# The four error groups, in the order TP, FP, FN, TN.
REFERENCE, PREDICTED = np.array([1, 0, 1, 0]), np.array([1, 1, 0, 0])


class Setting(Protocol):
    @property
    def charts(self) -> int: ...
    @property
    def prevalence(self) -> tuple[float, float]: ...
    @property
    def error_rate(self) -> tuple[float, float]: ...
    @property
    def oversampled(self) -> bool: ...


def simulate(setting: Setting, studies: int, seed: int) -> pd.DataFrame:
    """One row for each interval of each study. A limit that the product leaves null is NaN."""
    rng = np.random.default_rng(seed)
    rows = [
        (kind, truth, found.ci_lower, found.ci_upper)
        for _ in range(studies)
        for kind, truth, found in _study(setting, rng)
    ]
    return pd.DataFrame(rows, columns=["kind", "truth", "ci_lower", "ci_upper"])


def _study(setting: Setting, rng: np.random.Generator) -> Iterator[tuple[str, float, Estimate]]:
    prevalence = rng.uniform(*setting.prevalence)
    missed, added = rng.uniform(*setting.error_rate, size=2)
    shares = np.where(REFERENCE, prevalence, 1 - prevalence) * [1 - missed, added, missed, 1 - added]
    hazard, ratio = np.log(2) / rng.uniform(250, 500), rng.uniform(1.2, 3)
    hazards = hazard / ratio ** np.array([0, rng.uniform(), rng.uniform(), 1])

    cohorts = _sample(setting, shares, hazards, rng)
    ml, reference, negative = (
        _true_measures(shares * members, hazards) for members in (PREDICTED, REFERENCE, 1 - REFERENCE)
    )
    ml_log_ratio, log_ratio = (
        _true_log_ratio(shares, hazards, positive) for positive in (PREDICTED, REFERENCE)
    )

    selected = cohorts.curve("reference_positive")
    for metric, _, found in measures.measures(selected, [HORIZON]):
        if metric in reference:
            yield metric, reference[metric], found

    between = {f"{metric}_difference": reference[metric] - negative[metric] for metric in reference}
    between["hazard_ratio"] = np.exp(log_ratio)
    for metric, _, found in tables.compare(selected, cohorts.curve("reference_negative"), [HORIZON]):
        if metric in between:
            yield metric, between[metric], found

    paired = {metric: ml[metric] - reference[metric] for metric in reference}
    paired["log_hazard_ratio"] = ml_log_ratio - log_ratio
    paired["hazard_ratio"] = np.exp(ml_log_ratio) - np.exp(log_ratio)
    for metric, _, _, found in (
        *replicate.as_cohort(cohorts, [HORIZON], cohorts.chart_weights()),
        *replicate.as_covariate(cohorts),
    ):
        if metric in paired:
            yield f"replication {metric}", paired[metric], found


def _sample(setting: Setting, shares: Floats, hazards: Floats, rng: np.random.Generator) -> Cohorts:
    n = setting.charts
    chances = shares
    if setting.oversampled:
        chances = shares / np.where(PREDICTED, shares @ PREDICTED, shares @ (1 - PREDICTED)) / 2
        counts = sum(rng.multinomial(n // 2, 2 * chances * (answer == PREDICTED)) for answer in (0, 1))
    else:
        counts = rng.multinomial(n, chances)
    group = np.repeat(np.arange(4), counts)
    weight = shares[group] / chances[group]
    death, censoring = rng.exponential(1 / hazards[group]), rng.uniform(*FOLLOW_UP, len(group))
    ones = np.ones(len(group))
    columns = {
        "in_test_set": ones,
        "in_population": 0 * ones,
        "reference_class": REFERENCE[group],
        "predicted_class": PREDICTED[group],
        "event": death <= censoring,
        "n": ones,
        "weight_sum": weight,
        "weight_squares": weight**2,
        **dict.fromkeys(["ml_time", "reference_time"], np.minimum(death, censoring)),
        **dict.fromkeys(["ml_entry", "reference_entry"], np.nan * ones),
    }
    return Cohorts(Cells(columns, [HORIZON], setting.oversampled, n), class_id=1, z=norm.ppf(0.975))


def _true_measures(shares: Floats, hazards: Floats) -> dict[str, float]:
    mix = shares / shares.sum()
    return {
        "median": brentq(lambda day: mix @ np.exp(-hazards * day) - 0.5, 0, 1e4),
        "survival": float(mix @ np.exp(-hazards * HORIZON)),
        "rmst": float(mix @ ((1 - np.exp(-hazards * HORIZON)) / hazards)),
    }


def _true_log_ratio(shares: Floats, hazards: Floats, positive: np.ndarray) -> float:
    """What the Cox fit tends to in a whole population with this censoring, proportional hazards or not."""
    days = np.arange(2.5, FOLLOW_UP[1], 5)
    at_risk = shares[:, None] * np.exp(-np.outer(hazards, days)) * np.interp(days, FOLLOW_UP, [1, 0])
    deaths = hazards[:, None] * at_risk
    first, second = positive @ at_risk, (1 - positive) @ at_risk

    def score(log_ratio: float) -> float:
        share = first / (first + second * np.exp(-log_ratio))
        return float(np.sum(positive @ deaths - share * deaths.sum(axis=0)))

    return float(brentq(score, -5, 5))
