"""The evaluation framework of Estevez et al. (2022, Table 4), filled in for one variable.

A sentence calls a difference real only when its whole interval says so, and never calls two things alike.
"""

from dbt_clinical_eval.report import gates
from dbt_clinical_eval.report.blocks import Block
from dbt_clinical_eval.report.findings import errors, overall, replication, sample, strata
from dbt_clinical_eval.report.variable import Variable


def framework(variable: Variable) -> dict[str, list[Block]]:
    settings, study = variable.settings, variable.study
    unstated = "Not stated in the study."
    rows: dict[str, list[Block]] = {
        "Description": [settings.get("description") or study.get("description") or unstated],
        "Population": [study.get("population") or unstated],
        "Use case": [settings.get("use_case") or unstated],
        "Test set": list(sample.describe(variable)),
    }
    if variable.is_evaluated:
        rows["Overall performance"] = list(overall.describe(variable))
        rows["Stratified performance"] = list(strata.describe(variable))
        rows["Error analysis"] = list(errors.describe(variable))
        rows["Replication"] = list(replication.describe(variable))
    if variable["acceptance"]:
        rows["Acceptance"] = list(gates.describe(variable))
    return rows
