"""Local linear regression of the outcome on the score."""

from collections.abc import Iterator

import numpy as np

from dbt_clinical_eval.scores.bands import Bands, Floats

# The kernel's standard deviation, as a share of the range of the scores on the logit scale.
BANDWIDTH = 0.065
GROUPS_AT_ONCE = 8


class Smoother:
    """The curve at a score is the score plus a weighted sum of the bands' observed less expected events."""

    def __init__(self, bands: Bands) -> None:
        position = bands.position()
        self.counts = bands.counts(position, int(position.max(initial=0)) + 1)
        self.scores = np.nan_to_num(self.counts.mean_score).clip(0, 1)
        self.lowest, self.highest = (np.nan_to_num(end) for end in bands.score_range())

    def at(self, scores: Floats, *variances: Floats) -> list[Floats]:
        """The curve at `scores` (a row per group), then its variance under each table of band variances."""
        excess = self.counts.positive_weight - self.counts.expected
        results = [np.zeros(scores.shape) for _ in range(1 + len(variances))]
        for part, influence in self._influences(scores):
            results[0][part] = scores[part] + (influence @ excess[part, :, None])[..., 0]
            influence *= influence
            for result, variance in zip(results[1:], variances, strict=True):
                result[part] = (influence @ variance[part, :, None])[..., 0]
        return [results[0].clip(0, 1), *results[1:]]

    def _influences(self, scores: Floats) -> Iterator[tuple[slice, Floats]]:
        """How one unit of weight in each band moves the curve at each score, a few groups at a time."""
        span = np.maximum(self.highest - self.lowest, 1e-12)
        width = np.maximum(BANDWIDTH * (_logit(self.highest) - _logit(self.lowest)), 1e-12) * np.sqrt(2)
        points, knots = _logit(scores) / width, _logit(self.scores) / width
        xs, at = (self.scores - self.lowest) / span, (scores - self.lowest) / span
        weight = self.counts.weight
        powers = np.stack([weight, weight * xs, weight * xs * xs], axis=-1)
        for first in range(0, len(scores), GROUPS_AT_ONCE):
            part = slice(first, first + GROUPS_AT_ONCE)
            kernel = np.exp(-np.minimum((points[part, :, None] - knots[part, None, :]) ** 2, 100))
            moments = kernel @ powers[part]
            total = np.where(moments[..., 0] > 0, moments[..., 0], np.inf)
            centre = moments[..., 1] / total
            distance = at[part] - centre
            # The ridge stops a line through a tight cluster of scores from being carried far beyond it.
            spread = np.maximum(moments[..., 2] / total - centre**2, 0) + 0.01 * distance**2 + 1e-9
            tilt = distance / spread / total
            kernel *= (1 / total - tilt * centre)[..., None] + tilt[..., None] * xs[part, None, :]
            yield part, kernel


def _logit(scores: Floats) -> Floats:
    """Kept finite at 0 and 1."""
    return np.log((scores + 0.005) / (1.005 - scores))
