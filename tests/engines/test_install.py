"""Installed as users install it: in new environments, with `dbt deps` from a git URL."""

import os
import shutil
import subprocess
import sys

import compare
import psycopg2
import pytest
import studies
from host import ROOT, one
from projects import ENVIRONMENT, Project, errors, finish, on, start_dbt

# PYENV_VERSION lets pyenv, where it is in use, find the Python that dbt-core 1.11 needs.
OUTSIDE = {**ENVIRONMENT, "PYTHONPATH": "", "PYENV_VERSION": "3.13"}


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, env=os.environ | OUTSIDE, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the working tree."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (
        ["init", "-b", "main"],
        ["add", "."],
        [*identity, "commit", "-m", "Test"],
        ["tag", "test"],
    ):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "uv", "build", "--out-dir", folder, repository)  # by way of the sdist
    return next(folder.glob("*.whl"))


class Installation:
    """A new environment, and a host project that takes the package from git."""

    def __init__(self, engine, folder, repository, simulate=studies.small, python=sys.executable):
        run(python, "-m", "venv", folder / "venv")
        self.python = folder / "venv/bin/python"
        study, inputs = simulate()
        self.project = Project(engine, folder / "host", study, **inputs)
        shutil.rmtree(self.project.package)
        self.project.write("packages.yml", {"packages": [{"git": repository.as_uri(), "revision": "test"}]})

    def install(self, *requirements):
        """With uv, which takes seconds where pip takes a minute."""
        run(sys.executable, "-m", "uv", "pip", "install", "--python", self.python, *requirements)

    def attempt(self, *arguments):
        self.project.engine.release()
        return finish(
            start_dbt(self.project.folder, [*arguments, "--profiles-dir", "."], self.python, OUTSIDE)
        )

    def dbt(self, *arguments):
        finished = self.attempt(*arguments)
        assert finished.code == 0, errors(finished.output)
        return finished.output


@pytest.mark.parametrize(
    ("engine", "source"), [("duckdb", "wheel"), ("postgres", "git"), ("spark", "wheel")], indirect=["engine"]
)
def test_each_extra_is_enough_to_build(engine, source, repository, wheel, tmp_path):
    user = Installation(engine, tmp_path, repository)
    url = wheel.as_uri() if source == "wheel" else f"git+{repository.as_uri()}@test"
    user.install(f"dbt-clinical-eval[{engine.name}] @ {url}")
    user.dbt("deps")
    assert "dbt=1.12." in user.dbt("build", "--warn-error", "--select", "+clinical_eval__calibration_bins")
    assert user.project.table("calibration_bins").query("binning == 'equal_width'").events.sum() == 20


@on("duckdb", "postgres")
def test_the_bare_distribution_works_with_the_users_own_dbt_1_11(
    engine, repository, wheel, reference, tmp_path
):
    user = Installation(engine, tmp_path, repository, studies.awkward, "python3.13")
    user.install("dbt-core>=1.11,<1.12", f"dbt-{engine.name}")
    user.install(wheel)
    user.project.configure(models={"+materialized": "view"})
    user.dbt("deps")
    assert "dbt=1.11." in user.dbt("build", "--warn-error")
    for name in ("metrics", "survival_summary"):
        assert compare.differences(reference.table(name), user.project.table(name)) == []


@on("postgres")
def test_without_the_distribution_and_then_with_it(engine, repository, tmp_path):
    user = Installation(engine, tmp_path, repository)
    project = user.project
    user.install("dbt-core==1.12.0", "dbt-postgres", "--only-binary", "dbt-core-experimental-parser")
    user.dbt("deps")

    project.configure(python=False, models={"+materialized": "table", "+grants": {"select": ["reporter"]}})
    user.dbt("build", "--warn-error")
    user.dbt("build", "--full-refresh", "--select", *studies.NEW_RUN)
    assert {model["language"] for model in project.models().values()} == {"sql"}
    assert one(project.table("metrics"), metric="sensitivity", class_label="positive").estimate == 0.8
    runs = f"select count(distinct run_id) from {project.relation('clinical_eval__history')}"
    assert engine.execute(runs, user="reporter")[1] == [(2,)]
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        engine.execute(f"table {project.relation('int_clinical_eval__patient_rows')}", user="reporter")

    project.configure()
    last_run = project.table("run").run_id[0]
    refused = user.attempt("build")
    assert refused.code == 1
    assert (
        'but it is not installed: run pip install "./dbt_packages/clinical_eval[postgres]"' in refused.output
    )
    assert project.table("run").run_id[0] == last_run

    run(user.python, "-m", "pip", "install", "./dbt_packages/clinical_eval[postgres]", cwd=project.folder)
    user.dbt("build", "--warn-error")
    assert not project.table("net_benefit").empty

    [version] = (tmp_path / "venv").glob("lib/*/site-packages/dbt_clinical_eval/__init__.py")
    version.write_text(version.read_text().replace('__version__ = "', '__version__ = "0.0.1+'))
    assert "but found 0.0.1+" in user.attempt("build", "--select", "clinical_eval__run").output
