"""The report: it selects and words what the result tables hold, and estimates nothing."""

from dbt_clinical_eval.report.document import compose
from dbt_clinical_eval.report.page import write_html
from dbt_clinical_eval.report.terminal import framework_text, headlines
from dbt_clinical_eval.report.warehouse import UnusableResults, Warehouse, read_results

__all__ = [
    "UnusableResults",
    "Warehouse",
    "compose",
    "framework_text",
    "headlines",
    "read_results",
    "write_html",
]
