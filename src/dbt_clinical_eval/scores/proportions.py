"""Limits of a proportion. NaN in gives NaN out."""

import numpy as np

from dbt_clinical_eval.scores.bands import Floats, ratio


def wilson(p: Floats, n: Floats, z: float) -> tuple[Floats, Floats]:
    """Wilson (1927), in the form that is exactly 0 at p = 0 and 1 at p = 1."""
    a = ratio(z * z, n)
    margin = a / 2 + np.sqrt(a * (p * (1 - p) + a / 4))
    return p * p / (p + margin), 1 - (1 - p) ** 2 / (1 - p + margin)


def effective_size(p: Floats, variance: Floats, step: Floats) -> Floats:
    """The size of a simple sample as uncertain as p, where one more unlucky chart would move p by `step`."""
    return ratio(p * (1 - p) + step, variance + step * step)


def logit_limits(p: Floats, variance: Floats, z: float) -> tuple[Floats, Floats]:
    """Wald limits of the log odds."""
    shrink = np.exp(-z * ratio(np.sqrt(variance), p * (1 - p)))
    return ratio(p * shrink, p * shrink + 1 - p), ratio(p, p + (1 - p) * shrink)
