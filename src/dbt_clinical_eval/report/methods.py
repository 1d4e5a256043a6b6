"""The methods, worded for a paper, for the parts of the package that the study used."""

from collections.abc import Iterator

from dbt_clinical_eval.report import wording
from dbt_clinical_eval.report.blocks import Block, Table
from dbt_clinical_eval.report.findings.overall import shown_measures
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.variable import Variable
from dbt_clinical_eval.report.warehouse import Results

_NO_ANSWER = {
    "miss": "counted as a miss in sensitivity, specificity and accuracy, and was left out of the predictive "
    "values and of the metrics of scores and numeric errors",
    "negative": "was read as negative",
    "exclude": "removed the patient from that model's test set",
}


def methods(results: Results, variables: list[Variable]) -> Iterator[Block]:
    for sentences in (_performance(results, variables), _comparisons(results), _cohorts(results)):
        if paragraph := " ".join(sentences):
            yield paragraph
    if results.study["acceptance"]:
        yield (
            "An acceptance criterion passed when its whole interval met the bound, failed when the whole "
            "interval missed it or the metric was undefined, and was otherwise inconclusive, except where it "
            "is marked as judged on the estimate."
        )
    yield _definitions(results, variables)


def _performance(results: Results, variables: list[Variable]) -> Iterator[str]:
    run = results.run
    yield (
        "Each variable was compared with its reference values under the framework of Estevez et al. (2022), "
        f"using clinical_eval {run.package_version} on dbt {run.dbt_version}. All intervals are two-sided "
        f"{100 * run.confidence_level:g}% confidence intervals, by the methods in the table below."
    )
    policies = {variable.missing_prediction(model) for variable in variables for model in variable.models}
    if policies:
        handling = ", or ".join(text for policy, text in _NO_ANSWER.items() if policy in policies)
        yield f"A missing or invalid prediction {handling}{', as set for each model' * (len(policies) > 1)}."
    if any(variable.is_weighted for variable in variables):
        yield "Charts were weighted by the inverse of their chance of abstraction, with linearised variances."
    if any("score cells" in (row.method or "") for variable in variables for row in variable.overall):
        yield "Scores with very many distinct values were grouped into narrow cells."
    if results.tables["net_benefit"]:
        yield "Net benefit was compared with treating all and treating none across threshold probabilities."


def _comparisons(results: Results) -> Iterator[str]:
    if results.tables["stratum_gaps"]:
        yield (
            "Each stratum was compared with a reference stratum, the largest unless one was named. "
            "P-values were adjusted by Holm's method over the strata of one stratifier and metric. "
            "A gap was called beyond chance when its interval excluded zero and that p-value was below "
            f"{1 - results.run.confidence_level:.4g} divided by the number of combinations of stratifier and "
            "metric examined for the variable and model. Intervals were not adjusted."
        )
    for baseline in results.tables["model_comparisons"].distinct("baseline_model"):
        yield f"Models were compared with {baseline} by paired differences, on the patients they shared."


def _cohorts(results: Results) -> Iterator[str]:
    if results.tables["baseline_differences"]:
        yield "Baseline characteristics of the error groups were compared by standardised mean differences."
    if results.tables["survival_summary"]:
        entry = " and delayed entry" if results.study["survival"].get("entry_date") else ""
        yield (
            f"Survival was estimated by the Kaplan-Meier method with log-log limits{entry}, and hazard "
            "ratios by Cox regression with Efron's handling of ties. The cohorts that the model and the "
            "reference select share patients, so their differences have paired limits. A month is 30.44 days."
        )
    if any(row.population > row.n for row in results.tables["corrected_estimates"].where(estimator="ppi")):
        yield "Prevalence was corrected for the model's errors by prediction-powered inference."


def _definitions(results: Results, variables: list[Variable]) -> Table:
    used = dict.fromkeys(measure.metric for variable in variables for measure in shown_measures(variable))
    rows = [
        [wording.capitalised(Measure(metric).name("")), row.meaning, row.interval_method]
        for metric in used
        for row in results.tables["metric_definitions"].where(metric=metric)
    ]
    return Table(["Metric", "Meaning", "Interval"], rows)
