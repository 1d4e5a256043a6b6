"""The study's checks. The cases run the macros in plain Jinja; one real parse shows that dbt calls them."""

import json
import re
from types import SimpleNamespace

import jinja2
import jsonschema
import pytest
from host import ROOT, Host

BASE = {"predictions": "p", "labels": "l", "patients": "people", "variables": {"v": {"type": "binary"}}}
DATES = {"start_date": "a", "death_date": "b", "last_activity_date": "c"}


class Returned(Exception):
    pass


def throw(error):
    raise error


@pytest.fixture(scope="module")
def macros():
    package = SimpleNamespace(written=None)
    environment = jinja2.Environment(extensions=["jinja2.ext.do"])
    environment.globals |= {
        "clinical_eval": package,
        "return": lambda value: throw(Returned(value)),
        "exceptions": {"raise_compiler_error": lambda message: throw(ValueError(message))},
        "var": lambda *_: package.written,
        "modules": {"re": re},
        "fromjson": json.loads,
        "execute": False,
        "project_name": "host",
    }

    def returning(macro):
        def call(*arguments, **options):
            try:
                return macro(*arguments, **options)
            except Returned as returned:
                return returned.args[0]

        return call

    for path in [*(ROOT / "macros/study").glob("*.sql"), ROOT / "macros/inputs/read_dates.sql"]:
        for name, macro in vars(environment.from_string(path.read_text()).module).items():
            setattr(package, name, returning(macro))
    return package


def variable(**settings):
    return {"variables": {"v": settings, "stage": {"type": "ordinal", "levels": ["I", "II"]}}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stratas": []}, "clinical_eval_study.stratas is not a known key; expected name, "),
        ({"predictions": None}, "clinical_eval_study.predictions is required"),
        ({"confidence_level": 95}, "confidence_level is 95; expected a number from 0.5 to 0.9999"),
        ({"python": "no"}, "python is 'no'; expected true or false"),
        ({"strata": "race"}, "strata is 'race'; expected a list"),
        (
            {"strata": [{"column": "age", "cuts": [75, 65]}]},
            "cuts is [75, 65]; expected numbers in rising order",
        ),
        (
            {"strata": [["sex", {"column": "d", "period": "week"}]]},
            "strata[0][1].period is 'week'; expected year, quarter or month",
        ),
        ({"strata": ["Patient_ID"]}, "a column other than the patient id"),
        ({"strata": ["race"], "patients": None}, "patients is required, because strata names its columns"),
        ({"survival": {"time": "t"}}, "survival.event is required"),
        ({"survival": {**DATES, "horizons": [0]}}, "horizons[0] is 0; expected a number of days above 0"),
        ({"date_format": "%d/%m/%y"}, "date_format is '%d/%m/%y'; expected a format with a four-digit year"),
        ({"acceptance": [{"variable": "v", "metric": "ppv"}]}, "acceptance[0] has no bound"),
        (
            {"acceptance": [{"variable": "w", "metric": "ppv", "at_least": 1}]},
            "variable is 'w'; expected a variable of the study: v",
        ),
        ({"variables": {"v": {"type": "binary"}, "V ": {"type": "binary"}}}, "has 'V ' twice"),
        ({"variables": {"v": None}}, "variables.v is empty; expected a mapping"),
        (
            variable(type="ordnal"),
            "v.type is 'ordnal'; expected binary, categorical, ordinal, date or continuous.",
        ),
        (variable(type="ordinal"), "v.levels is required"),
        (variable(type="categorical", levels=["a", "A"]), "levels has 'A' twice"),
        (variable(type="categorical", threshold=0.5), "threshold is set on a categorical variable"),
        (variable(type="categorical", missing_prediction="negative"), "expected miss or exclude"),
        (variable(type="binary", threshold=50), "threshold is 50; expected a probability"),
        (
            variable(type="binary", missing_prediction={"m": "skip"}),
            "missing_prediction.m is 'skip'; expected miss, negative or exclude",
        ),
        (variable(type="binary", positive=["a"], negative=["A"]), "has 'A' twice"),
        (variable(type="binary", index_date="stage"), "expected the name of a date variable"),
        (variable(type="binary", all_of={"stage": ["III"]}), "all_of.stage is 'III'; expected I or II"),
    ],
)
def test_an_error_names_the_key_the_value_and_what_is_allowed(macros, change, message):
    macros.written = BASE | change
    with pytest.raises(ValueError, match=re.escape(message)):
        macros.check_study()


def test_the_schema_is_one_that_editors_accept(macros):
    schema = macros.study_schema()
    jsonschema.Draft7Validator.check_schema(schema)
    jsonschema.validate(
        BASE | {"survival": DATES, "strata": ["a", ["a", {"column": "b", "cuts": [1]}]]}, schema
    )
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(BASE | variable(type="ordnal"), schema)


def test_dbt_checks_the_study_as_it_parses(tmp_path):
    outcome = Host(tmp_path, variable(type="ordnal"), predictions="select 1 as patient_id").dbt("parse")
    assert not outcome.ok and "clinical_eval_study.variables.v.type is 'ordnal'" in outcome.output
