"""Inputs as warehouses and people hold them."""

import pandas as pd
import pytest
from cases import NO_ROW, Cases, cells
from host import Host, one
from pytest import approx

ODD = """it's "50%" {{ x }} é 🙂 \\"""
SELECT = [
    "--select",
    "+clinical_eval__confusion_counts",
    "+clinical_eval__confusion_matrix",
    "+clinical_eval__input_audit",
]
SELECT += ["+clinical_eval__input_notes", "--warn-error"]


def counts(host, variable, class_label="positive", stratifier="overall", stratum="overall", **keys):
    where = {"variable": variable, "class_label": class_label, "stratifier": stratifier, "stratum": stratum}
    row = one(host.table("confusion_counts"), **where, **keys)
    return tuple(row[["tp", "fp", "fn", "tn", "unanswered_positive", "unanswered_negative"]])


class TestText:
    @pytest.fixture(scope="class")
    @classmethod
    def host(cls, tmp_path_factory):
        cases = Cases()
        spellings = ["Yes", " yes ", "TRUE", "1.0", "\u00a0y\t", "positive", "No", "0.0", "f"]
        cases.add("Spelled", "binary", spellings, spellings[::-1])
        cases.add(
            "named",
            {"type": "binary", "positive": ["M1", "M1a"], "negative": "M0"},
            ["m1", "M1A", "M0"],
            ["M1", "m0", "M0"],
        )
        cases.add("yaml_booleans", {"type": "ordinal", "levels": [False, True]}, ["no", "yes"], ["No", "No"])
        cases.add(
            "yaml_numbers", {"type": "ordinal", "levels": [1, 2, 3]}, ["1", "2.0", "3"], ["1.0", "2.00", "IV"]
        )
        cases.add(
            ODD,
            {"type": "categorical", "levels": [ODD, "b"]},
            [ODD, "b", "Unknown"],
            [ODD, ODD, "unknown"],
            **{"group by": [ODD] * 3},
        )
        unknowns = cells((1, 1, 1), (1, 0, 0), (2, "unknown", 1), (1, " ", 0))
        cases.add("unknown_out", "binary", *unknowns)
        cases.add("unknown_kept", {"type": "binary", "unknown_label": "negative"}, *unknowns)
        gaps = cells((2, 1, 1), (1, 1, NO_ROW), (3, 0, NO_ROW), (1, 0, "maybe"))
        for rule in ["miss", "negative", "exclude"]:
            cases.add(rule, {"type": "binary", "missing_prediction": rule}, *gaps)
        scored = {"labels": [1, 1, 0, 0], "answers": [0, None, 1, 0], "scores": [0.3, 0.5, 0.29, None]}
        cases.add("cut", {"type": "binary", "threshold": {"M": 0.3}}, **scored)
        cases.add("uncut", "binary", **scored)
        cases.add(
            "month",
            {"type": "date", "date_format": "%d/%m/%Y"},
            ["03/04/2021", "2021-04"],
            ["2021-04-03", "15/4/2021"],
        )
        cases.add("stray_comma", "continuous", [1] * 150, ["1,200"] + [1] * 149)
        ages = {"age": ["64.9", "65", "75", None], "seen": ["2020-12-31", "2021-01-01 08:00", "2021-03", ""]}
        cases.add(
            "strata", "binary", [1, 1, 1, 0], [1, 0, 1, 0], sex=["Male", " male", "female", None], **ages
        )
        absent = cases.add("absent", "binary", [1, 0], [1, 0], sex=["female", "female"])[0]
        developed = cases.add("developed", "binary", [1, 1, 0], [1, 0, 0])[0]

        inputs = cases.inputs()
        predictions, labels, patients = inputs.values()
        other = pd.DataFrame([{"patient_id": "x", "variable": "other", "value": "1"}])
        predictions = pd.concat(
            [predictions, predictions.head(3).assign(variable=" SPELLED ", model="M "), other]
        )
        cls.inputs = {
            "predictions": predictions.rename(columns={"patient_id": "MRN", "value": "select"}),
            "labels": pd.concat([labels, labels.head(2)]).rename(columns=str.upper),
            "patients": pd.concat([patients[patients.patient_id != absent], patients.head(1)]),
            "development_patients": pd.DataFrame({"patient_id": [developed, developed]}),
        }
        study = {
            "variables": cases.variables,
            "columns": {"predictions": {"patient_id": "mrn", "value": "select"}},
            "strata": [
                "sex",
                "group by",
                {"column": "age", "cuts": [65, 75]},
                {"column": "seen", "period": "quarter"},
                ["sex", {"column": "seen", "period": "year"}],
            ],
        }
        return Host(tmp_path_factory.mktemp("text"), study, **cls.inputs).build(*SELECT)

    @pytest.mark.parametrize(
        ("variable", "class_label", "expected"),
        [
            ("Spelled", "positive", (3, 3, 3, 0, 0, 0)),
            ("named", "positive", (1, 0, 1, 1, 0, 0)),
            ("yaml_booleans", "no", (1, 1, 0, 0, 0, 0)),
            ("yaml_numbers", "2", (1, 0, 0, 1, 0, 1)),
            (ODD, ODD, (1, 1, 0, 1, 0, 0)),
            (ODD, "Unknown", (1, 0, 0, 2, 0, 0)),
            ("unknown_out", "positive", (1, 0, 0, 1, 0, 0)),
            ("unknown_kept", "positive", (1, 2, 0, 2, 0, 0)),
            ("miss", "positive", (2, 0, 0, 0, 1, 4)),
            ("negative", "positive", (2, 0, 1, 4, 0, 0)),
            ("exclude", "positive", (2, 0, 0, 0, 0, 0)),
            ("cut", "positive", (2, 0, 0, 2, 0, 0)),
            ("uncut", "positive", (1, 1, 1, 1, 0, 0)),
            ("developed", "positive", (0, 0, 1, 1, 0, 0)),
        ],
    )
    def test_values_are_read_as_meant(self, host, variable, class_label, expected):
        assert counts(host, variable, class_label) == expected

    def test_strata(self, host):
        rows = host.table("confusion_counts").query("variable == 'strata' and class_label == 'positive'")
        sizes = {
            name: dict(zip(part.stratum, part.n, strict=True)) for name, part in rows.groupby("stratifier")
        }
        assert sizes["sex"] == {"Male": 2, "female": 1, "(missing)": 1}
        assert sizes["age"] == {"<65": 1, "65 to <75": 1, ">=75": 1, "(missing)": 1}
        assert sizes["seen"] == {"2020-Q4": 1, "2021-Q1": 2, "(missing)": 1}
        assert {name.lower() for name in sizes["sex x seen"]} == {
            "male x 2020",
            "male x 2021",
            "female x 2021",
            "(missing)",
        }
        assert counts(host, ODD, ODD, "group by", ODD)[0] == 1
        assert counts(host, "absent", "positive", "sex", "(missing)") == (1, 0, 0, 0, 0, 0)

    def test_the_audit_accounts_for_every_row(self, host):
        audit = host.table("input_audit")
        assert audit.groupby("input").row_count.sum().to_dict() == {
            name: len(rows) for name, rows in self.inputs.items()
        }
        assert one(audit, input="predictions", variable="Spelled", outcome="duplicate").row_count == 3
        assert one(audit, input="predictions", variable="yaml_numbers", outcome="invalid").row_count == 1
        assert one(audit, input="labels", variable="developed", outcome="development_patient").row_count == 1
        assert one(audit, variable="stray_comma", outcome="invalid").row_count == 1
        assert one(host.table("rejected_rows"), variable="yaml_numbers").value == "IV"

    def test_notes(self, host):
        notes = host.table("input_notes")
        for variable in ["unknown_out", "unknown_kept"]:
            assert one(notes, variable=variable, note="unknown_label", predicted_value="positive").n == 2
        assert one(notes, variable="month", note="month_only_label").proportion == 0.5
        assert one(notes, variable="absent", note="not_in_patients").n == 1


def test_typed_columns_wide_tables_and_mixed_ids(tmp_path):
    host = Host(
        tmp_path,
        {
            "layout": {"labels": "wide"},
            "predictions": "long_predictions",
            "variables": {"a": {"type": "binary"}, "b": {"type": "binary", "threshold": 0.7}},
        },
        wide="""from (values (7, true, 0.7::float), (8, false, 0.1::float), (9, true, 0.9::float))
            t(id, A, risk)""",
        labels="""from (values ('7', 1, 1.0), (' 8', 0, 0.0), ('9', 0, null), ('007', null, null))
            t(patient_id, a, b)""",
    )
    project = (host.folder / "dbt_project.yml").read_text()
    host.write("dbt_project.yml", project.replace("    wide: inputs.wide\n", ""))
    call = (
        "clinical_eval.wide_to_long(source('inputs', 'wide'), ['a'], patient_id='id', scores={'b': 'risk'})"
    )
    host.write("models/long_predictions.sql", "{{ " + call + " }}")
    host.build(*SELECT)
    assert counts(host, "a") == (1, 1, 0, 1, 0, 0)
    assert counts(host, "b") == (1, 0, 0, 1, 0, 0)


class TestDesigns:
    @pytest.fixture(scope="class")
    @classmethod
    def host(cls, tmp_path_factory):
        patients = pd.DataFrame({"patient_id": ["007", "7", *"cdefgh"], "drawn": list("aabbbbbb")})
        stage = [
            ("007", "IV", "IV"),
            ("7", "I", "III"),
            ("c", "IV", None),
            ("d", "III", "IV"),
            ("e", "I", "I"),
        ]
        smoker = [("007", "yes", "yes"), ("7", "yes", "yes"), ("c", "yes", "yes"), ("d", "no", None)]
        rows = [(name, *row) for name, part in {"stage": stage, "smoker": smoker}.items() for row in part]
        both = pd.DataFrame(rows, columns=["variable", "patient_id", "label", "value"])
        repeats = [
            ("007", "no", "2021-01-01 23:00:00-05"),
            ("007", "yes", "2021-01-02 01:00:00Z"),
            ("007", "no", "2021-01-03"),
        ]
        repeats += [("c", "yes", "2020-01-01"), ("c", "no", "2022-01-01")]
        rules = ["latest", "first", "any_positive"]
        grown = pd.DataFrame(
            [(rule, *row) for rule in rules for row in repeats],
            columns=["variable", "patient_id", "value", "predicted_at"],
        )
        truths = grown[["variable", "patient_id"]].drop_duplicates().assign(label="yes")
        definition = {"stage": ["III", "iv"], "smoker": True}
        variables = {
            "stage": {"type": "ordinal", "levels": ["I", "II", "III", "IV"]},
            "smoker": {"type": "binary", "missing_prediction": "miss"},
            "both": {"type": "binary", "all_of": definition},
            "either": {"type": "binary", "any_of": definition},
            **{rule: {"type": "binary", "per_patient": rule} for rule in rules},
        }
        return Host(
            tmp_path_factory.mktemp("designs"),
            {"variables": variables, "sampling_stratum": "drawn"},
            predictions=pd.concat([both.drop(columns="label"), grown]),
            labels=pd.concat([both.drop(columns="value"), truths])
            .rename(columns={"label": "value"})
            .assign(weight=1),
            patients=patients,
        ).build(*SELECT)

    def test_derived_variables_need_every_label_but_only_a_deciding_answer(self, host):
        assert counts(host, "both") == (1, 1, 0, 0, 1, 1)
        assert counts(host, "either") == (4, 0, 0, 0, 0, 0)

    def test_a_sampling_stratum_gives_weights(self, host):
        row = one(host.table("confusion_counts"), variable="stage", class_label="IV")
        assert (row.weighted_tp, row.weighted_fp, row.weighted_unanswered_positive) == approx((1, 2, 2))

    @pytest.mark.parametrize(("rule", "found"), [("latest", 0), ("first", 2), ("any_positive", 2)])
    def test_repeats_become_one_answer(self, host, rule, found):
        assert counts(host, rule) == (found, 0, 2 - found, 0, 0, 0)
        audit = host.table("input_audit").query("input == 'predictions' and variable == @rule")
        assert audit.row_count.sum() == 5
