"""How numbers and names are written."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from dbt_clinical_eval.report.rows import Row

Format = Callable[[float], str]

DAYS_PER_MONTH = 365.25 / 12
COHORTS = {
    "TP": "true positives",
    "FP": "false positives",
    "FN": "false negatives",
    "TN": "true negatives",
    "ml_positive": "model's cohort",
    "reference_positive": "reference cohort",
    "population_ml_positive": "model's cohort in the whole population",
}


def _fixed(value: float, decimals: int) -> str:
    return f"{value:z,.{decimals}f}".replace("-", "\N{MINUS SIGN}")


def share(value: float) -> str:
    """Three decimals, never rounded up to perfection."""
    return ">0.999" if 0.9995 <= value < 1 - 1e-12 else _fixed(value, 3)


def percent(value: float) -> str:
    return "over 99.9%" if share(value).startswith(">") else f"{points(value)}%"


def quantity(value: float, scale: float | None = None) -> str:
    """A number in the user's own units, to three significant digits of `scale` or of itself."""
    size = abs(scale or value)
    return _fixed(value, max(0, 2 - math.floor(math.log10(size))) if size > 1e-12 else 0)


def ratio(value: float) -> str:
    return _fixed(value, 2)


def points(value: float) -> str:
    return _fixed(100 * value, 1)


def months(days: float) -> str:
    return _fixed(days / DAYS_PER_MONTH, 1)


def interval(row: Row, style: Format, prefix: str = "", unit: str = "", open_end: str = "undefined") -> str:
    """An estimate with its limits, from the columns that start with `prefix`."""
    estimate, *limits = (getattr(row, prefix + column) for column in ("estimate", "ci_lower", "ci_upper"))
    if style is quantity:
        style = partial(quantity, scale=max(abs(value or 0) for value in (estimate, *limits)))
    if limits == [None, None]:
        return f"{style(estimate)}{unit} (no interval)"
    lower, upper = (open_end if limit is None else style(limit) for limit in limits)
    return f"{style(estimate)}{unit} ({lower} to {upper})"


def median(row: Row, prefix: str = "", unit: str = "") -> str:
    if getattr(row, prefix + "estimate") is None:
        return "not reached"
    return interval(row, months, prefix, unit, open_end="not reached")


def side(row: Row, of: float = 0) -> int:
    """1 or -1 when the whole interval lies above or below a value; 0 when it cannot say."""
    if row.ci_lower is not None and row.ci_lower > of:
        return 1
    return -1 if row.ci_upper is not None and row.ci_upper < of else 0


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
