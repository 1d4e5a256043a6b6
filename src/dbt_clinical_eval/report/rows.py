"""Rows of a result table, looked up by their keys."""

from collections import defaultdict, namedtuple
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

Row = Any  # a named tuple with the table's columns; null is None


class Rows:
    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self._rows = list(rows)
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], list[Row]]] = {}

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Rows":
        row: Any = namedtuple("row", frame.columns)  # type: ignore[misc]
        columns = [np.where(frame[name].isna(), np.array(None), frame[name].astype(object)) for name in frame]
        return cls(map(row, *columns))

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def where(self, **keys: Any) -> "Rows":
        names = tuple(keys)
        if names not in self._indexes:
            index = self._indexes[names] = defaultdict(list)
            for row in self._rows:
                index[tuple(getattr(row, name) for name in names)].append(row)
        return Rows(self._indexes[names].get(tuple(keys.values()), ()))

    def one(self, **keys: Any) -> Row | None:
        """The row with these keys, if there is one. Two would mean that a figure could be the wrong one."""
        found = self.where(**keys)
        if len(found) > 1:
            raise LookupError(f"{len(found)} rows have the keys {keys}")
        return next(iter(found), None)

    def distinct(self, column: str) -> list[Any]:
        return list(dict.fromkeys(getattr(row, column) for row in self._rows))
