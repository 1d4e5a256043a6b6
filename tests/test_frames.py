import duckdb
import numpy as np
import pandas as pd
import pytest

from dbt_clinical_eval import frames

COLUMNS = {"name": "text", "n": "int", "estimate": "float", "reached": "bool"}
RUN = frames.Run(run_id="r1", confidence_level=0.9, z=1.64, seed=1, study={})


@pytest.mark.parametrize("rows", [[], [dict.fromkeys(COLUMNS)]], ids=["no rows", "only nulls"])
def test_columns_keep_their_types_without_values(rows):
    published = frames.publish(pd.DataFrame(rows), COLUMNS, ["name"], RUN)
    types = [str(kind) for kind in duckdb.from_df(published).types]
    assert types == ["VARCHAR", "VARCHAR", "VARCHAR", "BIGINT", "DOUBLE", "BOOLEAN"]


def test_nan_and_infinity_are_stored_as_null():
    frame = frames.typed(pd.DataFrame({"x": [np.inf, -np.inf, np.nan, None, 0.25]}), {"x": "float"})
    assert duckdb.from_df(frame).fetchall() == [(None,)] * 4 + [(0.25,)]


def test_row_ids_tell_similar_keys_apart_and_ignore_row_order():
    keys = [("a", "bc", 0.1), ("ab", "c", 0.1), (None, "", 0.1), ("", None, 0.1), ("-", "", 0.1)]
    keys += [("a", "bc", np.nextafter(0.1, 1)), ("a", "bc", None)]
    frame = pd.DataFrame(keys, columns=["a", "b", "x"])
    columns = {"a": "text", "b": "text", "x": "float"}
    forward = frames.publish(frame, columns, list(columns), RUN).row_id
    backward = frames.publish(frame[::-1], columns, list(columns), RUN).row_id
    assert forward.is_unique
    assert forward.tolist() == backward.tolist()[::-1]


def test_integers_are_read_as_plain_numpy_columns():
    frame = frames.to_pandas(duckdb.sql("select * from (values (1, 1), (2, null)) as t (whole, gappy)"))
    assert frame.dtypes.to_dict() == {"whole": np.dtype("int64"), "gappy": np.dtype("float64")}
