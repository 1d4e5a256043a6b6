"""The event rate in ten bins of the score."""

import numpy as np
import pandas as pd

from dbt_clinical_eval.scores.bands import NAMES, Bands, Counts, Floats, Ints, first_phrase, ratio
from dbt_clinical_eval.scores.proportions import effective_size, logit_limits, wilson

BINS = 10
KEYS = [*NAMES, "binning", "bin"]
COLUMNS = NAMES | {
    "binning": "text",
    "bin": "int",
    "score_lower": "float",
    "score_upper": "float",
    "n": "int",
    "events": "int",
    "mean_score": "float",
    "event_rate": "float",
    "ci_lower": "float",
    "ci_upper": "float",
    "method": "text",
    "undefined_reason": "text",
}


def bins(score_bands: pd.DataFrame, groups: pd.DataFrame, z: float) -> pd.DataFrame:
    """Ten equal-width and ten equal-count bins for each group, the empty ones too."""
    bands = Bands.of_scores(score_bands, groups)
    edges = np.arange(BINS + 1) / BINS
    tenth = bands["tenth"] - 1
    return pd.concat(
        [
            _binned(bands, equal_width_bin(bands), edges[:-1], edges[1:], z).assign(binning="equal_width"),
            _binned(bands, tenth, *bands.score_range(tenth, BINS), z).assign(binning="equal_count"),
        ],
        ignore_index=True,
    )


def equal_width_bin(bands: Bands) -> Ints:
    """From 0. A score of 1 is in the last bin."""
    return np.asarray(np.minimum(bands["hundredth"] // BINS, BINS - 1))


def _binned(bands: Bands, slot: Ints, score_lower: Floats, score_upper: Floats, z: float) -> pd.DataFrame:
    counts = bands.counts(slot, BINS)
    rate = counts.event_rate
    variance = ratio(counts.squared_errors(rate), counts.weight**2) * bands.variance_factor()
    is_weighted = bands.is_weighted()
    is_large = is_weighted & (np.minimum(counts.positives, counts.negatives) >= 10)
    size = np.where(is_weighted, effective_size(rate, variance, _step(counts, bands.counts())), counts.n)
    lower, upper = np.where(is_large, logit_limits(rate, variance, z), wilson(rate, size, z))
    return bands.frame(
        list(NAMES),
        bin=np.arange(1, BINS + 1),
        score_lower=score_lower,
        score_upper=score_upper,
        n=counts.n,
        events=counts.positives,
        mean_score=counts.mean_score,
        event_rate=rate,
        ci_lower=lower,
        ci_upper=upper,
        method=first_phrase(
            (is_large, "weighted logit"), (is_weighted, "wilson on effective size"), (~is_weighted, "wilson")
        ),
        undefined_reason=first_phrase((counts.n == 0, "no patients in the bin")),
    )


def _step(counts: Counts, whole: Counts) -> Floats:
    """One more chart's share of a bin. A class not seen in the bin weighs what it does in the whole group."""
    weight = np.fmax.reduce(
        [
            ratio(counts.squares, counts.weight),
            np.where(counts.positives == 0, ratio(whole.positive_squares, whole.positive_weight), 0),
            np.where(counts.negatives == 0, ratio(whole.negative_squares, whole.negative_weight), 0),
        ]
    )
    return ratio(weight, counts.weight + weight)
