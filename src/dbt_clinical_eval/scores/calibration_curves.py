"""The smooth calibration curve."""

import numpy as np
import pandas as pd

from dbt_clinical_eval.scores.bands import NAMES, Bands, Flags, Floats, ratio
from dbt_clinical_eval.scores.proportions import effective_size, wilson
from dbt_clinical_eval.scores.smoother import Smoother

KEYS = [*NAMES, "score"]
COLUMNS = NAMES | {
    "score": "float",
    "estimate": "float",
    "ci_lower": "float",
    "ci_upper": "float",
    "std_error": "float",
    "n": "int",
    "method": "text",
}
FEWEST_POINTS = 11


def curves(score_bands: pd.DataFrame, groups: pd.DataFrame, z: float) -> pd.DataFrame:
    """The event rate at each score, within the range of each group's scores."""
    bands = Bands.of_scores(score_bands, groups)
    smoother = Smoother(bands)
    scores, is_shown = _grid(smoother.lowest, smoother.highest)
    errors = smoother.counts.squared_errors(smoother.at(smoother.scores)[0]) * bands.variance_factor()
    estimate, variance, step = smoother.at(scores, errors, smoother.counts.squares)
    # `step` is 1 / Kish's number of patients near the score, which caps the size where few events were seen.
    size = np.minimum(effective_size(estimate, variance, step), ratio(1, step))
    lower, upper = wilson(estimate, size, z)
    n = bands.counts().n
    frame = bands.frame(
        list(NAMES),
        score=scores,
        estimate=estimate,
        ci_lower=lower,
        ci_upper=upper,
        std_error=np.sqrt(variance),
        n=n,
    )
    return frame[(is_shown & (n > 0)).ravel()].assign(method="local linear, wilson on effective size")


def _grid(lowest: Floats, highest: Floats) -> tuple[Floats, Flags]:
    """The hundredths within each range, or evenly spaced points where too few of them fall in it."""
    steps = np.arange(101)
    hundredths = steps / 100
    is_inside = (hundredths >= lowest) & (hundredths <= highest)
    is_wide = is_inside.sum(axis=1, keepdims=True) >= FEWEST_POINTS
    even = np.minimum(lowest + (highest - lowest) * np.minimum(steps / (FEWEST_POINTS - 1), 1), highest)
    is_new = np.diff(even, axis=1, prepend=-1) > 0
    return np.where(is_wide, hundredths.clip(lowest, highest), even), np.where(is_wide, is_inside, is_new)
