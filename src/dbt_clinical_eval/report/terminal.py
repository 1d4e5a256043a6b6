"""The report as text for a terminal."""

import textwrap
from collections.abc import Iterator

from dbt_clinical_eval.report.blocks import Block, Said, Table
from dbt_clinical_eval.report.document import Document

_WIDTH = 110
_MOST_FRAMEWORKS = 10
_MOST_LINES = 40


def headlines(document: Document) -> str:
    """One line for each variable and model, and the criteria that did not pass."""
    rows = [
        [section.name, line.model, line.patients, "; ".join(line.estimates), line.verdict]
        for section in document.sections
        for line in section.headlines
    ]
    header = ["Variable", "Model", "Patients", "Performance", "Acceptance" if document.verdict else ""]
    lines = ["", *_table(Table(header, rows[:_MOST_LINES]))]
    if len(rows) > _MOST_LINES:
        lines.append(f"... and {len(rows) - _MOST_LINES} more in the report.")
    lines += textwrap.wrap(document.key, _WIDTH)
    if document.verdict:
        lines += ["", f"Acceptance: {document.tally}.", *list(_unmet(document))[:_MOST_LINES]]
    return _printable([*lines, ""])


def _unmet(document: Document) -> Iterator[str]:
    for section in document.sections:
        for block in section.framework.get("Acceptance", ()):
            for criterion, model, estimate, verdict in block.rows if isinstance(block, Table) else ():
                if verdict != "pass":
                    yield f"  {verdict}: {section.name}, {model}. {criterion}. Found {estimate}."


def framework_text(document: Document) -> str:
    """The filled-in framework of the first few variables, then the headlines."""
    lines = [f"Evaluation report: {document.title}"]
    for section in document.sections[:_MOST_FRAMEWORKS]:
        lines += ["", f"{section.name} ({section.type})", "=" * _WIDTH]
        for title, blocks in section.framework.items():
            lines += [title, *(f"    {line}" for block in blocks for line in _block(block))]
    return _printable(lines) + "\n" + headlines(document)


def _block(block: Block) -> list[str]:
    if isinstance(block, Table):
        return _table(block)
    text = f"{block.model}: {block.text}" if isinstance(block, Said) else block
    return textwrap.wrap(text, _WIDTH - 4, subsequent_indent="  " if isinstance(block, Said) else "")


def _table(table: Table) -> list[str]:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _printable(lines: list[str]) -> str:
    """Users' text cannot send control codes to the terminal."""
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)
