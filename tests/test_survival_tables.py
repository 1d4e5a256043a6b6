"""Survival through dbt, against lifelines on the simulated patient rows."""

import numpy as np
import pandas as pd
import pytest
from host import Host, one
from lifelines import CoxPHFitter, KaplanMeierFitter

N = 500
SELECTED = {"ml": "ml_positive", "reference": "reference_positive", "population": "population_ml_positive"}


def as_dates(days):
    return (pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D")).dt.strftime("%Y-%m-%d")


@pytest.fixture(scope="module")
def people():
    """Days count from one origin. The first patients carry each cause of being left out."""
    rng = np.random.default_rng(3)
    start = rng.integers(0, 200, N) * 1.0
    rows = pd.DataFrame({"patient_id": range(N), "start": start, "died": rng.random(N) < 0.7})
    rows["end"] = start + np.ceil(rng.exponential(400, N))
    rows["entry"] = start + rng.integers(-100, 100, N)
    rows["reference"] = rng.random(N) < 0.5
    rows["ml"] = rows["reference"] ^ (rng.random(N) < 0.15)
    rows["reference_index"] = start + rng.integers(0, 60, N)
    rows["ml_index"] = rows["reference_index"] + rng.choice([0, 0, -20, 45], N)
    rows["labelled"] = rows.index < 350
    rows["true_stage"] = rng.choice(["a", "b", "c"], N)
    rows["ml_stage"] = np.where(rng.random(N) < 0.2, rng.choice(["a", "b", "c", ""], N), rows["true_stage"])
    rows.loc[:7, ["reference", "ml", "died", "start", "end", "entry"]] = [True, True, True, 0, 300, -5]
    rows.loc[:7, ["reference_index", "ml_index"]] = 10
    rows.loc[0, "end"] = np.nan
    rows.loc[1, "end"] = -3
    rows.loc[2, "entry"] = 300
    rows.loc[3, "entry"] = np.nan
    rows.loc[4, "ml_index"] = np.nan
    rows.loc[5, "reference_index"] = 301
    rows.loc[6, ["ml_index", "reference_index"]] = 300
    rows.loc[7, "start"] = np.nan
    return rows


@pytest.fixture(scope="module")
def host(people, tmp_path_factory):
    def answers(rows, source, stage):
        wide = rows.assign(
            spread=rows[source].map({True: "yes", False: "no"}),
            spread_on=as_dates(rows[f"{source}_index"].where(rows[source])),
            stage=rows[stage],
        )
        return wide.melt("patient_id", ["spread", "spread_on", "stage"])

    patients = people[["patient_id"]].assign(
        diagnosed=as_dates(people["start"]),
        death=as_dates(people["end"].where(people["died"])),
        seen=as_dates(people["end"]),
        first_visit=as_dates(people["entry"]),
    )
    study = {
        "variables": {
            "spread": {"type": "binary", "index_date": "spread_on"},
            "spread_on": {"type": "date"},
            "stage": {"type": "categorical"},
        },
        "survival": {
            "start_date": "diagnosed",
            "death_date": "death",
            "last_activity_date": "seen",
            "entry_date": "first_visit",
            "horizons": [180],
        },
    }
    host = Host(
        tmp_path_factory.mktemp("survival"),
        study,
        predictions=answers(people, "ml", "ml_stage"),
        labels=answers(people[people["labelled"]], "reference", "true_stage"),
        patients=patients,
    )
    tables = ["survival_curves", "survival_summary", "survival_comparisons", "survival_audit", "replication"]
    host.build("--select", *(f"+clinical_eval__{table}" for table in tables))
    return host


def followed(rows, origin):
    """Patient rows for lifelines, a day late so that entry precedes a death on day 0."""
    rows = rows.assign(time=rows["end"] - rows[origin], late=(rows["entry"] - rows[origin]).clip(lower=-1))
    rows = rows.query("time >= 0 and late < time")
    return rows.assign(time=rows["time"] + 1, late=rows["late"] + 1)


def expected_survival(rows):
    fit = KaplanMeierFitter().fit(rows["time"], rows["died"], entry=rows["late"])
    return [fit.predict(181), *fit.confidence_interval_.loc[:181].iloc[-1]]


@pytest.mark.parametrize(
    ("side", "members", "origin"),
    [
        ("ml", "labelled and ml", "ml_index"),
        ("reference", "labelled and reference", "reference_index"),
        ("population", "ml", "ml_index"),
    ],
)
def test_replication_runs_on_each_sources_own_clock(host, people, side, members, origin):
    rows = followed(people.query(members), origin)
    found = one(host.table("replication"), variable="spread", metric="survival")
    assert (found["clock"], found[f"{side}_n"]) == ("own", len(rows))
    columns = [f"{side}_{name}" for name in ("estimate", "ci_lower", "ci_upper")]
    assert list(found[columns]) == pytest.approx(expected_survival(rows), rel=1e-9)
    curve = host.table("survival_curves").query(f"clock == 'own' and cohort == '{SELECTED[side]}'")
    assert curve["events"].sum() == rows["died"].sum()


@pytest.mark.parametrize("source", ["ml", "reference"])
def test_the_covariates_hazard_ratio_stays_on_the_shared_clock(host, people, source):
    rows = followed(people.query("labelled"), "start")[["time", "died", "late", source]].astype(float)
    fit = CoxPHFitter().fit(rows, "time", "died", entry_col="late", fit_options={"precision": 1e-12})
    found = one(host.table("replication"), variable="spread", metric="hazard_ratio")
    assert found["clock"] == "shared"
    assert found[f"{source}_estimate"] == pytest.approx(fit.hazard_ratios_[source], rel=1e-4)


@pytest.mark.parametrize(
    ("cohort", "members"),
    [
        ("TP", "labelled and true_stage == 'b' and ml_stage == 'b'"),
        ("TN", "labelled and true_stage != 'b' and ml_stage in ['a', 'c']"),
        ("ml_negative", "labelled and ml_stage in ['a', 'c']"),
        ("reference_positive", "labelled and true_stage == 'b'"),
        ("population_ml_positive", "ml_stage == 'b'"),
    ],
)
def test_each_level_has_its_cohorts_with_delayed_entry(host, people, cohort, members):
    rows = followed(people.query(members), "start")
    table = host.table("survival_summary").query("class_label == 'b' and cohort == @cohort")
    found = one(table, metric="survival")[["estimate", "ci_lower", "ci_upper"]]
    assert list(found) == pytest.approx(expected_survival(rows), rel=1e-9)
    assert one(table, metric="at_risk")["estimate"] == len(rows.query("late < 181 <= time"))


def test_the_audit_accounts_for_every_patient(host, people):
    audit = host.table("survival_audit")
    keys = ["variable", "class_label", "clock", "cohort"]
    analysed = audit.query("outcome == 'analysed'").set_index(keys)["n"]
    counted = host.table("survival_summary").query("metric == 'patients' and estimate > 0")
    assert analysed.to_dict() == counted.set_index(keys)["estimate"].to_dict()

    rows = people.query("ml")
    outcomes = audit.query("variable == 'spread' and cohort == 'population_ml_positive'")
    found = outcomes.set_index(["clock", "outcome"])["n"]
    assert found["shared"].sum() == found["own"].sum() == len(rows)
    assert found["shared"].drop("analysed").to_dict() == {
        "missing_follow_up": 2,
        "negative_follow_up": 1,
        "missing_entry": 1,
        "entry_not_before_exit": len(rows.query("entry >= end >= start")),
    }
    assert found["own"].drop("analysed").to_dict() == {
        "missing_follow_up": 1,
        "no_index_date": 1,
        "index_after_follow_up": len(rows.query("ml_index > end")),
        "missing_entry": 1,
        "entry_not_before_exit": len(rows.query("entry >= end >= ml_index")),
    }
