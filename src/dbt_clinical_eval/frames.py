"""The frames that go into and come out of a Python model, alike on every warehouse."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import md5
from typing import Any

import numpy as np
import pandas as pd

DTYPES = {"text": "string", "int": "Int64", "float": "float64", "bool": "boolean"}


@dataclass(frozen=True)
class Run:
    """The row of clinical_eval__run."""

    run_id: str
    confidence_level: float
    z: float
    seed: int
    study: dict[str, Any]


def to_pandas(ref: Any) -> pd.DataFrame:
    """Read what `dbt.ref` returned, in no particular row order.

    Integers are int64, or float64 where the column has a null. Null text is None.
    """
    frame: pd.DataFrame = ref if isinstance(ref, pd.DataFrame) else ref.df()
    integers = [name for name, dtype in frame.dtypes.items() if pd.api.types.is_integer_dtype(dtype)]
    return frame.astype({name: "float64" if frame[name].hasnans else "int64" for name in integers})


def run_info(ref: Any) -> Run:
    """Read `dbt.ref("clinical_eval", "clinical_eval__run")`."""
    row = to_pandas(ref).iloc[0]
    return Run(
        run_id=str(row["run_id"]),
        confidence_level=float(row["confidence_level"]),
        z=float(row["z"]),
        seed=int(row["seed"]),
        study=json.loads(row["study"]),
    )


def typed(frame: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
    """Keep `columns` (name to text, int, float or bool), in order and typed. NaN and infinity become null.

    A frame with no rows need not have the columns.
    """
    if len(frame) == 0:
        frame = pd.DataFrame(columns=list(columns))
    frame = frame.reset_index(drop=True)
    return pd.DataFrame({name: _typed_column(frame[name], kind) for name, kind in columns.items()})


def publish(frame: pd.DataFrame, columns: Mapping[str, str], keys: Sequence[str], run: Run) -> pd.DataFrame:
    """A result table: `row_id` (a hash of `keys`), `run_id`, then the typed columns."""
    result = typed(frame, columns)
    row_ids = [
        md5("".join(parts).encode(), usedforsecurity=False).hexdigest()
        for parts in zip(*(_key_parts(result[key]) for key in keys), strict=True)
    ]
    result.insert(0, "row_id", pd.Series(row_ids, dtype="string"))
    result.insert(1, "run_id", pd.Series(run.run_id, index=result.index, dtype="string"))
    return result


def _typed_column(column: "pd.Series[Any]", kind: str) -> "pd.Series[Any]":
    if kind == "float":
        numbers = column.to_numpy(dtype="float64", na_value=np.nan)
        return pd.Series(np.where(np.isfinite(numbers), numbers, np.nan))
    return column.astype(pd.api.types.pandas_dtype(DTYPES[kind]))


def _key_parts(column: "pd.Series[Any]") -> list[str]:
    """Each value behind its length, so that no two different keys join into the same text."""
    codes, values = pd.factorize(column + 0.0 if column.dtype == "float64" else column)  # -0.0 is 0.0
    texts = [f"{len(text)}:{text}" for text in map(str, values.tolist())]
    parts: list[str] = np.array([*texts, "-"], dtype=object)[codes].tolist()  # a null has code -1
    return parts
