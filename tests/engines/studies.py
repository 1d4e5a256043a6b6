"""Simulated studies for the engine suites."""

import numpy as np
import pandas as pd
from projects import Project

from dbt_clinical_eval import frames

# Quotes, a backslash, braces, a percent sign, Spark's ${}, a line end, a tab, an accent and an emoji.
HOSTILE = [
    'O\'Neil "x"',
    "back\\slash\\n",
    "{a} 100% ${b} %s",
    "two\nlines\t;--",
    "Émile 🫁",
    "_under",
    "Zed",
    "apple",
]
FLAG = "it's a \\flag% 🫁"

# Selects a new run of the metrics and their history, without reading the inputs again.
NEW_RUN = ["clinical_eval__run", "clinical_eval__metrics", "int_clinical_eval__history_rows+"]

LARGE_LABELS = """
{{ config(materialized='table') }}
with digits as (select * from {{ source('inputs', 'digits') }}),
numbers as (
    select a.digit + 100 * b.digit + 10000 * c.digit as patient_id
    from digits as a cross join digits as b cross join digits as c
)
select patient_id, 'flag' as variable, mod(patient_id, 2) as value from numbers where patient_id < PATIENTS
"""
LARGE_PREDICTIONS = """
{{ config(materialized='table') }}
{% set draw = clinical_eval.uniform(clinical_eval.as_text('patient_id')) %}
select patient_id, variable, case when value = 1 then sqrt({{ draw }}) else {{ draw }} end as score
from {{ ref('labels') }}
"""


def typed(frame, **kinds):
    return frames.typed(frame, {name: kinds.get(name, "text") for name in frame})


def small(found=16):
    """40 charts, half of them positive; the model finds `found` of the 20 and raises two false alarms."""
    ids = np.arange(40)
    labels = pd.DataFrame({"patient_id": ids, "variable": "flag", "value": np.where(ids < 20, "yes", "no")})
    scores = np.where((ids < found) | (ids >= 38), 0.6, 0.1) + ids % 7 / 20
    predictions = labels.drop(columns="value").assign(model="llm", score=scores)
    study = {"name": "small", "variables": {"flag": {"type": "binary"}}}
    return study, {"predictions": typed(predictions, score="float"), "labels": typed(labels)}


def large(engine, folder, patients):
    """Inputs drawn in the warehouse. Every score is distinct, and the true AUROC is 2/3."""
    variables = {"flag": {"type": "binary"}}
    study = {"predictions": "predictions", "labels": "labels", "variables": variables}
    project = Project(engine, folder, study, digits=typed(pd.DataFrame({"digit": range(100)}), digit="int"))
    project.relations = {}
    project.configure()
    project.write("models/labels.sql", LARGE_LABELS.replace("PATIENTS", str(patients)))
    project.write("models/predictions.sql", LARGE_PREDICTIONS)
    return project


def awkward():
    """Weights, delayed entry, every type of variable, hostile text, keyword columns and mixed types."""
    rng = np.random.default_rng(7)
    size = 900
    ids = np.arange(1, size + 1)
    truth = rng.random(size) < 0.35
    start = pd.Timestamp("2019-11-20") + pd.to_timedelta(rng.integers(0, 200, size), "D")
    followed = rng.exponential(np.where(truth, 300, 900)).astype(int)
    oversampled = rng.random(size) < np.where(truth, 0.7, 0.2)
    abstracted = rng.random(size) < np.where(oversampled, 0.8, 0.35)

    def after(days, pattern="%Y-%m-%d"):
        return np.array((start + pd.to_timedelta(days, "D")).strftime(pattern), dtype=object)

    def sometimes(chance, instead, values):
        return np.where(rng.random(size) < chance, instead, np.asarray(values, dtype=object))

    patients = pd.DataFrame(
        {
            "id": ids,
            "site": sometimes(0.05, None, rng.choice(HOSTILE, size)),
            "age": sometimes(0.05, None, rng.normal(66, 9, size).round(1)),
            "smoker": sometimes(0.05, None, rng.random(size) < 0.6),
            "pool": np.where(oversampled, "likely", "unlikely"),
            "began": after(np.zeros(size, int)),
            "entered": after(rng.integers(-30, 60, size), "%d/%m/%Y"),
            "followed": sometimes(0.02, None, followed),
            "died": rng.random(size) < 0.7,
        }
    )
    patient_columns = """
        id as "Patient ID", site as "group", cast(age as decimal(4, 1)) as "age at start", pool,
        smoker as "select", cast(began as date) as "start", entered, followed as "order", died
    """

    stage, kind = rng.integers(1, 5, size), rng.choice(HOSTILE[:5], size)
    onset, diameter = rng.integers(0, 90, size), 1e6 + rng.normal(30, 8, size).round(1)
    reference = {
        FLAG: sometimes(0.03, "unknown", np.where(truth, " Yes\u00a0", "0")),
        "onset": np.where(truth, after(onset), None),
        "stage": stage,
        "kind": kind,
        "size": diameter,
        "marker": np.where(truth, "TRUE", "f"),
    }
    labels = pd.concat(
        pd.DataFrame(
            {"patient_id": ids, "variable": name, "value": values}
            | {"weight": np.where(oversampled, 1.25, 2.9) if name == "marker" else np.nan}
        )[abstracted]
        for name, values in reference.items()
    )

    predictions = []
    for model, noise in {"rule's": 1.3, "Ünet": 0.8}.items():
        evidence = np.where(truth, 1, -1) + rng.normal(0, noise, size)
        read_onset = onset + rng.integers(-20, 20, size)
        read_date = sometimes(0.1, after(read_onset, "%Y-%m"), after(read_onset, "%d/%m/%Y"))
        answers = {
            FLAG: (None, sometimes(0.03, None, (1 / (1 + np.exp(-3 * evidence))).round(2))),
            "onset": (np.where(evidence > 0, read_date, None), None),
            "stage": (
                sometimes(0.03, "n/a", np.clip(stage + rng.normal(0, noise / 2, size).round(), 1, 4)),
                None,
            ),
            "kind": (sometimes(noise / 4, rng.choice(HOSTILE[:6], size), kind), None),
            "size": ((diameter + rng.normal(0, 3 * noise, size)).round(2), None),
            "marker": (None, 40 * evidence),
        }
        for name, (value, score) in answers.items():
            row = {"patient_id": ids, "variable": name, "model": model, "value": value, "score": score}
            predictions.append(pd.DataFrame(row | {"predicted_at": "2024-03-01 10:00:00"}, dtype=object))
    superseded = predictions[0].head(50).assign(score=0.5, predicted_at="2024-03-01 09:30:00")
    predictions = pd.concat([*predictions, superseded, predictions[2].head(20)])
    prediction_columns = (
        "patient_id, variable, model, value, score, cast(predicted_at as timestamp) as predicted_at"
    )

    study = {
        "name": "awkward 'study'",
        "columns": {"patients": {"patient_id": "Patient ID"}},
        "variables": {
            FLAG: {"type": "binary", "threshold": 0.4, "index_date": "onset"},
            "onset": {"type": "date", "windows": [0, 15]},
            "stage": {"type": "ordinal", "levels": [1, 2, 3, 4]},
            "kind": {"type": "categorical"},
            "size": {"type": "continuous", "tolerances": [2.5]},
            "marker": {"type": "binary", "score": "rank", "threshold": 0},
            "cohort": {"type": "binary", "all_of": {"stage": [3, 4], "kind": HOSTILE[:4]}},
        },
        "strata": [
            {"column": "group", "reference": HOSTILE[0]},
            ["select", {"column": "age at start", "cuts": [65.5]}],
            {"column": "start", "period": "quarter"},
        ],
        "baseline": ["age at start", "group", "select"],
        "survival": {"time": "order", "event": "died", "start_date": "start", "entry_date": "entered"},
        "sampling_stratum": "pool",
        "per_patient": "latest",
        "date_format": "%d/%m/%Y",
        "baseline_model": "rule's",
        "confidence_level": 0.9,
        "chart_sample": {"size": 40, "variable": FLAG, "model": "Ünet", "stratified": True},
        "acceptance": [{"variable": FLAG, "metric": "sensitivity", "strata": "group", "at_least": 0.05}],
    }
    patients = typed(patients, id="int", age="float", smoker="bool", followed="int", died="bool")
    return study, {
        "predictions": (typed(predictions, score="float"), prediction_columns),
        "labels": typed(labels, patient_id="int", weight="float"),
        "patients": (patients, patient_columns),
        "development_patients": typed(pd.DataFrame({"patient_id": ids[-25:]}), patient_id="int"),
    }
