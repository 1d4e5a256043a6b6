"""What was left out of the analysis, and why."""

from collections.abc import Iterator

from dbt_clinical_eval.report.blocks import Table
from dbt_clinical_eval.report.disclosure import Disclosure
from dbt_clinical_eval.report.rows import Row
from dbt_clinical_eval.report.variable import MISSING, Variable
from dbt_clinical_eval.report.warehouse import Results
from dbt_clinical_eval.report.wording import COHORTS, capitalised

_OUT_OF_SURVIVAL = "left out of survival only"
_REASONS = {
    "invalid": "an answer that the variable does not allow; read as no answer",
    "blank": "a blank answer",
    "duplicate": "an exact duplicate; counted once",
    "superseded": "one of several predictions for a patient; another was used",
    "unknown": "blank or unknown; left out of the test set",
    "development_patient": "used in model development; left out of the test set",
    "zero_weight": "a weight of 0; left out",
    "variable_not_in_study": "a variable that the study does not name; left out",
    "blank_patient_id": "no patient id; left out",
    "missing_follow_up": f"no follow-up; {_OUT_OF_SURVIVAL}",
    "negative_follow_up": f"negative follow-up; {_OUT_OF_SURVIVAL}",
    "missing_entry": f"no entry date; {_OUT_OF_SURVIVAL}",
    "entry_not_before_exit": f"entry on or after the end of follow-up; {_OUT_OF_SURVIVAL}",
    "index_after_follow_up": f"an index date after the end of follow-up; {_OUT_OF_SURVIVAL}",
    "no_prediction_row": "in the test set, with no prediction row",
    "not_in_patients": "in the test set, with no row among the patients; in stratum (missing)",
    "month_only_prediction": "a predicted date with no day; read as the 15th",
    "month_only_label": "a reference date with no day; read as the 15th",
}
_NO_ANSWER = {"miss": "counted as a miss", "negative": "read as no", "exclude": "left out for this model"}

Line = tuple[str, str, float]  # the model, what happened, and to how many


def exclusions(results: Results, variables: list[Variable], disclosure: Disclosure) -> Table:
    shared = sorted(map(_audit_line, results.tables["input_audit"].where(variable=None)))
    rows = [["All", model, reason, disclosure.count(n, exact=False)] for model, reason, n in shared]
    for variable in variables:
        # These counts are parts of others on the page, so none is exact while small counts are hidden.
        rows += [
            [variable.name, model, reason, disclosure.count(n, exact=False)]
            for model, reason, n in _lines(variable)
        ]
    return Table(["Variable", "Model", "What and why", "Count"], rows)


def _reason(code: str) -> str:
    return _REASONS.get(code, code.replace("_", " "))


def _audit_line(row: Row) -> Line:
    return (
        row.model or "",
        f"{capitalised(row.input.replace('_', ' '))}: {_reason(row.outcome)}",
        row.row_count,
    )


def _lines(variable: Variable) -> list[Line]:
    audit = [_audit_line(row) for row in variable["input_audit"] if row.outcome != "label_unknown"]
    return sorted([*audit, *_notes(variable), *_unknown_labels(variable), *_survival(variable)])


def _notes(variable: Variable) -> Iterator[Line]:
    for row in variable["input_notes"]:
        if row.note != "unknown_label":
            reason = capitalised(_reason(row.note))
            if row.note == "no_prediction_row":
                reason += f"; {_NO_ANSWER[variable.missing_prediction(row.model)]}"
            yield row.model or "", reason, row.n


def _unknown_labels(variable: Variable) -> Iterator[Line]:
    for model in variable.models:
        rows = variable["input_notes"].where(model=model, note="unknown_label")
        said = {row.predicted_value: row.n for row in rows}
        answers = [
            f"{label} ({variable.disclosure.count(said[label], exact=False)})"
            for label in (*variable.classes, "(answered)", "(no date)", MISSING)
            if label in said
        ]
        if said:
            yield (
                model,
                "Unknown label" + (f"; the model said {', '.join(answers)}" if answers else ""),
                sum(said.values()),
            )


def _survival(variable: Variable) -> Iterator[Line]:
    for row in variable["survival_audit"].where(clock=variable.clock) if variable.focus else ():
        if row.cohort in ("ml_positive", "reference_positive"):
            label = "" if variable.type == "binary" else f" for {variable.focus}"
            yield row.model, f"{capitalised(COHORTS[row.cohort])}{label}: {_reason(row.outcome)}", row.n
