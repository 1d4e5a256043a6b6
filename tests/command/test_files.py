"""Files as people save them load as the same rows, or stop with the cause."""

import csv
import io
from datetime import datetime

import duckdb
import openpyxl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from dbt_clinical_eval.cli import inputs
from dbt_clinical_eval.cli.errors import InputError
from dbt_clinical_eval.cli.export import export_tables
from dbt_clinical_eval.cli.files.reader import Reader
from dbt_clinical_eval.cli.study_file import StudyFile

VARIABLES = {"met": {"type": "binary"}, "size": {"type": "continuous"}, "site": {"type": "categorical"}}
PLAIN = "patient_id,variable,value,score\n007,met,yes,0.125\n7,size,1250.5,\n8,site,Métis,\n"
ROWS = [("007", "met", "yes", "0.125"), ("7", "size", "1250.5", None), ("8", "site", "Métis", None)]


@pytest.fixture(scope="module")
def db():
    with duckdb.connect() as connection:
        yield connection


@pytest.fixture
def load(db, tmp_path):
    def load_file(content, name="file.csv", role="predictions", decimal=None, encoding="utf-8", **keys):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        file = StudyFile(tmp_path / "study.yml", {role: name, "variables": VARIABLES, **keys})
        load_file.study = inputs.load_all(file, Reader(db, tmp_path, encoding), decimal, lambda _: None)
        return db.sql(f"from inputs.{role}").fetchall()

    return load_file


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        "\ufeff" + PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\n", 2),
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
        PLAIN.replace("1250.5", '"1,250.5"'),
        PLAIN.replace(",", "\t"),
        PLAIN.replace("\n", "\n\n,,,\n  \n"),
        "Chart review, March\n\n" + PLAIN,
        PLAIN.replace("patient_id,variable", " Patient ID ,VARIABLE"),
        PLAIN.replace(",\n", ",NA\n"),
        PLAIN.replace("\n", ",,\n"),
        "".join(f'"{number or ""}",{line}\n' for number, line in enumerate(PLAIN.splitlines())),
        PLAIN + "patient_id,variable,value,score\nTotal,,,0.125\n",
    ],
)
def test_every_way_of_saving_gives_the_same_rows(load, content):
    assert load(content) == ROWS


def test_a_quoted_na_is_text(load):
    assert load('patient_id,region\n1,"NA"\n2,NA\n', role="patients") == [("1", "NA"), ("2", None)]


def test_another_encoding_is_named_and_never_guessed(load):
    with pytest.raises(InputError, match="--encoding cp1252"):
        load(PLAIN.encode("cp1252"))
    assert load(PLAIN.encode("cp1252"), encoding="cp1252") == ROWS


@pytest.mark.parametrize(
    ("written", "comma", "point"), [("1,250", "1.250", "1250"), ("1.250", "1250", "1.250")]
)
def test_an_ambiguous_number_needs_the_decimal_mark(load, written, comma, point):
    content = f"patient_id;size\n1;{written}\n"
    with pytest.raises(InputError, match=f"column size, holds {written}"):
        load(content)
    assert load(content, decimal="comma") == [("1", comma)]
    assert load(content, decimal="point") == [("1", point)]


def test_other_numbers_in_the_file_settle_the_decimal_mark(load):
    assert load("patient_id;size;met_score\n1;1,250;0,5\n") == [("1", "1.250", "0.5")]


def test_commas_outside_numeric_columns_stay(load):
    content = "patient_id;age;sites;code\n1,5;61,5;1,2;1,250\n2;70;none;3\n"
    rows = load(content, role="patients", baseline=["age", "sites"])
    assert rows == [("1,5", "61.5", "1,2", "1,250"), ("2", "70", "none", "3")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("patient_id;size\nSECRET;0,5\n2;0.5\n", "decimal point and others with a decimal comma"),
        ("Title\npatient_id,size\n1,2\nSECRET,0,5\n", "line 4, has more cells"),
        ("patient_id,size\nSECRET\n", "line 2, has fewer cells"),
        ('patient_id,size\nSECRET,"5\n2,6\n', "quote that is not closed"),
        ("patient_id,size,Size\nSECRET,1,2\n", "2 columns named 'size'"),
        ("SECRET,met,yes\n", "no header with a column named patient_id"),
        ("", "no header"),
        ("patient_id,other\nSECRET,1\n", "neither a column named variable"),
    ],
)
def test_a_broken_file_names_the_cause_and_no_patient(load, content, cause):
    with pytest.raises(InputError, match=cause) as error:
        load(content)
    assert "SECRET" not in str(error.value)


def test_long_is_told_from_wide(load):
    load("mrn,item,value\n1,met,yes\n", columns={"predictions": {"patient_id": "mrn", "variable": "item"}})
    assert load.study["layout"] == {"predictions": "long"}
    load("patient_id,MET_score\n1,0.5\n")
    assert load.study["layout"] == {"predictions": "wide"}


def test_labels_are_never_read_as_the_predictions_too(load):
    assert load("patient_id,met,met_score\n1,yes,0.2\n", labels="file.csv") == [("1", "0.2")]
    with pytest.raises(InputError, match="the same columns"):
        load("patient_id,variable,value\n1,met,yes\n", labels="file.csv")
    columns = {"labels": {"value": "truth"}}
    assert (
        load("patient_id,variable,value,truth\n1,met,yes,no\n", labels="file.csv", columns=columns)[0][2]
        == "yes"
    )


def test_excel_cells_read_as_they_are_shown(load, tmp_path):
    rows = [
        ["Review"],
        [],
        ["patient_id", "size", "day"],
        [7, 12.0, datetime(2021, 3, 4)],
        [],
        ["08", 0.1, "#N/A"],
    ]
    book = workbook(tmp_path / "book.xlsx", data=rows, notes=[["Read me"]])
    book["data"]["A4"].number_format = "000"
    book.save(tmp_path / "book.xlsx")
    assert load(None, "book.xlsx") == [("007", "12", "2021-03-04"), ("08", "0.1", None)]


def test_an_excel_cell_may_have_several_lines(load, tmp_path):
    workbook(tmp_path / "book.xlsx", data=[["patient_id", "site"], [1, "left\nlung"], [2, "a\r\nb"]])
    assert [site.split() for _, site in load(None, "book.xlsx")] == [["left", "lung"], ["a", "b"]]


def test_the_sheet_is_chosen_by_name_and_never_guessed(load, tmp_path):
    workbook(
        tmp_path / "b.xlsx",
        Labels=[["patient_id", "met"], [1, "no"]],
        llm=[["patient_id", "met"], [1, "yes"]],
    )
    assert load(None, "b.xlsx", role="labels") == [("1", "no")]
    assert load(None, "b.xlsx#llm") == [("1", "yes")]
    with pytest.raises(InputError, match="sheets Labels, llm"):
        load(None, "b.xlsx")


def test_a_formula_with_no_result_is_not_read_as_blank(load, tmp_path):
    workbook(tmp_path / "book.xlsx", data=[["patient_id", "size"], [1, "=1+1"]])
    with pytest.raises(InputError, match="cell B2"):
        load(None, "book.xlsx")


def test_parquet_keeps_its_types_and_a_bare_name_finds_one_file(db, load, tmp_path):
    db.sql("select '007' as patient_id, 0.1::double as met_score").write_parquet(str(tmp_path / "p.parquet"))
    assert load(None, "p") == [("007", 0.1)]
    (tmp_path / "p.csv").write_text(PLAIN)
    with pytest.raises(InputError, match=r"p\.csv or p\.parquet"):
        load(None, "p")


def test_any_text_survives_a_round_trip(load):
    @settings(derandomize=True, deadline=None, max_examples=25)
    @given(st.lists(st.text("ab,;|\t\"'\n=é", min_size=1), min_size=1, max_size=5), st.sampled_from(",;\t|"))
    def check(values, delimiter):
        rows = [(str(number), value) for number, value in enumerate(values)]
        content = io.StringIO()
        csv.writer(content, delimiter=delimiter).writerows([("patient_id", "site"), *rows])
        assert load(content.getvalue()) == rows

    check()


def test_a_repeated_key_in_the_study_is_refused(tmp_path):
    (tmp_path / "study.yml").write_text("predictions: a.csv\nvariables:\n  met: {}\n  met: {}\n")
    with pytest.raises(InputError, match=r"(?s)'met' is set twice.*line 4"):
        StudyFile.read(tmp_path / "study.yml")


def test_a_study_may_be_pasted_from_a_dbt_project(tmp_path):
    study = {"predictions": "a.csv", "variables": VARIABLES}
    (tmp_path / "study.yml").write_text(yaml.safe_dump({"vars": {"clinical_eval_study": study}}))
    assert StudyFile.read(tmp_path / "study.yml").study == study


def test_exported_text_is_no_formula(db, tmp_path):
    db.execute("create schema results; create table results.clinical_eval__t (stratum text, estimate double)")
    db.execute("insert into results.clinical_eval__t values ('=1+1', -0.5), ('@a', 1), ('>=75', null)")
    export_tables(db, {"clinical_eval__t": "results.clinical_eval__t"}, tmp_path)
    assert (tmp_path / "t.csv").read_text() == "stratum,estimate\n'=1+1,-0.5\n'@a,1.0\n>=75,\n"
