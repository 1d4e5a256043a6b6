"""The throwaway dbt project that `clinical-eval run` builds."""

from pathlib import Path
from typing import Any

import yaml

from dbt_clinical_eval.cli import package
from dbt_clinical_eval.cli.study_file import INPUTS

DATABASE = "results.duckdb"
RESULT_SCHEMA = "main_clinical_eval"


def write_project(folder: Path, study: dict[str, Any]) -> None:
    """Write a project whose database is DATABASE in the same folder, with the inputs as a source."""
    tables = [{"name": role} for role in INPUTS if role in study]
    output = {"type": "duckdb", "path": DATABASE, "threads": 4}
    files = {
        "dbt_project.yml": {
            "name": "clinical_eval_run",
            "profile": "embedded",
            "flags": {"send_anonymous_usage_stats": False},
            "vars": {"clinical_eval_study": study},
        },
        "packages.yml": {"packages": [{"local": package.INSTALLED_AT}]},
        "profiles.yml": {"embedded": {"target": "duckdb", "outputs": {"duckdb": output}}},
        "models/inputs.yml": {"sources": [{"name": "inputs", "tables": tables}]},
    }
    (folder / "models").mkdir()
    for name, content in files.items():
        (folder / name).write_text(yaml.safe_dump(content, sort_keys=False), encoding="utf-8")
    package.install(folder)
