"""Finds the header row, which is the first to name the patient id column."""

import re
from collections import Counter
from collections.abc import Sequence

from dbt_clinical_eval.cli.errors import InputError
from dbt_clinical_eval.cli.files.location import Location

SEARCHED_ROWS = 100


def _loose(name: str) -> str:
    return re.sub(r"[\s_.-]+", "", name).lower()


def find_id(cells: Sequence[str], id_names: Sequence[str]) -> int | None:
    """The position of the id column. `Patient ID` and R's `patient.id` pass for `patient_id`."""
    for name in id_names:
        for spelling in (lambda text: text.strip().lower(), _loose):
            spelled = [spelling(cell) for cell in cells]
            if spelling(name) in spelled:
                return spelled.index(spelling(name))
    return None


def column_names(cells: Sequence[str], location: Location) -> list[str]:
    """Trimmed names, blank for a column such as R's row numbers."""
    names = [cell.strip() for cell in cells]
    for name, count in Counter(name.lower() for name in names if name).items():
        if count > 1:
            raise InputError(f"{location} has {count} columns named '{name}'. Rename or remove one.")
    return names


def missing_id(location: Location, id_names: Sequence[str]) -> InputError:
    # The cells that were found are not listed: with no header, they would be a patient's.
    return InputError(
        f"{location} has no header with a column named {id_names[0]}. If the patient id has another name, "
        "give it in the study, as in `columns: {labels: {patient_id: mrn}}`, or to `init` with --id."
    )
