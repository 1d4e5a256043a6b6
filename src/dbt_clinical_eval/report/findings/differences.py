"""Words for a difference in a metric."""

from dbt_clinical_eval.report import wording
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.rows import Row


def _scale(row: Row) -> tuple[wording.Format, str]:
    if row.metric == "auroc" or Measure.of(row).in_units:
        return Measure.of(row).style, ""
    return wording.points, " points"


def signed(row: Row) -> str:
    """Such as: -1.2 points (-4.0 to 1.6)."""
    style, unit = _scale(row)
    return wording.interval(row, style, unit=unit)


def directed(row: Row) -> str:
    """Such as: 5.0 points lower (2.1 to 7.9). For a difference whose interval excludes 0."""
    style, unit = _scale(row)
    nearest, furthest = sorted([abs(row.ci_lower), abs(row.ci_upper)])
    direction = "higher" if row.estimate > 0 else "lower"
    return f"{style(abs(row.estimate))}{unit} {direction} ({style(nearest)} to {style(furthest)})"


def is_clear(row: Row) -> bool:
    return None not in (row.ci_lower, row.ci_upper) and wording.side(row) * row.estimate > 0
