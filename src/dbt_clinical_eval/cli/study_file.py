"""A study in a YAML file, and what it says about the files to read.

The dbt package validates the study. Here a key of the wrong shape reads as unset, so that the package's
message is the one that the user sees.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from dbt_clinical_eval.cli.errors import InputError

INPUTS = ("predictions", "labels", "patients", "development_patients")


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is set twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _mapping(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def _items(value: object) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _texts(value: object) -> set[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return {text for item in value for text in _texts(item)}
    return {str(value)}


def name_key(name: object) -> str:
    """Names match whatever their letter case and outer spaces."""
    return str(name).strip().lower()


@dataclass(frozen=True)
class StudyFile:
    path: Path
    study: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "StudyFile":
        try:
            with path.open("rb") as stream:
                content = yaml.load(stream, _Loader)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error
        except (yaml.YAMLError, ValueError) as error:
            raise InputError(f"{path} is not valid YAML: {error}") from error
        for wrapper in ("vars", "clinical_eval_study"):
            content = _mapping(content).get(wrapper, content)
        for key in ("predictions", "variables"):
            if not _mapping(content).get(key):
                raise InputError(f"{path} does not set `{key}`. `clinical-eval init` writes a starter study.")
        return cls(path, content)

    @property
    def variables(self) -> dict[str, dict[str, Any]]:
        return {name_key(name): _mapping(spec) for name, spec in _mapping(self.study["variables"]).items()}

    def column(self, role: str, standard_name: str) -> str:
        """What the file for this input calls one of the standard columns."""
        renamed = _mapping(_mapping(self.study.get("columns")).get(role))
        return str(renamed.get(standard_name, standard_name))

    def layout(self, role: str) -> str | None:
        return _mapping(self.study.get("layout")).get(role)

    def spelled_values(self) -> set[str]:
        """Every value that the study spells out, such as levels and reference strata."""
        return _texts(self.study)

    def numeric_variables(self) -> list[str]:
        """The variables whose values may be written as numbers."""
        return [
            name
            for name, spec in self.variables.items()
            if spec.get("type") in ("continuous", "binary")
            or any(isinstance(level, int | float) for level in _items(spec.get("levels")))
        ]

    def numeric_patient_columns(self) -> list[str]:
        survival = _mapping(self.study.get("survival"))
        stratifiers = [part for entry in _items(self.study.get("strata")) for part in _items(entry)]
        cut = [entry.get("column") for entry in stratifiers if "cuts" in _mapping(entry)]
        return [name_key(name) for name in (survival.get("time"), survival.get("event"), *cut) if name]

    def baseline_columns(self) -> list[str]:
        """The baseline characteristics that are numeric if their values are."""
        entries = [_mapping(entry) or {"column": entry} for entry in _items(self.study.get("baseline"))]
        return [name_key(entry.get("column")) for entry in entries if entry.get("type") != "categorical"]
