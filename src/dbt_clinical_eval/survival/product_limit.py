"""The heights of Kaplan-Meier curves, from lifelines.

A fit costs the same few milliseconds for ten days or ten thousand, so several curves share one: they are laid
end to end, and each is divided by the height at which it begins.
"""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

import numpy as np

from dbt_clinical_eval.survival.estimate import Flags, Floats
from dbt_clinical_eval.survival.risk_sets import RiskSets

# dbt runs models in threads, and warnings.catch_warnings is not safe among them.
_FIT_LOCK = Lock()
# Below this height a shared fit would leave its later curves too few digits.
LOWEST_SHARED = 1e-60


def heights(risks: Sequence[RiskSets]) -> list[Floats]:
    """For each cohort, survival on every day of its grid."""
    # Whole counts decide where a curve reaches 0; sums of weights could miss it by a rounding error.
    above_zero = [
        ~np.logical_or.accumulate((risk.events > 0) & (risk.events == risk.at_risk)) for risk in risks
    ]
    steps = [(risk.events > 0) & is_above for risk, is_above in zip(risks, above_zero, strict=True)]
    tables = [_life_table(risk, is_step) for risk, is_step in zip(risks, steps, strict=True)]
    # Equal cohorts are fitted once, so that they differ by exactly 0.
    distinct = tuple(dict.fromkeys(filter(None, tables)))
    with _FIT_LOCK:
        fitted = {b"": np.ones(1), **dict(zip(distinct, _fit(distinct), strict=True))}
    return [
        fitted[table][np.cumsum(is_step)] * is_above
        for table, is_step, is_above in zip(tables, steps, above_zero, strict=True)
    ]


def _life_table(risk: RiskSets, is_step: Flags) -> bytes:
    """Deaths and those at risk, scaled by a power of 2 (which is exact) so that no cohort swamps another."""
    table = np.column_stack([risk.event_weight[is_step], risk.risk_weight[is_step]])
    _, exponent = np.frexp(table.max(initial=0))
    return bytes(np.ldexp(table, -exponent).tobytes())


@lru_cache(maxsize=2**11)
def _fit(tables: tuple[bytes, ...]) -> list[Floats]:
    """For each table, 1 and then survival after each step. Cached, as four dbt models read each curve."""
    if not tables:
        return []
    parts = [np.frombuffer(table).reshape(-1, 2) for table in tables]
    deaths, at_risk = np.concatenate(parts).T
    joined = np.append(1.0, _kaplan_meier(deaths, at_risk))
    if len(tables) > 1 and joined[-1] < LOWEST_SHARED:
        return [_fit((table,))[0] for table in tables]
    ends = np.cumsum([len(part) for part in parts])
    return [joined[start : end + 1] / joined[start] for start, end in zip([0, *ends[:-1]], ends, strict=True)]


def _kaplan_meier(deaths: Floats, at_risk: Floats) -> Floats:
    from lifelines import KaplanMeierFitter
    from lifelines.exceptions import StatisticalWarning

    # Late entrants go in as negative censoring: given entry times, lifelines refuses a risk set that empties.
    net_censored = at_risk - deaths - np.append(at_risk[1:], 0)
    order = np.arange(len(deaths))
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        # It warns of its variance under weights, which is not used.
        warnings.simplefilter("ignore", StatisticalWarning)
        fitter = KaplanMeierFitter().fit(
            np.tile(order, 2), np.repeat([1, 0], len(order)), weights=np.append(deaths, net_censored)
        )
    survival: Floats = fitter.survival_function_.to_numpy()[:, 0]
    return survival
