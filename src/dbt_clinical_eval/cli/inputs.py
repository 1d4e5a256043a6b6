"""Loads the files of a study, and restates the study in terms of the loaded tables."""

from collections.abc import Callable
from typing import Any

from dbt_clinical_eval.cli.errors import InputError
from dbt_clinical_eval.cli.files import decimals
from dbt_clinical_eval.cli.files.decimals import NumberCells
from dbt_clinical_eval.cli.files.location import Location, locate
from dbt_clinical_eval.cli.files.quoting import identifier, literal
from dbt_clinical_eval.cli.files.reader import Loaded, Reader
from dbt_clinical_eval.cli.study_file import INPUTS, StudyFile, name_key


def locate_all(file: StudyFile) -> dict[str, Location]:
    named = [role for role in INPUTS if file.study.get(role) is not None]
    return {role: locate(file.study[role], file.path.parent, role) for role in named}


def load_all(
    file: StudyFile, reader: Reader, decimal: str | None, progress: Callable[[str], None]
) -> dict[str, Any]:
    study = dict(file.study)
    layouts, tables = {}, {}
    for role, location in locate_all(file).items():
        id_name = file.column(role, "patient_id")
        loaded = tables[role] = reader.load(role, location, [id_name])
        if name_key(loaded.id_column) != name_key(id_name):
            old, new = identifier(loaded.id_column), identifier(id_name)
            reader.db.execute(f"alter table {loaded.table} rename column {old} to {new}")
        if role in ("predictions", "labels"):
            layouts[role] = file.layout(role) or _layout(file, role, loaded)
            numbers = _answer_numbers(file, role, loaded, layouts[role])
        else:
            numbers = _patient_numbers(file, loaded)
        decimals.normalise(reader.db, loaded, numbers, decimal)
        progress(f"Read {loaded.rows:,} rows of {role} from {location}")
        study[role] = loaded.table
    if {"predictions", "labels"} <= tables.keys():
        _keep_labels_out_of_predictions(
            file, reader, tables["predictions"], tables["labels"], layouts["labels"]
        )
    if isinstance(study.setdefault("layout", {}), dict):
        study["layout"] = layouts | study["layout"]
    return study


def _layout(file: StudyFile, role: str, loaded: Loaded) -> str:
    variable_column = file.column(role, "variable")
    if name_key(variable_column) in loaded.columns:
        return "long"
    if any(name in loaded.columns or f"{name}_score" in loaded.columns for name in file.variables):
        return "wide"
    raise InputError(
        f"{loaded.location} has neither a column named {variable_column} (one row per patient and variable) "
        f"nor a column named after a variable of the study. It has {', '.join(loaded.columns.values())}."
    )


def _keep_labels_out_of_predictions(
    file: StudyFile, reader: Reader, predictions: Loaded, labels: Loaded, layout: str
) -> None:
    """Where one table holds both inputs, a column of labels is not also the model's answer."""
    one, other = predictions.location, labels.location
    if not one.path.samefile(other.path) or one.sheet != other.sheet:
        return
    if layout == "wide":
        values, scores = list(file.variables), [f"{name}_score" for name in file.variables]
    elif name_key(file.column("predictions", "value")) == name_key(file.column("labels", "value")):
        values, scores = [file.column("labels", "value")], [file.column("predictions", "score")]
    else:
        return
    if not _present(predictions, scores):
        raise InputError(
            f"predictions and labels are the same columns of {one}. Put them in two files or sheets, "
            "or name the value column of each under `columns`."
        )
    for column in _present(predictions, values):
        reader.db.execute(f"alter table {predictions.table} drop column {identifier(column)}")


def _present(loaded: Loaded, names: list[str]) -> list[str]:
    return [loaded.columns[key] for key in dict.fromkeys(map(name_key, names)) if key in loaded.columns]


def _answer_numbers(file: StudyFile, role: str, loaded: Loaded, layout: str) -> list[NumberCells]:
    names = [file.column(role, "score"), file.column(role, "weight")]
    if layout == "wide":
        names += file.numeric_variables() + [f"{name}_score" for name in file.variables]
        return [NumberCells(column) for column in _present(loaded, names)]
    numeric = ", ".join(map(literal, file.numeric_variables())) or "null"
    return [NumberCells(column) for column in _present(loaded, names)] + [
        NumberCells(value, rows=f"lower(trim(cast({identifier(variable)} as varchar))) in ({numeric})")
        for value in _present(loaded, [file.column(role, "value")])
        for variable in _present(loaded, [file.column(role, "variable")])
    ]


def _patient_numbers(file: StudyFile, loaded: Loaded) -> list[NumberCells]:
    certain = file.numeric_patient_columns()
    return [
        NumberCells(column, may_be_text=name_key(column) not in certain)
        for column in _present(loaded, certain + file.baseline_columns())
    ]
