"""Score metrics worked out on patient rows, by scikit-learn, statsmodels and midranks."""

import numpy as np
import statsmodels.api as sm
from scipy.special import logit
from scipy.stats import rankdata
from sklearn import metrics

EPSILON = np.finfo(float).eps


def placements(y, score):
    """DeLong's components from midranks (Sun and Xu 2014): one array per class."""
    ranks = rankdata(score)
    positive, negative = y == 1, y == 0
    return (
        (ranks[positive] - rankdata(score[positive])) / negative.sum(),
        1 - (ranks[negative] - rankdata(score[negative])) / positive.sum(),
    )


def delong_error(components):
    return np.sqrt(sum(values.var(ddof=1) / len(values) for values in components))


def paired_delong(y, first, second):
    gaps = [a - b for a, b in zip(placements(y, first), placements(y, second), strict=True)]
    return gaps[0].mean(), delong_error(gaps)


def logistic_fits(y, score, **options):
    """The intercept and slope fits; the last coefficient of each is the metric."""
    x = logit(np.clip(score, EPSILON, 1 - EPSILON))
    family = sm.families.Binomial()
    return {
        "calibration_intercept": sm.GLM(y, np.ones_like(x), family, offset=x, **options),
        "calibration_slope": sm.GLM(y, sm.add_constant(x), family, **options),
    }


def estimates(y, score, weight=None, probability=True, fits=True):
    weight = np.ones(len(y)) if weight is None else weight
    found = {
        "auroc": metrics.roc_auc_score(y, score, sample_weight=weight),
        "average_precision": metrics.average_precision_score(y, score, sample_weight=weight),
        "average_precision_baseline": np.average(y, weights=weight),
    }
    if probability:
        found["brier"] = metrics.brier_score_loss(y, score, sample_weight=weight)
        found["log_loss"] = metrics.log_loss(y, score, sample_weight=weight)
        found["oe_ratio"] = weight @ y / (weight @ score)
    if probability and fits:
        models = logistic_fits(y, score, freq_weights=weight)
        found |= {name: model.fit(tol=1e-12).params[-1] for name, model in models.items()}
    return found
