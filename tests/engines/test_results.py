"""PostgreSQL and Spark give DuckDB's results."""

import compare
import psycopg2
import pytest
import studies
from host import one
from projects import ENVIRONMENT, Project, copy_package, errors, finish, on, start_dbt
from reports import clinical_eval, figure_data


def user_tables(project):
    names = [name for name in project.models() if name.startswith("clinical_eval__")]
    return {name: project.engine.query(f"select * from {project.relation(name)}") for name in names}


def assert_same(expected, found):
    assert sorted(found) == sorted(expected)
    lines = [
        f"{name}: {line}" for name in expected for line in compare.differences(expected[name], found[name])
    ]
    assert not lines, "\n".join(lines)


def column_types(project, name):
    if project.engine.name != "postgres":
        return [row[:2] for row in project.engine.execute(f"describe {project.relation(name)}")[1]]
    return project.engine.execute(
        f"select attname, atttypid from pg_attribute where attrelid = '{project.relation(name)}'::regclass"
        " order by attnum"
    )[1]


@pytest.fixture(scope="module")
def awkward(engine, tmp_path_factory):
    study, inputs = studies.awkward()
    project = Project(engine, tmp_path_factory.mktemp("awkward"), study, **inputs)
    grants = {"+grants": {"select": ["reporter"]}} if engine.name == "postgres" else {}
    project.configure(models={"+materialized": "view", "+schema": "marts", **grants})
    return project.build("--warn-error")


@on("postgres", "spark")
def test_the_demo_gives_the_same_tables(engine, reference_engine, tmp_path):
    expected = user_tables(Project(reference_engine, tmp_path / "reference").build())
    assert_same(expected, user_tables(Project(engine, tmp_path / "demo").build()))


@on("postgres", "spark")
def test_an_awkward_study_gives_the_same_tables(awkward, reference):
    found = user_tables(awkward)
    assert [name for name, table in found.items() if table.empty and "history_changes" not in name] == []
    assert set(studies.HOSTILE) <= set(found["clinical_eval__net_benefit"].stratum)
    assert_same(user_tables(reference), found)


@on("postgres", "spark")
def test_the_report_is_the_same(awkward, reference):
    def written(project):
        project.engine.release()
        done = clinical_eval(project.folder, "report", "--profiles-dir", ".", "-o", "report.html")
        assert done.returncode == 0, done.stderr
        figures = figure_data((project.folder / "report.html").read_text(encoding="utf-8"))
        return done.stdout.partition("\nTables: ")[0], [len(figure["groups"]) for figure in figures]

    assert written(awkward) == written(reference)
    assert "Émile 🫁" in (awkward.folder / "report.html").read_text()


@on("postgres")
def test_a_project_wide_grant_opens_the_results_and_no_patient_rows(awkward):
    for name in awkward.models():
        query = f"select 1 from {awkward.relation(name)} limit 0"
        if "_restricted." not in query:
            awkward.engine.execute(query, user="reporter")
        else:
            with pytest.raises(psycopg2.errors.InsufficientPrivilege):
                awkward.engine.execute(query, user="reporter")


@on("postgres")
def test_every_result_table_and_column_is_described_in_the_warehouse(awkward):
    _, rows = awkward.engine.execute(f"""
        select relname, attname, obj_description(attrelid, 'pg_class'), col_description(attrelid, attnum)
        from pg_class inner join pg_attribute on attrelid = pg_class.oid
        where relnamespace = '{awkward.schema}_clinical_eval'::regnamespace and attnum > 0
    """)
    assert {"clinical_eval__survival_curves", "clinical_eval__history_store"} <= {row[0] for row in rows}
    assert [row[:2] for row in rows if not all(row)] == []


@on("postgres", "spark")
def test_an_empty_build_keeps_the_column_types_and_the_history(awkward):
    """It empties the project, so it is the last test to use it."""
    names = list(user_tables(awkward))
    types = {name: column_types(awkward, name) for name in names}
    history = awkward.table("history")
    awkward.build("--empty", "--warn-error")
    assert {name: column_types(awkward, name) for name in names} == types
    assert awkward.table("metrics").empty
    assert awkward.table("survival_curves").empty
    assert compare.differences(history, awkward.table("history")) == []


@on("postgres", "spark")
def test_more_pairs_than_a_32_bit_integer_holds(engine, reference_engine, tmp_path):
    expected, found = (
        studies.large(each, tmp_path / each.name, 150_000).build("--select", "+clinical_eval__metrics")
        for each in (reference_engine, engine)
    )
    metrics = found.table("metrics")
    auroc = one(metrics, metric="auroc")
    assert auroc.estimate == pytest.approx(2 / 3, abs=0.005)
    assert auroc.estimate - 0.005 < auroc.ci_lower < auroc.estimate < auroc.ci_upper < auroc.estimate + 0.005
    assert compare.differences(expected.table("metrics"), metrics) == []


@on("postgres", "spark")
def test_the_shipped_profile_connects(engine, tmp_path):
    variables = {
        "PGHOST": "host",
        "PGPORT": "port",
        "PGDATABASE": "dbname",
        "PGUSER": "user",
        "DBT_ENV_SECRET_PGPASSWORD": "password",
    }
    environment = {name: str(engine.output.get(key)) for name, key in variables.items()}
    environment |= {**ENVIRONMENT, "SPARK_LOCAL_IP": "127.0.0.1"}
    copy_package(tmp_path)
    arguments = ["run", "--profiles-dir", "profiles", "--target", engine.name]
    done = finish(
        start_dbt(tmp_path, [*arguments, "-s", "int_clinical_eval__variables"], environment=environment)
    )
    assert done.code == 0, errors(done.output)
    assert "PASS=1" in done.output
