"""Score bands as arrays, with the groups (a variable, model and stratum) that they belong to."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]

IDS = ["pair_id", "stratum_id"]
NAMES = {"variable": "text", "model": "text", "stratifier": "text", "stratum": "text"}
NO_PATIENTS = "no scored patients"


@dataclass(frozen=True)
class Counts:
    """The number, weight and squared weight of each class, and the sum of the weighted scores."""

    positives: Floats
    negatives: Floats
    positive_weight: Floats
    negative_weight: Floats
    positive_squares: Floats
    negative_squares: Floats
    expected: Floats

    @property
    def n(self) -> Floats:
        return self.positives + self.negatives

    @property
    def weight(self) -> Floats:
        return self.positive_weight + self.negative_weight

    @property
    def squares(self) -> Floats:
        return self.positive_squares + self.negative_squares

    @property
    def event_rate(self) -> Floats:
        return ratio(self.positive_weight, self.weight)

    @property
    def mean_score(self) -> Floats:
        return ratio(self.expected, self.weight)

    def squared_errors(self, risk: Floats) -> Floats:
        """The sum of squared weighted differences between the outcomes and `risk`."""
        return self.positive_squares * (1 - risk) ** 2 + self.negative_squares * risk**2


class Bands:
    """The rows of int_clinical_eval__score_bands, by group and rising score.

    `groups` keeps every stratum of the models that have bands, even a stratum that has none.
    """

    def __init__(self, bands: pd.DataFrame, groups: pd.DataFrame) -> None:
        self.groups = groups[groups["pair_id"].isin(bands["pair_id"])].sort_values(IDS, ignore_index=True)
        group = self.group_of(bands)
        order = np.lexsort((bands["lowest"].to_numpy(), group))
        self.rows = bands.iloc[order]
        self.group: Ints = group[order]

    @classmethod
    def of_scores(cls, bands: pd.DataFrame, groups: pd.DataFrame) -> "Bands":
        """Leave out the models that only answer yes or no."""
        return cls(bands[bands["is_scored"] == 1], groups)

    def group_of(self, frame: pd.DataFrame) -> Ints:
        """The position in `groups` of each row of a frame with pair_id and stratum_id."""
        span = self.groups["stratum_id"].to_numpy().max(initial=0) + 1
        known, wanted = (
            f["pair_id"].to_numpy() * span + f["stratum_id"].to_numpy() for f in (self.groups, frame)
        )
        return np.asarray(np.searchsorted(known, wanted))

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.rows[column].to_numpy()

    def counts(self, slot: Ints | int = 0, slots: int = 1) -> Counts:
        """Add the bands into a table with a row per group and `slots` columns."""
        size = len(self.groups)
        index = self.group * slots + slot
        names = Counts.__dataclass_fields__
        return Counts(*(sum_by(index, self[name], size * slots).reshape(size, slots) for name in names))

    def score_range(self, slot: Ints | int = 0, slots: int = 1) -> tuple[Floats, Floats]:
        """The lowest and highest score in each entry of such a table; NaN where it is empty."""
        shape = (len(self.groups), slots)
        return range_by(self.group * slots + slot, self["lowest"], self["highest"], shape)

    def position(self) -> Ints:
        """Each band's place within its group, from 0."""
        return np.arange(len(self.group)) - np.searchsorted(self.group, self.group)

    def is_weighted(self) -> Flags:
        """A column with a row per group."""
        return np.asarray(self.groups[["is_weighted"]] == 1)

    def variance_factor(self) -> Floats:
        """A column of n / (n - 1) for the whole test set where there are weights, and of 1 elsewhere."""
        return self.groups[["variance_factor"]].to_numpy(dtype=float)

    def frame(self, keys: list[str], **columns: Any) -> pd.DataFrame:
        """Lay out tables with a row per group as one long frame, beside the groups' `keys`."""
        shape = np.broadcast_shapes((len(self.groups), 1), *(np.shape(c) for c in columns.values()))
        named = {key: self.groups[[key]].to_numpy() for key in keys} | columns
        return pd.DataFrame({name: np.broadcast_to(column, shape).ravel() for name, column in named.items()})


def sum_by(index: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(index, weights=values, minlength=size).astype(float)


def range_by(index: Ints, lows: Floats, highs: Floats, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    """The least of `lows` and the greatest of `highs` at each flat index; NaN where there is none."""
    lowest, highest = np.full((2, shape[0] * shape[1]), np.nan)
    np.fmin.at(lowest, index, lows)
    np.fmax.at(highest, index, highs)
    return lowest.reshape(shape), highest.reshape(shape)


def ratio(numerator: Floats | float, denominator: Floats) -> Floats:
    """NaN where the denominator is 0."""
    return numerator / np.where(denominator == 0, np.nan, denominator)


def first_phrase(*cases: tuple[Flags, str]) -> NDArray[np.object_]:
    """The phrase of the first condition that holds, else None."""
    phrases = np.array([None, *(phrase for _, phrase in cases)], dtype=object)
    return np.asarray(phrases[np.select([holds for holds, _ in cases], range(1, len(phrases)), 0)])
