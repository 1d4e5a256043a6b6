"""Decision curves (Vickers and Elkin 2006)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dbt_clinical_eval.scores.bands import (
    NAMES,
    NO_PATIENTS,
    Bands,
    Counts,
    Flags,
    Floats,
    first_phrase,
    ratio,
)
from dbt_clinical_eval.scores.proportions import effective_size, wilson

KEYS = [*NAMES, "threshold"]
COLUMNS = NAMES | {
    "threshold": "float",
    "estimate": "float",
    "ci_lower": "float",
    "ci_upper": "float",
    "std_error": "float",
    "n": "int",
    "method": "text",
    "undefined_reason": "text",
    "treat_all": "float",
    "treat_none": "float",
    "standardised_net_benefit": "float",
    "interventions_avoided": "float",
    "beats_defaults": "bool",
    "useful_from": "float",
    "useful_to": "float",
    "tp": "int",
    "fp": "int",
    "basis": "text",
}


def decision_curves(
    score_bands: pd.DataFrame, groups: pd.DataFrame, z: float, hundredths: Sequence[int] = range(1, 100)
) -> pd.DataFrame:
    """The net benefit of treating those whose score reaches each threshold, given in rising hundredths."""
    bands = Bands(score_bands, groups)
    whole = bands.counts()
    tables = vars(bands.counts(bands["hundredth"], 101)).values()
    treated = Counts(*(np.cumsum(table[:, ::-1], axis=1)[:, ::-1][:, list(hundredths)] for table in tables))
    threshold = np.array(hundredths) / 100
    odds = ratio(threshold, 1 - threshold)

    prevalence = whole.event_rate
    benefit = ratio(treated.positive_weight, whole.weight).clip(max=1)
    harm = ratio(treated.negative_weight, whole.weight).clip(max=1)
    estimate = benefit - odds * harm
    treat_all = prevalence - odds * (1 - prevalence)
    below, above, variance = _uncertainty(bands, treated, benefit, harm, odds, z)
    beats_defaults = estimate > np.maximum(treat_all, 0) + 1e-12
    useful_from, useful_to = _longest_run(beats_defaults, threshold)
    is_scored = np.isin(bands.groups[["pair_id"]], bands["pair_id"][bands["is_scored"] == 1])
    frame = bands.frame(
        list(NAMES),
        threshold=threshold,
        estimate=estimate,
        ci_lower=estimate - below,
        ci_upper=estimate + above,
        std_error=np.sqrt(variance),
        n=whole.n,
        undefined_reason=first_phrase((whole.n == 0, NO_PATIENTS), (threshold == 1, "a threshold of 1")),
        treat_all=treat_all,
        standardised_net_benefit=ratio(estimate, prevalence),
        interventions_avoided=ratio(estimate - treat_all, odds),
        beats_defaults=beats_defaults,
        useful_from=useful_from,
        useful_to=useful_to,
        tp=treated.positives,
        fp=treated.negatives,
        basis=first_phrase((is_scored, "score"), (~is_scored, "answer")),
    )
    return frame.assign(
        method="mover of wilson limits",
        treat_none=0.0,
        beats_defaults=frame["beats_defaults"].astype("boolean").mask(frame["estimate"].isna()),
    )


def _uncertainty(
    bands: Bands, treated: Counts, benefit: Floats, harm: Floats, odds: Floats, z: float
) -> tuple[Floats, Floats, Floats]:
    """The margins below and above benefit - odds * harm (Zou and Donner 2008), and its variance."""
    whole = bands.counts()
    scale = ratio(bands.variance_factor(), whole.weight**2)

    def share(p: Floats, squares: Floats, chart: Floats) -> tuple[Floats, Floats, Floats]:
        variance = scale * (squares * (1 - p) ** 2 + np.maximum(whole.squares - squares, 0) * p**2)
        size = np.where(bands.is_weighted(), effective_size(p, variance, ratio(chart, whole.weight)), whole.n)
        lower, upper = wilson(p, size, z)
        return p - lower, upper - p, variance

    # An unseen positive may weigh as much as any chart; a treated negative weighs what those seen do.
    any_chart = ratio(whole.squares, whole.weight)
    treated_chart = np.where(
        treated.negatives > 0, ratio(treated.negative_squares, treated.negative_weight), any_chart
    )
    benefit_below, benefit_above, benefit_variance = share(benefit, treated.positive_squares, any_chart)
    harm_below, harm_above, harm_variance = share(harm, treated.negative_squares, treated_chart)
    covariance = scale * (
        benefit * harm * whole.squares - harm * treated.positive_squares - benefit * treated.negative_squares
    )
    correlation = np.nan_to_num(ratio(covariance, np.sqrt(benefit_variance * harm_variance))).clip(-1, 1)

    def joint(first: Floats, second: Floats) -> Floats:
        return np.asarray(np.maximum(first**2 + second**2 - 2 * correlation * first * second, 0))

    return (
        np.sqrt(joint(benefit_below, odds * harm_above)),
        np.sqrt(joint(benefit_above, odds * harm_below)),
        joint(np.sqrt(benefit_variance), odds * np.sqrt(harm_variance)),
    )


def _longest_run(holds: Flags, threshold: Floats) -> tuple[Floats, Floats]:
    """The ends of each row's longest unbroken run, the first of equal ones; NaN where there is none."""
    position = np.arange(holds.shape[1])
    length = position - np.maximum.accumulate(np.where(holds, -1, position), axis=1)
    last, longest = length.argmax(axis=1, keepdims=True), length.max(axis=1, keepdims=True)
    first = last - np.maximum(longest - 1, 0)
    return np.where(longest > 0, threshold[first], np.nan), np.where(longest > 0, threshold[last], np.nan)
