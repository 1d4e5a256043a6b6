"""A figure: a kind of chart, its caption and its data."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from dbt_clinical_eval.report.rows import Row

Group = dict[str, Any]  # lists of equal length, and single values that all of the group's rows share


@dataclass(frozen=True)
class Figure:
    kind: str
    title: str
    caption: str
    groups: list[Group]
    signals: dict[str, Any] = field(default_factory=dict)


def column(rows: Iterable[Row], name: str, per: float = 1) -> list[float | None]:
    """A column to the precision that a chart can show."""
    values = (getattr(row, name) for row in rows)
    return [None if value is None else float(f"{value / per:.4g}") for value in values]


def curve(series: str, rows: list[Row], x: str, y: str, part: str = "curve", x_per: float = 1) -> Group:
    group = {"part": part, "series": series, "x": column(rows, x, x_per), "y": column(rows, y)}
    return group | limits(rows) if rows and hasattr(rows[0], "ci_lower") else group


def limits(rows: list[Row]) -> Group:
    return {"lower": column(rows, "ci_lower"), "upper": column(rows, "ci_upper")}
