"""Works out, from loaded files, what a starter study could say. The user confirms it."""

import re
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from dbt_clinical_eval.cli.files.decimals import is_number
from dbt_clinical_eval.cli.files.quoting import identifier, literal
from dbt_clinical_eval.cli.files.reader import Loaded

FEW_VALUES = 12
_MOST_CLASSES = 50
_BINARY = re.compile(r"yes|no|y|n|true|false|t|f|[01]([.,]0)?|positive|negative")
_ROMAN = ["0", "i", "ii", "iii", "iv", "v"]
_ISO_DATE = r"\d{4}-\d{2}(-\d{2}([ T].*)?)?"
_OTHER_DATE = r"\d{1,4}[./-]\w{1,3}[./-]\d{2,4}( .*)?"


@dataclass(frozen=True)
class Kind:
    """What a column of values looks like: a variable type, `text` or `empty`."""

    type: str
    distinct: int = 0
    levels: list[str] = field(default_factory=list)
    needs_date_format: bool = False


def classify(db: DuckDBPyConnection, values: str) -> Kind:
    """Classify the one column that the query `values` selects."""
    [(distinct, sample, numbers, iso_dates, dates)] = db.sql(
        f"""
        select
            count(*),
            min(cell, {_MOST_CLASSES}),
            bool_and({is_number("cell", "point")} or {is_number("cell", "comma")}),
            bool_and(regexp_full_match(cell, {literal(_ISO_DATE)})),
            bool_and(regexp_full_match(cell, {literal(f"{_ISO_DATE}|{_OTHER_DATE}")}))
        from (
            select min(trim(cast(raw as varchar))) as cell from ({values}) as cells(raw)
            group by lower(trim(cast(raw as varchar)))
        )
        where lower(cell) not in ('', 'unknown')
        """
    ).fetchall()
    if not distinct:
        return Kind("empty")
    if all(_BINARY.fullmatch(cell.lower()) for cell in sample):
        return Kind("binary", distinct)
    if dates and not numbers:
        return Kind("date", distinct, needs_date_format=not iso_dates)
    if 1 < distinct <= FEW_VALUES and (levels := _in_order(sample)):
        return Kind("ordinal", distinct, levels)
    if numbers:
        return Kind("continuous", distinct)
    return Kind("categorical" if distinct <= _MOST_CLASSES else "text", distinct)


def _in_order(values: list[str]) -> list[str]:
    """The values in their evident order (I, II, III; T1, T2; 1, 2, 3), or none."""
    if all(value.lower() in _ROMAN for value in values):
        return sorted(values, key=lambda value: _ROMAN.index(value.lower()))
    numbered = [match for value in values if (match := re.fullmatch(r"([^\d-]*)(\d{1,2})", value))]
    if len(numbered) == len(values) and len({match[1].lower() for match in numbered}) == 1:
        return [match[0] for match in sorted(numbered, key=lambda match: int(match[2]))]
    return []


def value_queries(db: DuckDBPyConnection, loaded: Loaded, column: str) -> dict[str, tuple[str, str]]:
    """For each variable of a long or wide file, by lower-case name: its name, and a query of `column`."""
    if "variable" not in loaded.columns:
        suffix = "_score" if column == "score" else ""
        return {
            key.removesuffix(suffix): (
                name[: len(name) - len(suffix)],
                f"select {identifier(name)} from {loaded.table}",
            )
            for key, name in loaded.columns.items()
            if key.endswith(suffix) and name != loaded.id_column and key not in ("model", "weight")
        }
    if column not in loaded.columns:
        return {}
    name = "trim(cast(variable as varchar))"
    found = db.sql(f"select lower({name}), min({name}) from {loaded.table} where {name} != '' group by 1")
    return {
        key: (spelled, f"select {column} from {loaded.table} where lower({name}) = {literal(key)}")
        for key, spelled in sorted(found.fetchall())
    }


def has_rank_scores(db: DuckDBPyConnection, scores: str) -> bool:
    """Whether some score cannot be a probability."""
    number = "try_cast(replace(cast(raw as varchar), ',', '.') as double)"
    return bool(
        db.sql(f"select 1 from ({scores}) as s(raw) where {number} not between 0 and 1 limit 1").fetchall()
    )


def model_names(db: DuckDBPyConnection, predictions: Loaded) -> list[str]:
    if "model" not in predictions.columns:
        return []
    query = (
        f"select distinct cast(model as varchar) from {predictions.table} where model is not null order by 1"
    )
    return [name for (name,) in db.sql(query).limit(FEW_VALUES).fetchall()]
