"""Simulate studies with known truth, and print the tables of docs/coverage.md.

Exits 1 when a kind of interval falls clearly short of 93% in some setting.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.coverage import survival, warehouse
from benchmarks.coverage.settings import SETTINGS, Setting

TARGET = 0.93
FEWEST_INTERVALS = 100
# These keep the limits that R gives, which are known to fall short in small studies of a rare class.
STANDARD_KINDS = ["rmst", "rmst_difference", "accuracy", "date_sensitivity (date)"]
SMALL_COHORTS = ["rare-200", "oversampled-200"]
SECTIONS = ["metrics", "stratum_gaps", "fairness", "model_comparisons", "corrected_estimates", "survival"]


def measure(setting: Setting, studies: int, seed: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        intervals = warehouse.simulate(setting, studies, seed, Path(folder))
    intervals = pd.concat([intervals, survival.simulate(setting, studies, seed).assign(section="survival")])
    return summarise(intervals).assign(setting=setting.name, charts=setting.charts)


def summarise(intervals: pd.DataFrame) -> pd.DataFrame:
    """Coverage among the studies that got an interval. One null limit leaves that side open."""
    lower, upper = intervals.ci_lower, intervals.ci_upper
    missed = (intervals.truth < lower - 1e-9) | (intervals.truth > upper + 1e-9)
    held = (~missed).astype(float).where(lower.notna() | upper.notna())
    kinds = intervals.assign(held=held, width=upper - lower).groupby(["section", "kind"], as_index=False)
    return kinds.agg(
        coverage=("held", "mean"), width=("width", "mean"), given=("held", "count"), studies=("held", "size")
    )


def cell(coverage: float, width: float, given: int, studies: int) -> str:
    if given < FEWEST_INTERVALS:
        return "-"
    percent = f"{100 * coverage:.1f}" if coverage >= TARGET else f"**{100 * coverage:.1f}**"
    digits = np.format_float_positional(width, precision=2, fractional=False, trim="-")
    return f"{percent} ({digits})" + ("†" if given < 0.9 * studies else "")


def tables(results: pd.DataFrame) -> str:
    cells = results.assign(
        cell=list(map(cell, results.coverage, results.width, results.given, results.studies))
    )
    lines = []
    for section in SECTIONS:
        lines += [f"### {section}", ""]
        for charts, rows in cells[cells.section == section].groupby("charts"):
            names = list(rows.setting.unique())
            grid = rows.pivot(index="kind", columns="setting", values="cell")[names].fillna("-")
            header = [f"{charts:,} charts", *(name.rsplit("-", 1)[0] for name in names)]
            body = [header, ["---"] * len(header), *grid.reset_index().to_numpy().tolist()]
            lines += ["| " + " | ".join(row) + " |" for row in body] + [""]
    return "\n".join(lines)


def shortfalls(results: pd.DataFrame) -> pd.DataFrame:
    """Kinds more than two simulation standard errors under the target. `naive` is there to be wrong."""
    is_known = results.kind.isin(STANDARD_KINDS) & results.setting.isin(SMALL_COHORTS)
    judged = results[(results.given >= FEWEST_INTERVALS) & ~results.kind.str.startswith("naive") & ~is_known]
    return judged[judged.coverage < TARGET - 2 * np.sqrt(TARGET * (1 - TARGET) / judged.given)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    measured = []
    for name in options.settings:
        print(f"Simulating {options.studies:,} studies: {name}", file=sys.stderr)
        measured.append(measure(SETTINGS[name], options.studies, options.seed))
    results = pd.concat(measured, ignore_index=True)
    print(tables(results))
    short = shortfalls(results)
    for row in short.itertuples():
        print(
            f"Short of {TARGET:.0%}: {row.section}, {row.kind}, {row.setting}: {row.coverage:.1%}",
            file=sys.stderr,
        )
    return int(len(short) > 0)


if __name__ == "__main__":
    sys.exit(main())
