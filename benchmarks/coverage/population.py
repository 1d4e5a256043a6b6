"""One simulated population, with four variables read by two models, and a test set drawn from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, ndtri

from benchmarks.coverage.settings import Setting

Array = NDArray[Any]
SIZE = 20_000
SITES = ("A", "B")
SITE_B_SHARE = 0.4
MODELS = ("model", "baseline")
LEVELS = 4
# Scores are probabilities on a grid of log odds, so that true values come from counts.
LOG_ODDS = np.arange(-120, 121) / 10
SCORES = expit(LOG_ODDS)


@dataclass(frozen=True)
class Source:
    """What the abstractor, or one model, says of each patient. Only a positive patient has a date."""

    binary: Array
    ordinal: Array
    continuous: Array
    date: Array
    score_step: Array

    def take(self, patients: Array) -> "Source":
        return Source(**{name: values[patients] for name, values in vars(self).items()})


@dataclass(frozen=True)
class Population:
    site: Array
    labels: Source
    models: dict[str, Source]


@dataclass(frozen=True)
class Sample:
    patients: Array
    weights: Array
    unabstracted: Array  # counts by the model's answer and site


def simulate(setting: Setting, rng: np.random.Generator) -> Population:
    site = (np.arange(SIZE) < SITE_B_SHARE * SIZE).astype(int)
    prevalence = rng.uniform(*setting.prevalence, size=2)[site]
    positive = rng.random(SIZE) < prevalence
    days = rng.integers(1000, size=SIZE)
    labels = Source(
        binary=positive,
        ordinal=np.where(positive, LEVELS - 1, rng.integers(LEVELS - 1, size=SIZE)),
        continuous=np.round(rng.lognormal(3.4, 0.4, SIZE)),
        date=np.where(positive, days, np.nan),
        score_step=np.zeros(SIZE, int),
    )
    difficulty = rng.standard_normal(SIZE)
    models = {name: _read(labels, site, prevalence, difficulty, setting, rng) for name in MODELS}
    return Population(site, labels, models)


def _read(
    labels: Source,
    site: Array,
    prevalence: Array,
    difficulty: Array,
    setting: Setting,
    rng: np.random.Generator,
) -> Source:
    """A model with its own error rates at each site, and about as many false positives as false negatives."""
    missed, added, slips = np.maximum(rng.uniform(*setting.error_rate, size=(3, 2)), 1e-9)[:, site]
    above, below = -ndtri(missed), ndtri(added * prevalence / (1 - prevalence))
    noise = (difficulty + rng.standard_normal(SIZE)) / np.sqrt(2)
    evidence = np.where(labels.binary, above, below) + noise
    calibrated = logit(prevalence) + (above - below) * (evidence - (above + below) / 2)
    log_odds = rng.uniform(-0.5, 0.5) + rng.uniform(0.7, 1.3) * calibrated

    def errors(size: float) -> Array:
        return np.round((rng.random(SIZE) < 2 * slips) * size * rng.normal(rng.uniform(-0.5, 0.5), 1, SIZE))

    return Source(
        binary=evidence > 0,
        ordinal=np.clip(labels.ordinal + errors(1), 0, LEVELS - 1).astype(int),
        continuous=labels.continuous + errors(8),
        date=np.where(evidence > 0, np.nan_to_num(labels.date) + errors(30), np.nan),
        score_step=np.clip(np.round(10 * (log_odds - LOG_ODDS[0])), 0, len(LOG_ODDS) - 1).astype(int),
    )


def draw(population: Population, setting: Setting, rng: np.random.Generator) -> Sample:
    """Charts from a predicted cohort 50 times their number, drawn with replacement from the population."""
    said = population.models["model"].binary
    shares = np.bincount(2 * said + population.site, minlength=4).reshape(2, 2) / SIZE
    by_answer = shares.sum(axis=1)
    if setting.oversampled:
        charts = np.full(2, setting.charts // 2)
        cohort = rng.multinomial(50 * setting.charts, by_answer)
        weights = cohort / charts
    else:
        charts = rng.multinomial(setting.charts, by_answer)
        cohort = charts + rng.multinomial(49 * setting.charts, by_answer)
        weights = np.ones(2)
    patients = np.concatenate(
        [rng.choice(np.flatnonzero(said == answer), charts[answer]) for answer in (0, 1)]
    )
    unabstracted = rng.multinomial(cohort - charts, shares / by_answer[:, None])
    return Sample(patients, np.repeat(weights, charts), unabstracted)
