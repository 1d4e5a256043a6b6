"""Simulated studies of any size. Every draw is a hash, so a shape always gives the same rows."""

from dataclasses import dataclass
from typing import Any

STRATIFIERS = ["group_1", "group_2", "group_3", "group_4", "group_5"]


@dataclass(frozen=True)
class Shape:
    patients: int
    labelled: int | None = None  # None: every patient
    variables: int = 5
    models: int = 2
    strata: int = 5  # of each stratifier
    levels: int = 0  # above 0: categorical variables in place of binary ones
    dates: bool = False  # adds a date variable, which starts each source's own clock
    weighted: bool = False
    comparisons: bool = False  # adds a baseline model and baseline characteristics
    text_ids: bool = False


def _uniform(*keys: object) -> str:
    return f"((hash(concat_ws('/', {', '.join(map(str, keys))})) >> 12) + 0.5) / 4503599627370496"


def _logistic(*keys: object) -> str:
    return f"ln(1 / ({_uniform(*keys)}) - 1)"


def inputs(shape: Shape) -> dict[str, str]:
    """DuckDB selects for the three inputs."""
    patient_id = "'P' || lpad(i::varchar, 9, '0')" if shape.text_ids else "i"
    people = f"range({shape.patients}) as people(i)"
    abstracted = f"range({shape.labelled or shape.patients}) as people(i)"
    variables = f"range({shape.variables}) as variables(v)"
    models = f"range({shape.models}) as models(m)"

    truth = f"({_uniform(1, 'i', 'v')} < 0.1 + 0.05 * (v % 5))::int"
    score = f"1 / (1 + exp(1.4 - (3 - 0.5 * (m % 2)) * {truth} + 0.6 * {_logistic(2, 'i', 'v', 'm')}))"
    label, value = f"if({truth} = 1, 'yes', 'no')", "null::varchar"
    if shape.levels:
        label = f"'level ' || floor({shape.levels} * {_uniform(1, 'i', 'v')})::int"
        other = f"'level ' || floor({shape.levels} * {_uniform(3, 'i', 'v', 'm')})::int"
        value, score = f"if({_uniform(2, 'i', 'v', 'm')} < 0.9, {label}, {other})", "null::double"
    weight = f", 1 + 3 * {_uniform(4, 'i')} as weight" if shape.weighted else ""

    predictions = (
        f"select {patient_id} as patient_id, 'variable_' || v as variable, 'model_' || m as model,"
        f" {value} as value, {score} as score from {people}, {variables}, {models}"
    )
    labels = (
        f"select {patient_id} as patient_id, 'variable_' || v as variable, {label} as value {weight}"
        f" from {abstracted}, {variables}"
    )
    start = f"date '2015-01-01' + floor(2000 * {_uniform(5, 'i')})::int"
    if shape.dates:
        onset = f"{start} + floor(60 * {_uniform(6, 'i')})::int"
        error = f"if({_uniform(7, 'i', 'm')} < 0.7, 0, round(8 * {_logistic(8, 'i', 'm')}))::int"
        predictions += (
            f" union all select {patient_id}, 'onset', 'model_' || m, ({onset} + {error})::varchar, null"
        )
        predictions += f" from {people}, {models}"
        labels += f" union all select {patient_id}, 'onset', ({onset})::varchar {weight} from {abstracted}"

    death = f"-ln({_uniform(9, 'i')}) * if({_uniform(1, 'i', 0)} < 0.1, 450, 1100)"
    censoring = f"3000 * {_uniform(10, 'i')}"
    groups = ", ".join(
        f"'stratum ' || floor({shape.strata} * {_uniform(20 + number, 'i')})::int as {name}"
        for number, name in enumerate(STRATIFIERS)
    )
    patients = (
        f"select {patient_id} as patient_id, {groups}, floor(30 + 60 * {_uniform(11, 'i')})::int as age,"
        f" {start} as diagnosed, ceil(least({death}, {censoring}))::int as days,"
        f" ({death} <= {censoring})::int as died from {people}"
    )
    return {"predictions": predictions, "labels": labels, "patients": patients}


def study(shape: Shape) -> dict[str, Any]:
    kind = {"type": "categorical"} if shape.levels else {"type": "binary", "threshold": 0.5}
    variables = {f"variable_{number}": dict(kind) for number in range(shape.variables)}
    survival = {"time": "days", "event": "died"}
    settings: dict[str, Any] = {"variables": variables, "strata": STRATIFIERS, "survival": survival}
    if shape.dates:
        variables["variable_0"]["index_date"] = "onset"
        variables["onset"] = {"type": "date"}
        survival["start_date"] = "diagnosed"
    if shape.comparisons:
        settings |= {"baseline_model": "model_0", "baseline": ["age", "group_1"]}
    return settings
