"""The pieces of text in a report. All of it is plain text, which each output escapes in its own way."""

from dataclasses import dataclass


class Verdict(str):
    """pass, fail or inconclusive."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Said:
    """Sentences about one model."""

    model: str
    text: str


Block = str | Said | Table
