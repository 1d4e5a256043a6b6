"""The dbt package that ships with this distribution."""

import shutil
from pathlib import Path

INSTALLED_AT = "dbt_packages/clinical_eval"
_DISTRIBUTION = Path(__file__).resolve().parents[1]
_FOLDERS = ("macros", "models", "python_models")


def root() -> Path:
    """The wheel's copy of the package, or the repository in a checkout."""
    bundled = _DISTRIBUTION / "dbt_package"
    return bundled if bundled.is_dir() else _DISTRIBUTION.parents[1]


def install(project: Path) -> None:
    """Put the package where `dbt deps` would."""
    destination = project / INSTALLED_AT
    for folder in _FOLDERS:
        shutil.copytree(root() / folder, destination / folder)
    shutil.copyfile(root() / "dbt_project.yml", destination / "dbt_project.yml")


def study_schema() -> str:
    """The JSON Schema that the package itself checks a study against."""
    macro = (root() / "macros" / "study" / "schema.sql").read_text(encoding="utf-8")
    return macro.partition("{% set schema %}")[2].partition("{% endset %}")[0].strip() + "\n"
