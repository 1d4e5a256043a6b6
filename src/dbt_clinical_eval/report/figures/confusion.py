"""Confusion matrices."""

from collections import Counter
from collections.abc import Iterator

from dbt_clinical_eval.report.figures.figure import Figure, Group
from dbt_clinical_eval.report.variable import MISSING, Variable

_POOLED = "(other classes)"


def matrices(variable: Variable) -> Iterator[Figure]:
    for model in variable.models:
        cells = Counter[tuple[str, str]]()
        for cell in variable["confusion_matrix"].where(model=model):
            cells[_label(variable, cell.reference_value), _label(variable, cell.predicted_value)] += int(
                cell.n
            )
        if not cells or variable.disclosure.hides(cells.total()):
            continue
        seen = {label for pair, n in cells.items() for label in pair if n}
        labels = variable.classes + [_POOLED] * (_POOLED in seen)
        predicted = labels + [MISSING] * (MISSING in seen)
        exact = variable.counts_are_exact(model)
        rows = [_row(variable, label, {p: cells[label, p] for p in predicted}, exact) for label in labels]
        caption = "Patients, unweighted. " if variable.is_weighted else "Patients. "
        yield Figure("confusion", f"Confusion matrix: {model}", caption + "Darker is more of the row.", rows)


def _label(variable: Variable, value: str) -> str:
    return value if value in variable.classes or value == MISSING else _POOLED


def _row(variable: Variable, label: str, counts: dict[str, int], exact: bool) -> Group:
    disclosure = variable.disclosure
    # The shade comes from the counts as shown, or it would give the others away.
    shown = [0 if disclosure.hides(n) else n if exact else disclosure.rounded(n) for n in counts.values()]
    return {
        "reference": label,
        "predicted": list(counts),
        "text": [disclosure.count(n, exact) for n in counts.values()],
        "shade": [round(n / max(sum(shown), 1), 2) for n in shown],
    }
