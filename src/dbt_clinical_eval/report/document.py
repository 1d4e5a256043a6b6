"""Everything that a report says, ready for the page or the terminal."""

from dataclasses import dataclass

from dbt_clinical_eval.report import gates, wording
from dbt_clinical_eval.report.blocks import Block, Table
from dbt_clinical_eval.report.disclosure import Disclosure
from dbt_clinical_eval.report.exclusions import exclusions
from dbt_clinical_eval.report.figures import figures
from dbt_clinical_eval.report.figures.figure import Figure
from dbt_clinical_eval.report.findings import framework, sample
from dbt_clinical_eval.report.methods import methods
from dbt_clinical_eval.report.variable import Variable
from dbt_clinical_eval.report.warehouse import Results


@dataclass(frozen=True)
class Headline:
    model: str
    patients: str
    estimates: list[str]
    verdict: str


@dataclass(frozen=True)
class Section:
    name: str
    type: str
    headlines: list[Headline]
    framework: dict[str, list[Block]]
    figures: list[Figure]


@dataclass(frozen=True)
class Document:
    title: str
    description: str
    provenance: str
    key: str
    verdict: str
    tally: str
    sections: list[Section]
    exclusions: Table
    methods: list[Block]


def compose(results: Results, min_count: int) -> Document:
    disclosure = Disclosure(min_count)
    variables = [Variable(name, results, disclosure) for name in results.study["variables"]]
    run, verdicts = results.run, results.tables["acceptance"]
    return Document(
        title=run.study_name,
        description=results.study.get("description", ""),
        provenance=f"Run {run.run_id} of {str(run.run_at)[:16]} UTC.",
        key=_key(run.confidence_level, disclosure),
        verdict=gates.worst(verdicts),
        tally=gates.tally(verdicts),
        sections=[Section(v.name, v.type, _headlines(v), framework(v), figures(v)) for v in variables],
        exclusions=exclusions(results, variables, disclosure),
        methods=list(methods(results, variables)),
    )


def _key(confidence_level: float, disclosure: Disclosure) -> str:
    key = f"Brackets hold {100 * confidence_level:g}% confidence intervals."
    if not disclosure.is_on:
        return f"{key} Small counts are not hidden."
    return (
        f"{key} Counts from 1 to {disclosure.min_count - 1}, and estimates made from so few patients, "
        "are hidden. Counts marked ~ are rounded, so that subtraction does not give a hidden one."
    )


def _headlines(variable: Variable) -> list[Headline]:
    if not variable.is_evaluated:
        return [Headline("", "0", ["Not evaluated"], gates.worst(variable["acceptance"]))]
    return [
        Headline(
            model,
            sample.patients(variable, model),
            [
                f"{wording.capitalised(m.name(variable.type))} {variable.cell(model, m)}"
                for m in variable.headlines
            ],
            gates.worst(row for row in variable["acceptance"] if row.model in (model, None)),
        )
        for model in variable.models
    ]
