"""Compare two tables value by value, whatever their row order."""

import math

TOLERANCE = 1e-9
OF_THE_RUN = {"run_id", "run_at", "adapter", "previous_run_id", "previous_run_at"}


def differences(expected, found):
    """A line for each column that differs. Types count too: 1.0 or a decimal differs from 1."""
    if list(expected) != list(found) or len(expected) != len(found):
        return [f"{len(found)} rows of {list(found)}, expected {len(expected)} of {list(expected)}"]
    ignored = OF_THE_RUN | ({"row_id"} if "study_fingerprint" in expected else set())
    columns = [name for name in expected if name not in ignored]
    pairs = zip(_sorted_rows(expected[columns]), _sorted_rows(found[columns]), strict=True)
    lines = {}
    for wanted, got in pairs:
        for name, a, b in zip(columns, wanted, got, strict=True):
            if name not in lines and not _same(a, b):
                lines[name] = f"{name} is {b!r}, expected {a!r}, in {wanted}"
    return list(lines.values())


def _same(a, b):
    if type(a) is float and type(b) is float:
        return math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return type(a) is type(b) and a == b


def _sorted_rows(frame):
    def key(row):
        exact = [str(value) for value in row if type(value) is not float]
        return exact, [round(value, 7) for value in row if type(value) is float]

    return sorted(frame.itertuples(index=False, name=None), key=key)
