"""The true value of each metric in a whole population, from the textbook definitions."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from benchmarks.coverage.population import LEVELS, LOG_ODDS, SCORES, SITES, Array, Population, Source

WINDOW, TOLERANCE = 15, 5
THRESHOLDS = (0.1, 0.5)
Values = dict[str, float]


def true_values(population: Population) -> Iterator[tuple[str, str, str, str, float]]:
    """(table, variable type, stratum, metric, value) for the model under test. NaN where there is none."""
    model, baseline = population.models.values()
    by_site = [population.site == index for index in range(len(SITES))]
    with np.errstate(all="ignore"):
        overall, theirs = (_metrics(population.labels, source) for source in (model, baseline))
        at_a, at_b = (_metrics(population.labels.take(at), model.take(at)) for at in by_site)

    for variable_type, values in overall.items():
        for metric, value in values.items():
            yield "metrics", variable_type, "overall", metric, value
            yield "metrics", variable_type, "B", metric, at_b[variable_type][metric]
            gap = at_b[variable_type][metric] - at_a[variable_type][metric]
            yield "stratum_gaps", variable_type, "B", metric, gap
            yield "model_comparisons", variable_type, "overall", metric, value - theirs[variable_type][metric]
    for metric, value in _fairness(at_a["binary"], at_b["binary"]).items():
        yield "fairness", "binary", "overall", metric, value


def _metrics(labels: Source, model: Source) -> dict[str, Values]:
    binary, ordinal = _matrix(labels.binary, model.binary, 2), _matrix(labels.ordinal, model.ordinal, LEVELS)
    distance = np.abs(np.subtract.outer(np.arange(LEVELS), np.arange(LEVELS)))
    weighted = {"kappa_linear": _kappa(ordinal, distance), "kappa_quadratic": _kappa(ordinal, distance**2)}
    return {
        "binary": _classes(binary) | _agreement(binary) | _scores(labels.binary, model.score_step),
        "ordinal": _agreement(ordinal) | weighted,
        "continuous": _continuous(labels.continuous, model.continuous),
        "date": _dates(labels.date, model.date),
    }


def _matrix(reference: Array, predicted: Array, levels: int) -> Array:
    return np.bincount(levels * reference + predicted, minlength=levels**2).reshape(levels, -1) / len(
        reference
    )


def _classes(matrix: Array) -> Values:
    tn, fp, fn, tp = matrix.ravel()
    return {
        "sensitivity": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "ppv": tp / (tp + fp),
        "npv": tn / (tn + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "selection_rate": tp + fp,
        "prevalence": tp + fn,
    }


def _kappa(matrix: Array, loss: Array) -> float:
    return float(1 - (loss * matrix).sum() / (loss * np.outer(matrix.sum(axis=1), matrix.sum(axis=0))).sum())


def _agreement(matrix: Array) -> Values:
    hits, actual, predicted = np.diag(matrix), matrix.sum(axis=1), matrix.sum(axis=0)
    return {
        "accuracy": hits.sum(),
        "balanced_accuracy": np.mean(hits / actual),
        "macro_f1": np.mean(2 * hits / (actual + predicted)),
        "kappa": _kappa(matrix, 1 - np.eye(len(matrix))),
        "mcc": (hits.sum() - actual @ predicted)
        / np.sqrt((1 - actual @ actual) * (1 - predicted @ predicted)),
    }


def _scores(positive: Array, steps: Array) -> Values:
    cases, controls = (
        np.bincount(steps[at], minlength=len(SCORES)) / len(steps) for at in (positive, ~positive)
    )
    patients = cases + controls
    cases_above, patients_above = (np.cumsum(shares[::-1])[::-1] for shares in (cases, patients))
    bins = np.minimum(10 * SCORES, 9).astype(int)
    values = {
        "auroc": cases @ (np.cumsum(controls) - controls / 2) / cases.sum() / controls.sum(),
        "average_precision": np.nansum(cases * cases_above / patients_above) / cases.sum(),
        "brier": cases @ (1 - SCORES) ** 2 + controls @ SCORES**2,
        "log_loss": -cases @ np.log(SCORES) - controls @ np.log(1 - SCORES),
        "oe_ratio": cases.sum() / (patients @ SCORES),
        "calibration_intercept": _logistic(cases, patients, np.ones((len(SCORES), 1)))[0],
        "calibration_slope": 1 + _logistic(cases, patients, np.vander(LOG_ODDS, 2))[0],
        "ece": np.abs(np.bincount(bins, cases - patients * SCORES)).sum(),
    }
    for threshold in THRESHOLDS:
        gain = cases - controls * threshold / (1 - threshold)
        values[f"net_benefit at {threshold}"] = gain[threshold <= SCORES].sum()
    return values


def _logistic(cases: Array, patients: Array, terms: Array) -> Array:
    """Newton's method with the score's log odds as an offset; NaN when the classes separate."""
    coefficients = np.zeros(terms.shape[1])
    for _ in range(50):
        risk = expit(LOG_ODDS + terms @ coefficients)
        information = terms.T @ (terms * (patients * risk * (1 - risk))[:, None])
        step = np.linalg.pinv(information) @ terms.T @ (cases - patients * risk)
        coefficients += step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            return coefficients
    return coefficients * np.nan


def _continuous(reference: Array, predicted: Array) -> Values:
    error = predicted - reference
    return {
        "mean_error": error.mean(),
        "mae": np.abs(error).mean(),
        "rmse": np.sqrt(np.mean(error**2)),
        "r2": 1 - np.mean(error**2) / reference.var(),
        "within_tolerance": np.mean(np.abs(error) <= TOLERANCE),
    }


def _dates(reference: Array, predicted: Array) -> Values:
    error = (predicted - reference)[~np.isnan(predicted - reference)]
    close = np.sum(np.abs(error) <= WINDOW)
    return {
        "date_sensitivity": close / np.sum(~np.isnan(reference)),
        "date_ppv": close / np.sum(~np.isnan(predicted)),
        "date_accuracy": close / len(error),
        "mean_error": error.mean(),
        "mae": np.abs(error).mean(),
        "rmse": np.sqrt(np.mean(error**2)),
    }


def _fairness(first: Values, second: Values) -> Values:
    gaps = {
        rate: abs(first[rate] - second[rate]) for rate in ("selection_rate", "sensitivity", "specificity")
    }
    lower, higher = sorted((first["selection_rate"], second["selection_rate"]))
    return {
        "demographic_parity_difference": gaps["selection_rate"],
        "demographic_parity_ratio": lower / higher,
        "equal_opportunity_difference": gaps["sensitivity"],
        "equalized_odds_difference": max(gaps["sensitivity"], gaps["specificity"]),
    }
