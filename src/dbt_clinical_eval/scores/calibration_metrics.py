"""Calibration intercept and slope, and the integrated and expected calibration errors."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtr

from dbt_clinical_eval.scores import logistic
from dbt_clinical_eval.scores.bands import (
    IDS,
    NO_PATIENTS,
    Bands,
    Counts,
    Flags,
    Floats,
    first_phrase,
    range_by,
    ratio,
    sum_by,
)
from dbt_clinical_eval.scores.calibration_bins import BINS, equal_width_bin
from dbt_clinical_eval.scores.smoother import Smoother

COLUMNS = {
    "pair_id": "int",
    "stratum_id": "int",
    "class_label": "text",
    "metric": "text",
    "parameter": "float",
    "estimate": "float",
    "ci_lower": "float",
    "ci_upper": "float",
    "std_error": "float",
    "n": "int",
    "method": "text",
    "undefined_reason": "text",
    "numerator": "float",
    "denominator": "float",
    "unanswered": "int",
    "note": "text",
    "run_id": "text",
}


def metrics(
    score_logits: pd.DataFrame, score_bands: pd.DataFrame, groups: pd.DataFrame, z: float
) -> pd.DataFrame:
    """Four rows per group, in the shape of a part of clinical_eval__metrics."""
    bands = Bands.of_scores(score_bands, groups)
    parts = pd.concat([*_logistic_fits(score_logits, bands, z), *_errors(bands, z)], ignore_index=True)
    from_cells = parts["pair_id"].isin(bands["pair_id"][bands["has_many_scores"] == 1])
    parts.loc[from_cells, "method"] += ", from score cells"
    parts["unanswered"] = bands.groups["test_set_n"].to_numpy()[bands.group_of(parts)] - parts["n"]
    return parts.assign(class_label=None, parameter=np.nan, numerator=np.nan, denominator=np.nan)


def _logistic_fits(score_logits: pd.DataFrame, bands: Bands, z: float) -> list[pd.DataFrame]:
    size = len(bands.groups)
    whole = bands.counts()
    rows = _offset_rows(score_logits, bands)
    clipped = bands.counts(bands["is_clipped"], 2).n[:, 1:]
    no_intercept = [
        (whole.n == 0, NO_PATIENTS),
        (np.minimum(whole.positives, whole.negatives) == 0, "only one outcome class"),
        (clipped == whole.n, "every score is 0 or 1"),
    ]
    intercept = _coefficient(bands, rows, np.zeros((size, 1)), np.ones((size, 1)), no_intercept, z)

    # The slope is fitted on standardised logits, where Newton's method is safe whatever their spread.
    def mean(values: Floats) -> Floats:
        return ratio(sum_by(rows.group, rows.weight * values, size), whole.weight[:, 0])

    centred = rows.offset - mean(rows.offset)[rows.group]
    scale = np.sqrt(mean(centred**2))
    predictors = np.vstack([rows.predictors, ratio(centred, scale[rows.group])])
    log_odds = np.log(np.maximum(ratio(whole.positive_weight, whole.negative_weight), 1e-300))
    slope = _coefficient(
        bands,
        replace(rows, offset=np.zeros_like(centred), predictors=predictors),
        np.hstack([log_odds, np.zeros((size, 1))]),
        scale[:, None],
        [*no_intercept, *_no_slope(rows, size)],
        z,
    )
    notes = [f"probabilities of 0 or 1 clipped: {count:.0f}" if count else None for count in clipped[:, 0]]
    return [
        intercept.assign(metric="calibration_intercept", note=np.array(notes, dtype=object)),
        slope.assign(metric="calibration_slope", note=np.array(notes, dtype=object)),
    ]


def _offset_rows(score_logits: pd.DataFrame, bands: Bands) -> logistic.Rows:
    """An intercept alone, with the logit of the score as an offset."""
    group = bands.group_of(score_logits)
    order = np.argsort(group, kind="stable")
    columns = ["outcome", "weight_sum", "weight_squares", "logit"]
    outcome, weight, squares, logit = (score_logits[name].to_numpy()[order] for name in columns)
    return logistic.Rows(group[order], 2.0 * outcome - 1, weight, squares, logit, np.ones((1, len(group))))


def _no_slope(rows: logistic.Rows, size: int) -> list[tuple[Flags, str]]:
    """A slope exists only where the classes overlap (Albert and Anderson 1984)."""
    lowest, highest = range_by(2 * rows.group + (rows.sign > 0), rows.offset, rows.offset, (size, 2))
    is_above = lowest >= highest[:, ::-1]
    return [
        (is_above[:, :1] & is_above[:, 1:], "every score is the same"),
        (is_above[:, :1] | is_above[:, 1:], "the scores separate the classes perfectly"),
    ]


def _coefficient(
    bands: Bands,
    rows: logistic.Rows,
    start: Floats,
    unit: Floats,
    obstacles: list[tuple[Flags, str]],
    z: float,
) -> pd.DataFrame:
    """The last coefficient of a fit, over `unit`, in the groups that have no obstacle."""
    whole = bands.counts()
    is_weighted = bands.is_weighted()
    fit = logistic.fit(rows.of_groups(pd.isna(first_phrase(*obstacles))[:, 0]), start)
    estimate = fit.coefficients[:, -1:] / unit
    variance = np.where(is_weighted, fit.robust_variance * bands.variance_factor(), fit.model_variance)

    # Among a few heavy charts, the errors that the sandwich needs may not occur. Expect them, and one more.
    errors = fit.expected_errors / ratio(whole.squares, whole.weight) ** 2
    is_sparse = is_weighted & (errors[:, :1] < 10)
    widened = np.maximum(variance, fit.expected_variance) * (1 + 1 / np.maximum(errors, 1))
    margin = z * np.sqrt(np.where(is_sparse, widened, variance)[:, -1:]) / unit
    return bands.frame(
        IDS,
        estimate=estimate,
        ci_lower=estimate - margin,
        ci_upper=estimate + margin,
        std_error=np.sqrt(variance[:, -1:]) / unit,
        n=whole.n,
        method=first_phrase(
            (is_sparse, "robust wald, widened"), (is_weighted, "robust wald"), (~is_weighted, "wald")
        ),
        undefined_reason=first_phrase(*obstacles, (np.isnan(estimate), "the fit did not converge")),
    )


def _errors(bands: Bands, z: float) -> list[pd.DataFrame]:
    smoother = Smoother(bands)
    smoothed, inverse_size = smoother.at(smoother.scores, smoother.counts.squares)
    binned = bands.counts(equal_width_bin(bands), BINS)
    return [
        _mean_gap(bands, smoother.counts, smoothed, inverse_size, z).assign(metric="ici"),
        _mean_gap(bands, binned, binned.event_rate, ratio(binned.squares, binned.weight**2), z).assign(
            metric="ece"
        ),
    ]


def _mean_gap(bands: Bands, counts: Counts, rate: Floats, inverse_size: Floats, z: float) -> pd.DataFrame:
    """The mean of |rate - score|, where each rate rests on 1 / `inverse_size` patients."""
    whole = bands.counts()

    def mean(values: Floats) -> Floats:
        return ratio(np.nansum(values, axis=1, keepdims=True), whole.weight)

    score = counts.mean_score.clip(0, 1)
    gap = np.abs(rate - score)
    estimate = mean(counts.weight * gap)
    errors = counts.squared_errors(score)
    variance = ratio(mean(errors) - estimate**2 * ratio(whole.squares, whole.weight), whole.weight).clip(
        min=0
    )
    step = ratio(whole.squares, whole.weight**2)
    margin = z * np.sqrt(variance * bands.variance_factor() + step**2)

    # Noise never cancels in an absolute gap. Its share is the excess of a folded normal's mean over the
    # true gap, taken at a gap one standard error below the one seen.
    noise = np.sqrt(np.maximum(rate * (1 - rate), score * (1 - score)) * inverse_size)
    signal = np.maximum(ratio(gap, noise) - 1, 0).clip(max=10)
    excess = 2 * noise * (np.exp(-(signal**2) / 2) / np.sqrt(2 * np.pi) - signal * ndtr(-signal))
    return bands.frame(
        IDS,
        estimate=estimate,
        ci_lower=(estimate - mean(counts.weight * excess) - margin).clip(min=0),
        ci_upper=(estimate + margin + z * step).clip(max=1),
        std_error=np.sqrt(variance * bands.variance_factor()),
        n=whole.n,
        undefined_reason=first_phrase((whole.n == 0, NO_PATIENTS)),
    ).assign(method="wald, allowing for upward bias", note=None)
