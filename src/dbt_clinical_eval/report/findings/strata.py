"""Gaps in performance between strata."""

from collections.abc import Iterator

from dbt_clinical_eval.report.blocks import Block, Said
from dbt_clinical_eval.report.findings import differences
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import Variable

_MOST_GAPS = 4


def describe(variable: Variable) -> Iterator[Block]:
    if not variable.study["strata"]:
        yield "The study names no strata."
        return
    for model in variable.models:
        yield Said(model, " ".join(_sentences(variable, model)))


def _sentences(variable: Variable, model: str) -> Iterator[str]:
    gaps = [gap for gap in variable["stratum_gaps"].where(model=model) if _is_shown(variable, gap)]
    if not gaps:
        yield "No two strata have enough patients, or errors, to compare."
        return
    gaps.sort(
        key=lambda gap: (round(gap.p_adjusted, 12), -round(abs(gap.estimate), 9), _place(variable, gap))
    )
    # p_adjusted allows for the strata of one stratifier and metric. The sentences search all of those.
    searched = len({(gap.stratifier, Measure.of(gap)) for gap in gaps})
    alpha = (1 - variable.study["confidence_level"]) / searched
    clear = [gap for gap in gaps if differences.is_clear(gap) and gap.p_adjusted < alpha]
    for gap in clear[:_MOST_GAPS]:
        yield (
            f"By {gap.stratifier}, {Measure.of(gap).name(variable.type)} is {differences.directed(gap)} "
            f"in {gap.stratum} than in {gap.reference_stratum}."
        )
    if len(clear) > _MOST_GAPS:
        yield f"The stratum_gaps table has {len(clear) - _MOST_GAPS} more beyond chance."
    elif rest := [gap for gap in gaps if gap not in clear]:
        allowing = f", allowing for {len(gaps)} comparisons" if len(gaps) > 1 else ""
        yield f"No {'other ' * bool(clear)}gap is beyond chance{allowing}; that does not rule one out."
        if rest[0].estimate:
            yield f"The most suggestive is {_place(variable, rest[0])}: {differences.signed(rest[0])}."


def _place(variable: Variable, gap: Row) -> str:
    name = Measure.of(gap).name(variable.type)
    return f"{name} by {gap.stratifier}, {gap.stratum} minus {gap.reference_stratum}"


def _is_shown(variable: Variable, gap: Row) -> bool:
    measure = Measure.of(gap)
    is_wanted = measure in variable.headlines or (measure.class_label in variable.classes)
    return (
        is_wanted
        and None not in (gap.estimate, gap.p_adjusted)
        and all(
            variable.shows(variable.metric(gap.model, measure, gap.stratifier, stratum))
            for stratum in (gap.stratum, gap.reference_stratum)
        )
    )
