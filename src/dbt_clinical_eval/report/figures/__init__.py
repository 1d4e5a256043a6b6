"""The figures of one variable. Only what may be shown enters their data."""

from dataclasses import replace

from dbt_clinical_eval.report.figures import cohorts, confusion, estimates, scores
from dbt_clinical_eval.report.figures.figure import Figure, Group
from dbt_clinical_eval.report.variable import Variable


def figures(variable: Variable) -> list[Figure]:
    if not variable.is_evaluated:
        return []
    drawn = []
    for figure in (
        *confusion.matrices(variable),
        *estimates.by_model(variable),
        *estimates.by_stratum(variable),
        *scores.curves(variable),
        *cohorts.survival(variable),
        *cohorts.baselines(variable),
        *estimates.by_run(variable),
    ):
        if groups := [group for group in figure.groups if [] not in group.values()]:
            signals = {"series": variable.models} | figure.signals
            signals["drawn"] = [name for name in signals["series"] if any(_has(g, name) for g in groups)]
            drawn.append(replace(figure, groups=groups, signals=signals))
    return drawn


def _has(group: Group, series: str) -> bool:
    names = group.get("series")
    return series in names if isinstance(names, list) else series == names
