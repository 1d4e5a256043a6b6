"""`clinical-eval init`: a commented starter study."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import yaml

from dbt_clinical_eval.cli import package, survey
from dbt_clinical_eval.cli.errors import InputError
from dbt_clinical_eval.cli.files.location import Location, locate
from dbt_clinical_eval.cli.files.quoting import identifier
from dbt_clinical_eval.cli.files.reader import Loaded, Reader

SCHEMA_FILE = "clinical_eval_study.schema.json"
_ID_NAMES = ("patient_id", "person_id", "subject_id", "usubjid", "mrn", "patient", "id")
_TIME = re.compile(r"follow.?up|survival|^os_days|^time")
_EVENT = re.compile(r"^(event|died|dead|death|deceased|os_event|os_status)$")


def init(files: dict[str, str], output: Path, id_name: str | None, encoding: str) -> None:
    if output.exists():
        raise InputError(f"{output} exists already. Remove it, or name another file with --output.")
    with TemporaryDirectory() as scratch, duckdb.connect(config={"temp_directory": scratch}) as db:
        reader = Reader(db, Path(scratch), encoding)
        id_names = (id_name, *_ID_NAMES) if id_name else _ID_NAMES
        loaded = {
            role: reader.load(role, locate(name, Path(), role), id_names) for role, name in files.items()
        }
        lines = [
            *_inputs(loaded, output),
            *_variables(db, loaded["predictions"], loaded["labels"]),
            *(_patients(db, loaded["patients"]) if "patients" in loaded else ()),
        ]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.with_name(SCHEMA_FILE).write_text(package.study_schema(), encoding="utf-8")
    output.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _yaml(value: object) -> str:
    """A value on one line, quoted where YAML would otherwise read it as something else."""
    style = None if str(value).isprintable() and "\\" not in str(value) else '"'
    line = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, allow_unicode=True, width=sys.maxsize
    )
    return line.strip()[1:-1]


def _inputs(loaded: dict[str, Loaded], output: Path) -> Iterator[str]:
    yield f"# yaml-language-server: $schema={SCHEMA_FILE}"
    yield "# The types and columns were guessed from the files. Check them, then use `clinical-eval run`."
    yield f"name: {_yaml(output.stem)}"
    yield "# description: What the model reads and what it answers."
    yield "# population: The patients in whom it will be used."
    yield "\n# Paths are relative to this file."
    for role, file in loaded.items():
        relative = Path(os.path.relpath(file.location.path, output.parent))
        yield f"{role}: {_yaml(str(Location(relative, file.location.sheet)))}"
    renamed = {
        role: file.id_column for role, file in loaded.items() if file.id_column.lower() != "patient_id"
    }
    if renamed:
        yield "columns:"
        yield from (f"  {role}: {{patient_id: {_yaml(name)}}}" for role, name in renamed.items())


def _variables(db: duckdb.DuckDBPyConnection, predictions: Loaded, labels: Loaded) -> Iterator[str]:
    labelled = survey.value_queries(db, labels, "value")
    scores = survey.value_queries(db, predictions, "score")
    predicted = scores | survey.value_queries(db, predictions, "value")
    kinds = {key: survey.classify(db, values) for key, (_, values) in labelled.items() if key in predicted}
    usable = [key for key, kind in kinds.items() if kind.type not in ("text", "empty")]
    if not usable:
        raise InputError(
            f"{predictions.location} and {labels.location} share no variable that can be evaluated. "
            "Each needs the columns variable and value, or one column per variable under the same names."
        )
    yield "\n# Types: binary, categorical, ordinal, date, continuous."
    yield "variables:"
    for key, (name, _) in labelled.items():
        if key in usable:
            yield f"  {_yaml(name)}:"
            is_rank = key in scores and survey.has_rank_scores(db, scores[key][1])
            yield from (f"    {line}" for line in _settings(kinds[key], is_rank))
        else:
            reason = "has free text or no labels" if key in kinds else "has no predictions"
            yield f"  # {_yaml(name)} {reason}."
    if any(kind.needs_date_format for kind in kinds.values()):
        yield '\n# The dates are not like 2021-03-04. Say how to read them:\n# date_format: "%d/%m/%Y"'
    if len(models := survey.model_names(db, predictions)) > 1:
        yield f"\n# Compare the other models with one of {_yaml(models)}:"
        yield f"# baseline_model: {_yaml(models[0])}"
    yield "\n# A criterion passes when its whole confidence interval meets the bound.\n# acceptance:"
    metric = {"date": "date_accuracy", "continuous": "completeness"}.get(kinds[usable[0]].type, "accuracy")
    yield f"#   - {{variable: {_yaml(labelled[usable[0]][0])}, metric: {metric}, at_least: 0.9}}"


def _settings(kind: survey.Kind, has_rank_scores: bool) -> Iterator[str]:
    yield f"type: {kind.type}"
    if kind.type == "ordinal":
        yield f"levels: {_yaml(kind.levels)}  # lowest first; add any that the labels lack"
    elif kind.type == "date":
        yield "windows: [0, 15, 30]  # days either side that count as agreement"
    elif kind.type == "continuous":
        yield "# tolerances: [5]  # errors that count as agreement"
    elif kind.type == "binary" and has_rank_scores:
        yield "score: rank  # some scores are outside 0 to 1; divide percentages by 100 to get calibration"
        yield "# threshold: 1  # the lowest score that means yes; needed where there is no value"
    yield "# missing_prediction: miss  # no answer is an error (miss), a no (negative), or left out (exclude)"


def _patients(db: duckdb.DuckDBPyConnection, patients: Loaded) -> Iterator[str]:
    kinds = {
        name: survey.classify(db, f"select {identifier(name)} from {patients.table}")
        for name in patients.columns.values()
        if name != patients.id_column
    }
    time = next((name for name in kinds if _TIME.search(name.lower())), "followup_days")
    event = next((name for name in kinds if _EVENT.search(name.lower())), "died")
    traits = {name: kind for name, kind in kinds.items() if name not in (time, event)}
    groups = [
        n
        for n, k in traits.items()
        if k.type not in ("date", "continuous") and 1 < k.distinct <= survey.FEW_VALUES
    ]
    numbers = [name for name, kind in traits.items() if kind.type == "continuous"]
    yield "\n# Performance is also reported within each group of these columns."
    yield "strata:" if groups else "# strata:"
    yield from (f"  - {_yaml(name)}" for name in groups)
    yield from (f"  # - {{column: {_yaml(name)}, cuts: [65, 75]}}" for name in numbers[:1])
    yield from (f"  # - {{column: {_yaml(n)}, period: year}}" for n, k in traits.items() if k.type == "date")
    if groups + numbers:
        yield "\n# The patients whom the model gets right and wrong are compared on these columns."
        yield f"baseline: {_yaml(groups + numbers)}"
    yield "\n# Survival of the error groups, and of the cohorts that each source selects. Time is in days."
    yield f"# survival: {{time: {_yaml(time)}, event: {_yaml(event)}}}"
