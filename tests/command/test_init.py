import json

import jsonschema
import pytest
import yaml

from dbt_clinical_eval.cli import main

ODD = "a: #1 'é'"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = [f"MRN;met;stage;site;seen;size;{ODD};lonely"]
    predictions = [f"patient_id,model,met_score,stage,site,seen,size,{ODD}"]
    patients = ["patient_id,sex,age,followup_days,died"]
    for i in range(20):
        met, stage, site = ["Yes", "no"][i % 2], ["IV", "I", "II"][i % 3], ["lung", "bone"][i % 2]
        labels.append(f"{i};{met};{stage};{site};2021-03-{i + 1:02};{i},5;{i % 3 + 1};x")
        predictions.append(f"{i},m{i % 2},{i},{stage},{site},2021-03-01,{i},1")
        patients.append(f"{i},{'fm'[i % 2]},{50 + i},{i * 30},{i % 2}")
    for name, lines in {"labels": labels, "predictions": predictions, "patients": patients}.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines), encoding="utf-8")
    return tmp_path


def test_init_finds_the_variables_and_their_types(files, capsys):
    assert main(["init", "--output", "studies/first.yml"]) == 0
    study = yaml.safe_load((files / "studies/first.yml").read_text(encoding="utf-8"))
    assert study["variables"] == {
        "met": {"type": "binary", "score": "rank"},
        "stage": {"type": "ordinal", "levels": ["I", "II", "IV"]},
        "site": {"type": "categorical"},
        "seen": {"type": "date", "windows": [0, 15, 30]},
        "size": {"type": "continuous"},
        ODD: {"type": "ordinal", "levels": ["1", "2", "3"]},
    }
    assert study["labels"] == "../labels.csv"
    assert study["columns"] == {"labels": {"patient_id": "MRN"}}
    assert (study["strata"], study["baseline"]) == (["sex"], ["sex", "age"])

    capsys.readouterr()
    assert main(["schema"]) == 0
    schema = json.loads(capsys.readouterr().out)
    assert json.loads((files / "studies/clinical_eval_study.schema.json").read_text()) == schema
    jsonschema.validate(study, schema)


def test_init_leaves_an_existing_study_alone(files, capsys):
    (files / "study.yml").write_text("mine")
    assert main(["init"]) == 2
    assert "exists already" in capsys.readouterr().err
    assert (files / "study.yml").read_text() == "mine"
