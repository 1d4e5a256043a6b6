"""The folder in which a run builds, before its results replace the last ones."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from dbt_clinical_eval.cli.errors import CommandError

LOCK, SCRATCH = ".clinical_eval_lock", ".clinical_eval_build_"


@contextmanager
def sole_use(folder: Path) -> Iterator[Path]:
    """Give a scratch folder, and keep out other runs, which would drop this one from the history."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # DuckDB locks its file on every system, and the lock ends with the process.
        lock = duckdb.connect(folder / LOCK)
    except duckdb.IOException as error:
        raise CommandError(
            f"{folder} cannot be claimed. If another run uses it, wait or choose another --output.\n{error}"
        ) from error
    with lock:
        for left in folder.glob(f"{SCRATCH}*"):  # a killed run leaves patient rows here
            shutil.rmtree(left, ignore_errors=True)
        with TemporaryDirectory(dir=folder, prefix=SCRATCH) as scratch:
            yield Path(scratch)
