"""Runs a command or a build, and measures it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml
from host import ROOT, Host

from benchmarks.speed import cohort

DBT = str(Path(sys.executable).with_name("dbt"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.1f} GB"


def measure(command: list[str], folder: Path = ROOT) -> Cost:
    """Wall time and peak resident memory."""
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, stdout=log, stderr=log, env={**os.environ, "DO_NOT_TRACK": "1"}
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            log.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{log.read()[-4000:]}")
    return Cost(seconds, usage.ru_maxrss / 2**20)


def build(host: Host) -> Cost:
    return measure([DBT, "build", "--profiles-dir", "."], host.folder)


def slowest(host: Host, count: int = 12) -> str:
    results = json.loads((host.folder / "target/run_results.json").read_text())["results"]
    results.sort(key=lambda result: -result["execution_time"])
    return ", ".join(
        f"{result['unique_id'].split('.')[2].split('__')[-1]} {result['execution_time']:.1f}"
        for result in results[:count]
    )


@contextmanager
def simulated_host(shape: cohort.Shape, memory_limit: str | None = None) -> Iterator[Host]:
    with tempfile.TemporaryDirectory() as folder:
        host = Host(folder, cohort.study(shape), **cohort.inputs(shape))
        if memory_limit:
            profiles = yaml.safe_load((host.folder / "profiles.yml").read_text())
            profiles["host"]["outputs"]["test"]["settings"] = {"memory_limit": memory_limit}
            host.write("profiles.yml", profiles)
        yield host


@contextmanager
def trivial_host() -> Iterator[Host]:
    """A project of one model, with no package."""
    with tempfile.TemporaryDirectory() as folder:
        host = Host(folder, None)
        for name in ["dbt_packages/clinical_eval", "packages.yml", "models/sources.yml"]:
            (host.folder / name).unlink()
        host.write("models/trivial.sql", "select 1 as one")
        yield host
