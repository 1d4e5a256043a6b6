"""Turns a sheet of an Excel workbook into delimited text."""

import csv
import re
import warnings
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell

from dbt_clinical_eval.cli.errors import InputError
from dbt_clinical_eval.cli.files import header
from dbt_clinical_eval.cli.files.delimited import Header
from dbt_clinical_eval.cli.files.location import Location


def copy_body(location: Location, body: Path, id_names: Sequence[str], role: str) -> Header:
    """Write the rows under the sheet's header to `body`."""
    # openpyxl warns about styles and extensions, which do not affect values.
    with warnings.catch_warnings(action="ignore"), closing(_open(location, formulas=False)) as workbook:
        sheet, head = _choose_sheet(workbook, location, id_names, role)
        unset = set()
        with body.open("w", encoding="utf-8", newline="") as copy:
            writer = csv.writer(copy, lineterminator="\n")
            for row in sheet.iter_rows(min_row=head.line + 1, max_col=len(head.names)):
                writer.writerow(_text(cell) for cell in row)
                unset |= {cell.coordinate for cell in row if _is_unset(cell)}
        if unset:
            _refuse_uncomputed_formulas(location, sheet.title, unset)
    return head


def _open(location: Location, formulas: bool) -> Any:
    try:
        workbook = openpyxl.load_workbook(location.path, read_only=True, data_only=not formulas)
    except (BadZipFile, KeyError) as error:
        raise InputError(f"{location.path} is not an .xlsx workbook, or it has a password.") from error
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some writers state a size that is too small
    return workbook


def _choose_sheet(
    workbook: Any, location: Location, id_names: Sequence[str], role: str
) -> tuple[Any, Header]:
    """The sheet that is named, else the one called after the input, else the only one with patients."""
    sheets = [s for s in workbook.worksheets if s.title.strip().lower() == (location.sheet or role).lower()]
    if location.sheet and not sheets:
        choices = ", ".join(workbook.sheetnames)
        raise InputError(f"{location.path} has no sheet '{location.sheet}'; its sheets are {choices}.")
    found = [
        (s, head) for s in sheets or workbook.worksheets if (head := _find_header(s, id_names, location))
    ]
    if not found:
        raise header.missing_id(location, id_names)
    if len(found) > 1:
        titles = [sheet.title for sheet, _ in found]
        raise InputError(
            f"{location.path} has patients on the sheets {', '.join(titles)}. "
            f"Name the one for {role}, as in {location.path.name}#{titles[0]}."
        )
    return found[0]


def _find_header(sheet: Any, id_names: Sequence[str], location: Location) -> Header | None:
    for line, row in enumerate(sheet.iter_rows(max_row=header.SEARCHED_ROWS), start=1):
        cells = [_text(cell) for cell in row]
        if (position := header.find_id(cells, id_names)) is not None:
            return Header(line, ",", header.column_names(cells, location), position, sheet.title)
    return None


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(sep=" ")
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        # An id shown as 007 is stored as 7, with the number format 000.
        width = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return str(int(value)).zfill(width)
    return re.sub("\r\n?", "\n", str(value))


def _is_unset(cell: Any) -> bool:
    return isinstance(cell, ReadOnlyCell) and cell.value is None and cell.data_type == "n"


def _refuse_uncomputed_formulas(location: Location, title: str, unset: set[str]) -> None:
    """A formula written by a script has no value until a spreadsheet program has saved the file."""
    with closing(_open(location, formulas=True)) as workbook:
        for row in workbook[title].iter_rows():
            for cell in row:
                if cell.data_type == "f" and cell.coordinate in unset:
                    raise InputError(
                        f"{location}, cell {cell.coordinate}, holds a formula with no stored result. "
                        "Open the workbook in Excel and save it again."
                    )
