"""`clinical-eval run`, from files to report."""

import duckdb
import pandas as pd
import pytest
import yaml
from host import one
from reports import clinical_eval, without_libraries

from dbt_clinical_eval.cli import scratch

ODD = "=1+1 </script><i>{{ é }}"
STUDY = {
    "predictions": "data/model.csv",
    "labels": "data/review.xlsx",
    "patients": "data/patients.parquet",
    "columns": {"labels": {"patient_id": "MRN"}},
    "variables": {"met": {"type": "binary"}},
    "strata": ["site"],
    "acceptance": [{"variable": "met", "metric": "sensitivity", "at_least": 0.95}],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """200 patients, 100 of them positive. The model finds 80, and adds 30. Ids differ by leading zeros."""
    folder = tmp_path_factory.mktemp("my study")
    (folder / "data").mkdir()
    ids = [f"{zeros}{770000 + i}" for zeros in ("", "00") for i in range(100)]
    scores = ["0,9"] * 80 + ["0,2"] * 20 + ["0,7"] * 30 + ["0,1"] * 70
    lines = ["\ufeffExport of March", "", "Patient_ID;Variable;Score"]
    lines += [f"{patient};MET;{score}" for patient, score in zip(ids, scores, strict=True)]
    (folder / "data/model.csv").write_bytes("\r\n".join(lines).encode())
    labels = pd.DataFrame({"MRN": ids, "Met": ["Yes"] * 100 + ["No"] * 100})
    labels.to_excel(folder / "data/review.xlsx", index=False)
    patients = pd.DataFrame({"patient_id": ids, "site": [ODD, "north"] * 100})
    duckdb.from_df(patients).write_parquet(str(folder / "data/patients.parquet"))
    return folder


def run(folder, *arguments, **changes):
    (folder / "study.yml").write_text(yaml.safe_dump(STUDY | changes))
    return clinical_eval(
        folder.parent, "run", folder / "study.yml", "-o", folder / "out", *arguments, DBT_TARGET="other"
    )


@pytest.fixture(scope="module", autouse=True)
def first_run(folder):
    return run(folder, "--csv")


def test_a_failed_gate_has_its_own_exit_code_and_leaves_every_output(folder, first_run):
    done = first_run
    assert done.returncode == 3, done.stderr
    assert "Sensitivity 0.800" in done.stdout
    assert "fail: met" in done.stdout
    counts = one(
        pd.read_csv(folder / "out/tables/confusion_counts.csv"), stratum="overall", class_label="positive"
    )
    assert (counts.tp, counts.fn, counts.fp, counts.tn) == (80, 20, 30, 70)
    assert f"'{ODD}" in set(pd.read_csv(folder / "out/tables/metrics.csv").stratum)
    page = without_libraries((folder / "out/report.html").read_text(encoding="utf-8"))
    assert "\\u003c/script\\u003e\\u003ci\\u003e{{ \\u00e9 }}" in page
    assert "<i>" not in page
    assert "770001" not in page + done.stdout + done.stderr


def test_bad_data_or_a_bad_study_leaves_the_last_results(folder):
    before = {name: (folder / "out" / name).read_bytes() for name in ("results.duckdb", "report.html")}
    (folder / "data/bad.csv").write_text("MRN,met\n770000,perhaps\n770001,no\n")
    done = run(folder, labels="data/bad.csv")
    assert done.returncode == 2
    assert "clinical-eval: clinical_eval found problems in the inputs" in done.stderr
    assert "770000" not in done.stderr
    with duckdb.connect(folder / "out/refused/results.duckdb") as db:
        rejected = db.sql("from main_clinical_eval_restricted.clinical_eval__restricted_rejected_rows").df()
    assert "770000" in set(rejected.patient_id)

    done = run(folder, variables={"met": {"type": "binray"}})
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(
        "clinical-eval: clinical_eval_study.variables.met.type is 'binray'"
    )
    assert before == {name: (folder / "out" / name).read_bytes() for name in before}


def test_an_input_is_never_overwritten(folder):
    done = run(folder, labels="out/tables/metrics.csv")
    assert done.returncode == 2
    assert "is an input" in done.stderr


def test_a_second_run_in_the_same_folder_is_refused(folder):
    before = (folder / "out/results.duckdb").read_bytes()
    with scratch.sole_use(folder / "out") as first:
        done = run(folder)
        assert first.is_dir()
    assert done.returncode == 1
    assert "another run" in done.stderr
    assert (folder / "out/results.duckdb").read_bytes() == before


def test_the_next_run_adds_to_the_history_and_clears_what_a_killed_run_left(folder):
    (folder / "out" / scratch.SCRATCH).mkdir()
    (folder / "out" / scratch.SCRATCH / "results.duckdb").write_text("half written")
    done = run(folder, acceptance=[])
    assert done.returncode == 0, done.stderr
    assert pd.read_csv(folder / "out/tables/history.csv").run_id.nunique() == 2
    assert "Sensitivity across runs" in (folder / "out/report.html").read_text(encoding="utf-8")
    assert sorted(path.name for path in (folder / "out").iterdir()) == [
        scratch.LOCK,
        "logs",
        "report.html",
        "results.duckdb",
        "tables",
    ]
