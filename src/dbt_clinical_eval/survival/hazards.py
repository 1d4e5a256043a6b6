"""The log-rank test and the Cox model for two cohorts, from their risk sets alone."""

from functools import cached_property
from math import erfc, exp, log, sqrt

import numpy as np

from dbt_clinical_eval.survival.estimate import NO_PATIENTS, Estimate, Floats, Influence, Integers, wald
from dbt_clinical_eval.survival.risk_sets import RiskSets, ratio

# A cohort with fewer events has too few residuals to show its own variance.
FEW_EVENTS = 10
# Up to this share of a risk set dying at once, three points give Efron's sum over the ties to 12 digits.
SMALL_SHARE = 0.03


def logrank(first: RiskSets, second: RiskSets) -> Estimate:
    """The chi-square on one degree of freedom. With weights, the robust score test."""
    method = "robust log-rank" if first.is_weighted else "log-rank"
    if not (first.patients and second.patients):
        return Estimate(method, undefined_reason=NO_PATIENTS)
    at_risk = first.at_risk + second.at_risk
    survivors = at_risk - first.events - second.events
    informs = (first.at_risk > 0) & (second.at_risk > 0) & (survivors > 0) & (survivors < at_risk)
    if not informs.any():
        return Estimate(method, undefined_reason="no events to compare")

    weight = first.risk_weight + second.risk_weight
    share, hazard = ratio(first.risk_weight, weight), ratio(first.event_weight + second.event_weight, weight)
    excess = float(np.sum(first.event_weight - first.risk_weight * hazard))
    chance = hazard * (1 - hazard) * ratio(at_risk, at_risk - 1)
    variance = _expected_variance(first, second, share, chance, chance)
    if first.is_weighted:
        residuals = first.accumulate(1 - share, (share - 1) * hazard) + second.accumulate(
            -share, share * hazard
        )
        variance = _robust_variance(first, second, residuals, variance)
    chi_square = excess**2 / variance
    return Estimate(method, chi_square, p_value=erfc(sqrt(chi_square / 2)))


class Cox:
    """The hazard of `first` over that of `second`. Ties follow Efron (1977), weighted as in R's coxph."""

    def __init__(self, first: RiskSets, second: RiskSets, z: float) -> None:
        self.first, self.second, self.z = first, second, z
        self.method = f"cox, efron ties, {'robust wald' if first.is_weighted else 'wald'} on the log scale"
        self.undefined_reason = _why_no_maximum(first, second)
        if self.undefined_reason:
            return
        self._day, self._fraction, self._mass = _tie_terms(first, second)
        self._first_left, self._second_left = (
            risk.risk_weight[self._day] - self._fraction * risk.event_weight[self._day]
            for risk in (first, second)
        )
        self._log_ratio, self._information = self._maximise()

    @cached_property
    def log_hazard_ratio(self) -> Estimate:
        if self.undefined_reason:
            return Estimate(self.method, undefined_reason=self.undefined_reason)
        variance = self._weighted_variance() if self.first.is_weighted else 1 / self._information
        return wald(self.method, self._log_ratio, sqrt(variance), self.z)

    @property
    def hazard_ratio(self) -> Estimate:
        """Its standard error stays that of the logarithm."""
        logged = self.log_hazard_ratio
        with np.errstate(over="ignore"):
            estimate, lower, upper = np.exp([logged.estimate, logged.ci_lower, logged.ci_upper])
        return logged._replace(estimate=estimate, ci_lower=lower, ci_upper=upper)

    @cached_property
    def influence(self) -> Influence:
        """On the log hazard ratio: the score residuals over the information."""
        share, hazard = self._share_and_hazard(self._log_ratio)
        event_weight = self.first.event_weight + self.second.event_weight
        residuals = np.zeros(len(self.first.cells.n))
        for risk, centred, relative in (
            (self.first, 1 - share, exp(self._log_ratio)),
            (self.second, -share, 1.0),
        ):
            expected = relative * hazard * centred
            # One of several tied deaths is at risk for only a part of that day.
            on_event = ratio(self._by_day(self._mass * centred), event_weight) + self._by_day(
                self._fraction * expected
            )
            residuals += risk.accumulate(on_event, -self._by_day(expected))
        by_cell = residuals / self._information
        smaller = min(self.first, self.second, key=lambda risk: risk.total_weight)
        return Influence(
            by_cell, max(smaller.large_influence(by_cell), 1 / self._information), smaller.total_weight
        )

    def _weighted_variance(self) -> float:
        first, second, relative = self.first, self.second, exp(self._log_ratio)
        weight = relative * first.risk_weight + second.risk_weight
        hazard = ratio(first.event_weight + second.event_weight, weight)
        share = ratio(relative * first.risk_weight, weight)
        expected = _expected_variance(first, second, share, relative * hazard, hazard) / self._information**2
        return _robust_variance(first, second, self.influence.by_cell, expected)

    def _maximise(self) -> tuple[float, float]:
        """Newton's method from the Mantel-Haenszel ratio. Capped at 1, its steps converge from anywhere."""
        first, second = self.first, self.second
        weight = first.risk_weight + second.risk_weight
        log_ratio = log(
            ratio(first.event_weight * second.risk_weight, weight).sum()
            / ratio(second.event_weight * first.risk_weight, weight).sum()
        )
        observed = first.event_weight[second.at_risk > 0].sum()
        for _ in range(200):
            share, _ = self._share_and_hazard(log_ratio)
            information = float(np.sum(self._mass * share * (1 - share)))
            step = float(observed - np.sum(self._mass * share)) / information
            if abs(step) < 1e-11:
                break
            log_ratio += max(-1.0, min(1.0, step))
        return log_ratio, information

    def _share_and_hazard(self, log_ratio: float) -> tuple[Floats, Floats]:
        """For each term, the first cohort's share of the risk, and the baseline hazard."""
        first_risk = exp(log_ratio) * self._first_left
        total = first_risk + self._second_left
        return first_risk / total, self._mass / total

    def _by_day(self, terms: Floats) -> Floats:
        return np.bincount(self._day, terms, len(self.first.days)).astype(np.float64, copy=False)


def _why_no_maximum(first: RiskSets, second: RiskSets) -> str | None:
    """The likelihood has a maximum only if each cohort has a death while the other is at risk."""
    if not (first.patients and second.patients):
        return NO_PATIENTS
    if not (first.total_events and second.total_events):
        return "a cohort has no events"
    if not (first.events[second.at_risk > 0].any() and second.events[first.at_risk > 0].any()):
        return "a cohort has no events while the other is at risk"
    return None


def _tie_terms(first: RiskSets, second: RiskSets) -> tuple[Integers, Floats, Floats]:
    """The terms of Efron's likelihood: the day, the fraction of its deaths already gone, and the weight.

    d tied deaths give d terms, at 0, 1/d, 2/d and so on. Where they are many and yet a small share of
    those at risk, the Gauss rule for d equally spaced points stands in, so that the work is set by the days.
    """
    ties = (first.events + second.events) * ((first.at_risk > 0) & (second.at_risk > 0))
    dying = np.maximum(
        ratio(first.event_weight, first.risk_weight), ratio(second.event_weight, second.risk_weight)
    )
    is_ruled = (ties > 3) & (dying < SMALL_SHARE)
    terms = np.where(is_ruled, 3, ties).astype(np.intp)
    day = np.repeat(np.arange(len(terms)), terms)
    rank = np.arange(len(day)) - (np.cumsum(terms) - terms)[day]
    fraction, part = rank / ties[day], 1 / ties[day]

    ruled = is_ruled[day]
    d, side = ties[day[ruled]], rank[ruled] - 1
    offset_squared = (3 * d**2 - 7) / 20
    outer = (d**2 - 1) / (24 * offset_squared)
    fraction[ruled] = ((d - 1) / 2 + side * np.sqrt(offset_squared)) / d
    part[ruled] = np.where(side == 0, 1 - 2 * outer, outer)
    return day, fraction, part * (first.event_weight + second.event_weight)[day]


def _expected_variance(
    first: RiskSets, second: RiskSets, share: Floats, first_chance: Floats, second_chance: Floats
) -> float:
    """The variance of the score if each patient at risk dies with these chances (Xie and Liu 2005).

    Without weights it is the usual hypergeometric variance.
    """
    first_squares, second_squares = (risk.sum_at_risk(risk.weight_squares) for risk in (first, second))
    return float(
        np.sum((1 - share) ** 2 * first_chance * first_squares + share**2 * second_chance * second_squares)
    )


def _robust_variance(first: RiskSets, second: RiskSets, residuals: Floats, expected: float) -> float:
    robust = first.cells.variance(residuals)
    return max(robust, expected) if min(first.total_events, second.total_events) < FEW_EVENTS else robust
