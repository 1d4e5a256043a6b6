"""Finds the file, and the sheet, that a study or a command line names."""

from dataclasses import dataclass
from pathlib import Path

from dbt_clinical_eval.cli.errors import InputError

EXCEL = (".xlsx", ".xlsm")
PARQUET = (".parquet", ".pq")
DELIMITED = (".csv", ".tsv", ".txt")
_UNREADABLE = (".xls", ".xlsb", ".ods", ".json", ".jsonl", ".sas7bdat", ".dta", ".sav", ".rds", ".gz", ".zip")


@dataclass(frozen=True)
class Location:
    path: Path
    sheet: str | None = None

    def __str__(self) -> str:
        return f"{self.path}#{self.sheet}" if self.sheet else str(self.path)


def locate(name: object, folder: Path, role: str) -> Location:
    """Resolve `file`, `workbook.xlsx#Sheet` or a bare stem against a folder."""
    if not isinstance(name, str):
        raise InputError(f"{role} is {name!r}; expected the path of a CSV, Parquet or Excel file.")
    workbook, _, sheet = name.partition("#")
    if not workbook.lower().endswith(EXCEL):
        workbook, sheet = name, ""
    path = folder / Path(workbook).expanduser()
    if not path.is_file():
        path = _by_stem(path, role)
    if path.suffix.lower() in _UNREADABLE:
        raise InputError(f"{path} is a {path.suffix} file. Save it as CSV, Parquet or .xlsx.")
    return Location(path, sheet or None)


def _by_stem(path: Path, role: str) -> Path:
    matches = [
        file
        for file in sorted(path.parent.glob("*"))
        if file.stem == path.name and file.suffix.lower() in EXCEL + PARQUET + DELIMITED
    ]
    if not matches:
        raise InputError(f"{role}: there is no file {path.absolute()}.")
    if len(matches) > 1:
        raise InputError(f"{role}: '{path.name}' could be {' or '.join(m.name for m in matches)}. Name one.")
    return matches[0]
