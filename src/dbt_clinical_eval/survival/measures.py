"""What is read off one curve: counts, the median, and survival and RMST at a horizon."""

from collections.abc import Iterator, Sequence
from math import isnan, nan, sqrt

import numpy as np

from dbt_clinical_eval.survival.estimate import NO_PATIENTS, Estimate, Floats, Influence, wald
from dbt_clinical_eval.survival.kaplan_meier import Curve
from dbt_clinical_eval.survival.risk_sets import sum_from

# How near 0.5 a curve must be to sit on it, as in R's quantile.survfit.
TOLERANCE = sqrt(np.finfo(float).eps)


def measures(curve: Curve, horizons: Sequence[float]) -> Iterator[tuple[str, float, Estimate]]:
    """Each metric of a cohort, with its parameter."""
    risk = curve.risk
    yield "patients", nan, Estimate("count", risk.patients)
    yield "events", nan, Estimate("count", risk.total_events)
    yield "median", nan, median(curve)
    for horizon in horizons:
        yield "at_risk", horizon, Estimate("count", risk.at_risk[risk.cells.position(horizon)])
        yield "survival", horizon, survival(curve, horizon)
        yield "rmst", horizon, rmst(curve, horizon)


def median(curve: Curve) -> Estimate:
    """Its limits are where the limits of the curve reach 0.5 (Brookmeyer and Crowley 1982)."""
    method = f"kaplan-meier, {curve.variance_name} log-log"
    if not curve.risk.patients:
        return Estimate(method, undefined_reason=NO_PATIENTS)
    estimate, (low, high) = _day_of_half(curve, curve.survival), curve.limits
    # With delayed entry, R's rule alone can put the lower limit after the median.
    lower = _day_of_half(curve, np.where(curve.risk.days > estimate, nan, low))
    upper = _day_of_half(curve, high)
    reason = "not reached" if isnan(estimate) else "a limit is not reached" if isnan(lower + upper) else None
    return Estimate(method, estimate, lower, upper, undefined_reason=reason)


def survival(curve: Curve, horizon: float) -> Estimate:
    method = f"kaplan-meier, {curve.variance_name} log-log"
    if reason := _why_unknown(curve, horizon):
        return Estimate(method, undefined_reason=reason)
    at = curve.risk.cells.position(horizon)
    estimate, (lower, upper) = curve.survival[at], curve.limits
    reason = "survival is 0" if estimate == 0 else "no events by this day" if estimate == 1 else None
    return Estimate(method, estimate, lower[at], upper[at], curve.std_error[at], reason)


def rmst(curve: Curve, horizon: float) -> Estimate:
    method = f"area under kaplan-meier, {curve.variance_name} wald"
    if reason := _why_unknown(curve, horizon):
        return Estimate(method, undefined_reason=reason)
    area = sum_from(coefficients(curve, "rmst", horizon) * curve.survival)
    if curve.risk.is_weighted:
        variance = curve.risk.cells.variance(curve.influence(area))
    else:
        variance = float(np.sum(area**2 * curve.greenwood))
    return wald(method, area[0], sqrt(variance), curve.z)._replace(p_value=nan)


def coefficients(curve: Curve, metric: str, day: float) -> Floats:
    """Survival and RMST are both sums over the curve: these are the multipliers of its heights."""
    days = curve.risk.days
    if metric == "rmst":
        return np.diff(np.minimum(days, day), append=day)
    return np.where(np.arange(len(days)) == np.searchsorted(days, day, side="right") - 1, 1.0, 0.0)


def influence(curve: Curve, multipliers: Floats) -> Influence:
    """The influence on a sum over the curve."""
    risk, survival = curve.risk, curve.survival
    gradient = sum_from(multipliers * survival)
    by_cell = curve.influence(gradient)
    estimate, most = gradient[0], multipliers.sum()
    step = max(risk.large_influence(by_cell), max(estimate, most - estimate) / risk.total_weight)
    if survival[-1] == 0:
        # Nobody has influence once the curve is at 0, but one more survivor would have kept it up.
        end = int(np.argmax(survival == 0))
        height = survival[end - 1] if end else 1.0
        step = max(step, height * multipliers[end:].sum() / risk.risk_weight[end])
    return Influence(by_cell, float(step), risk.total_weight)


def _why_unknown(curve: Curve, horizon: float) -> str | None:
    if not curve.risk.patients:
        return NO_PATIENTS
    if horizon > curve.risk.days[curve.risk.last_position] and curve.survival[-1] > 0:
        return "past the last follow-up"
    return None


def _day_of_half(curve: Curve, heights: Floats) -> float:
    """The day on which `heights` falls to 0.5; where it sits on 0.5, the middle of that stretch."""
    risk = curve.risk
    days, heights = risk.days[risk.events > 0], heights[risk.events > 0]

    def first_day_at_most(level: float) -> float:
        # A limit can rise again. As R does, take the day on which it is nearest to the level.
        below = np.flatnonzero(heights <= level)
        return float(days[below[np.argmax(heights[below])]]) if len(below) else nan

    reaches, leaves = first_day_at_most(0.5 + TOLERANCE), first_day_at_most(0.5 - TOLERANCE)
    return (reaches + (float(risk.days[risk.last_position]) if isnan(leaves) else leaves)) / 2
