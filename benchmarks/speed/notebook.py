"""The usual way: patient rows in pandas, and a loop over variables, models and strata. Point estimates only.

It runs as a script, given a DuckDB file and a JSON file to write, so its time includes imports too.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import statsmodels.api as sm
from dcurves import dca
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.statistics import logrank_test
from scipy.special import logit
from sklearn.calibration import calibration_curve
from sklearn.metrics import average_precision_score, brier_score_loss, confusion_matrix, roc_auc_score

from benchmarks.speed.cohort import STRATIFIERS

Finding = tuple[str, dict[str, object], str, float]  # table, the row's keys, column, value


def in_stratum(rows: pd.DataFrame) -> Iterator[Finding]:
    y, score = rows["y"].to_numpy(), rows["score"].to_numpy()
    counts = confusion_matrix(y, score >= 0.5, labels=[0, 1]).ravel()
    for cell, count in zip(["tn", "fp", "fn", "tp"], counts, strict=True):
        yield "confusion_counts", {"class_label": "positive"}, cell, count
    logits, binomial = logit(score), sm.families.Binomial()
    for metric, value in {
        "auroc": roc_auc_score(y, score),
        "average_precision": average_precision_score(y, score),
        "brier": brier_score_loss(y, score),
        "calibration_slope": sm.Logit(y, sm.add_constant(logits)).fit(disp=0).params[1],
        "calibration_intercept": sm.GLM(y, np.ones(len(y)), binomial, offset=logits).fit().params[0],
    }.items():
        yield "metrics", {"metric": metric}, "estimate", value
    for rate, mean in zip(*calibration_curve(y, score, n_bins=10), strict=True):
        yield "calibration_bins", {"binning": "equal_width", "bin": int(mean * 10) + 1}, "event_rate", rate


def decision_curve(rows: pd.DataFrame) -> Iterator[Finding]:
    curve = dca(rows[["y", "score"]], "y", ["score"], thresholds=[step / 100 for step in range(1, 100)])
    curve = curve[curve["model"] == "score"]
    for threshold, benefit in zip(curve["threshold"], curve["net_benefit"], strict=True):
        yield "net_benefit", {"stratifier": "overall", "threshold": threshold}, "estimate", benefit


def survival(rows: pd.DataFrame) -> Iterator[Finding]:
    actual, predicted = rows["y"] == 1, rows["score"] >= 0.5
    cohorts = {
        "TP": actual & predicted,
        "FP": ~actual & predicted,
        "FN": actual & ~predicted,
        "TN": ~actual & ~predicted,
        "ml_positive": predicted,
        "reference_positive": actual,
    }
    groups = {name: rows.loc[members, ["days", "died"]] for name, members in cohorts.items()}
    for name, group in groups.items():
        curve = KaplanMeierFitter().fit(group["days"], group["died"])
        keys = {"cohort": name, "metric": "survival", "parameter": 365}
        yield "survival_summary", dict(keys), "estimate", curve.predict(365)
    for cohort, comparator in [("TP", "FN"), ("TP", "FP"), ("TN", "FP")]:
        first, second = groups[cohort], groups[comparator]
        test = logrank_test(first["days"], second["days"], first["died"], second["died"])
        cox = CoxPHFitter().fit(pd.concat([first.assign(x=1), second.assign(x=0)]), "days", "died")
        for metric, value in {
            "logrank": test.test_statistic,
            "hazard_ratio": cox.hazard_ratios_["x"],
        }.items():
            contrast: dict[str, object] = {"cohort": cohort, "comparator": comparator, "metric": metric}
            yield "survival_comparisons", contrast, "estimate", value


def evaluate(database: str) -> Iterator[Finding]:
    with duckdb.connect(database, read_only=True) as connection:
        predictions, labels, patients = (
            connection.sql(f"from inputs.{name}").df() for name in ["predictions", "labels", "patients"]
        )
    labels["y"] = (labels.pop("value") == "yes").astype(int)
    patients[STRATIFIERS] = patients[STRATIFIERS].astype("category")
    test_sets = {name: rows.merge(patients, on="patient_id") for name, rows in labels.groupby("variable")}
    for (variable, model), answers in predictions.groupby(["variable", "model"]):
        rows = test_sets[variable].merge(answers[["patient_id", "score"]], on="patient_id")
        strata = [("overall", "overall", rows)]
        for name in STRATIFIERS:
            strata += [
                (name, str(key), part)
                for key, part in rows[["y", "score"]].groupby(rows[name], observed=True)
            ]
        pair = {"variable": variable, "model": model}
        for stratifier, stratum, part in strata:
            for table, keys, column, value in in_stratum(part):
                yield (
                    table,
                    {**pair, "stratifier": stratifier, "stratum": stratum, **keys},
                    column,
                    float(value),
                )
        for table, keys, column, value in (*decision_curve(rows), *survival(rows)):
            yield table, {**pair, **keys}, column, float(value)


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(list(evaluate(sys.argv[1]))))
