"""The verdicts of the acceptance criteria."""

from collections import Counter
from collections.abc import Iterable, Iterator

from dbt_clinical_eval.report import wording
from dbt_clinical_eval.report.blocks import Block, Table, Verdict
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import HIDDEN, Variable

_WORST_FIRST = ("fail", "inconclusive", "pass")
_MOST_ROWS = 30
_KINDS = {
    "stratum_gaps": "gap in ",
    "model_comparisons": "difference from the baseline in ",
    "replication": "replication difference in ",
}


def worst(rows: Iterable[Row]) -> str:
    verdicts = {row.verdict for row in rows}
    return next((Verdict(verdict) for verdict in _WORST_FIRST if verdict in verdicts), "")


def tally(rows: Iterable[Row]) -> str:
    counts = Counter(row.verdict for row in rows)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in _WORST_FIRST if counts[verdict])


def describe(variable: Variable) -> Iterator[Block]:
    rows = sorted(
        variable["acceptance"],
        key=lambda row: (_WORST_FIRST.index(row.verdict), row.criterion, str(row.model), str(row.stratum)),
    )
    yield Table(
        ["Criterion", "Model", "Estimate", "Verdict"], [_row(variable, row) for row in rows[:_MOST_ROWS]]
    )
    if rest := rows[_MOST_ROWS:]:
        yield f"The acceptance table has the rest: {tally(rest)}."


def _row(variable: Variable, row: Row) -> list[str]:
    measure = Measure.of(row)
    if measure.class_label is not None and measure.class_label not in variable.classes:
        measure = Measure(row.metric, "a rare class", row.parameter)
    bounds = [
        f"{sign} {bound:g}" for sign, bound in (("≥", row.at_least), ("≤", row.at_most)) if bound is not None
    ]
    criterion = f"{_KINDS.get(row.source_table, '')}{measure.name(variable.type)} {' and '.join(bounds)}"
    if row.stratifier not in (None, "overall"):
        criterion += f", {row.stratifier}" + (f" = {row.stratum}" if row.stratum else "")
    if row.judge == "estimate":
        criterion += ", judged on the estimate"
    criterion = f"{row.name}: {criterion}" if row.name else wording.capitalised(criterion)
    return [criterion, row.model or "", _estimate(variable, row), Verdict(row.verdict)]


def _estimate(variable: Variable, row: Row) -> str:
    if row.estimate is None:
        return str(row.reason)
    if _hides(variable, row):
        return HIDDEN
    if row.metric in ("median", "rmst"):
        text = wording.interval(row, wording.quantity, unit=" days")
    else:
        text = wording.interval(row, Measure.of(row).style)
    if row.charts_to_settle:
        return f"{text}; about {int(row.charts_to_settle):,} more charts would settle it"
    return f"{text}; {row.reason}" if row.verdict == "inconclusive" else text


def _hides(variable: Variable, row: Row) -> bool:
    if row.source_table == "replication":
        cohorts = ("ml_positive", "reference_positive")
        is_count = row.metric in ("patients", "events", "at_risk")
        shown = all(variable.shows_survival(row.model, row.class_label, variable.clock, c) for c in cohorts)
        return not shown or (is_count and variable.disclosure.hides(row.estimate))
    if row.source_table == "fairness":  # any stratum could be the extreme one
        strata = variable["metrics"].where(model=row.model, stratifier=row.stratifier, metric="sensitivity")
        return any(map(variable.hides, strata))
    own = variable.metric(row.model, Measure.of(row), row.stratifier, row.stratum)
    if own is None:
        return variable.disclosure.hides(row.n)
    reference_n = row.n - own.n if row.source_table == "stratum_gaps" else None
    return variable.hides(own) or variable.disclosure.hides(row.n, reference_n)
