"""`make bench`, or `make bench CASES="main small"` for some of it."""

import json
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache, partial

from host import Host, one

from benchmarks.speed import interfaces
from benchmarks.speed.cohort import Shape
from benchmarks.speed.measure import Cost, build, measure, simulated_host, slowest, trivial_host

MAIN = Shape(patients=1_000_000)
SIZES = (2000, 200_000)
SHAPES = {
    "text ids, weights, dates and own clocks": replace(MAIN, text_ids=True, weighted=True, dates=True),
    "baseline model and characteristics": replace(MAIN, comparisons=True),
    "30 levels": replace(MAIN, levels=30),
    "500 strata": replace(MAIN, strata=100),
}
TOLERANCE = (
    1e-3  # the loosest promise: a twentieth of a standard error in a stratum; the largest gap is printed
)


def timed(name: str, host: Host) -> tuple[Cost, Cost]:
    """A first build parses the whole project; a later one reuses that, as a scheduled job does."""
    first, again = build(host), build(host)
    print(
        f"{name}: first build {first}; next build {again}\n  slowest nodes (s): {slowest(host)}", flush=True
    )
    return first, again


def largest_gap(host: Host, findings: list[list[object]]) -> float:
    table = cache(host.table)
    of_pair = cache(lambda name, variable: table(name)[table(name).variable == variable])
    return max(
        abs(one(of_pair(name, keys["variable"]), **keys)[column] - value) / max(1, abs(value))
        for name, keys, column, value in findings
    )


@cache
def main_case() -> float:
    with simulated_host(MAIN) as host:
        output = host.folder / "notebook.json"
        notebook = measure(
            [sys.executable, "-m", "benchmarks.speed.notebook", str(host.database), str(output)]
        )
        first, again = timed("10 million predictions", host)
        findings = json.loads(output.read_text())
        gap = largest_gap(host, findings)
    print(f"  notebook {notebook}; its {len(findings)} figures differ from ours by at most {gap:.1e}")
    ratios = " and ".join(f"{notebook.seconds / cost.seconds:.1f}" for cost in (first, again))
    print(f"  {ratios} times faster; target 20")
    if not gap <= TOLERANCE:
        raise SystemExit("The build and the notebook disagree.")
    return again.seconds


def small() -> None:
    with trivial_host() as host:
        floors = timed("one trivial model", host)
    with simulated_host(replace(MAIN, patients=2000)) as host:
        costs = timed("2,000 patients", host)
    first, again = (cost.seconds / floor.seconds for cost, floor in zip(costs, floors, strict=True))
    print(f"  {first:.1f} and {again:.1f} times the trivial build; target at most 4")


def against_main(name: str, shape: Shape, target: str, memory_limit: str | None = None) -> None:
    baseline = main_case()
    with simulated_host(shape, memory_limit) as host:
        _, again = timed(name, host)
    print(f"  {again.seconds / baseline:.2f} times the 10 million case; target {target}")


def many_variables() -> None:
    seconds = {}
    for count in (50, 200):
        with simulated_host(Shape(patients=5000, variables=count, models=3)) as host:
            seconds[count] = timed(f"{count} variables", host)[1].seconds
    print(f"  {seconds[200] / seconds[50]:.1f} times as long for 4 times the variables; target at most 4")


def other_shapes() -> None:
    for name, shape in SHAPES.items():
        at_both_sizes(name, simulated_host, shape)


def at_both_sizes(
    name: str, hosting: Callable[[Shape], AbstractContextManager[Host]], shape: Shape = MAIN
) -> None:
    for patients in SIZES:
        with hosting(replace(shape, patients=patients)) as host:
            print(f"{name}, {patients:,} patients: {build(host)}\n  {slowest(host)}", flush=True)


def command() -> None:
    for patients in SIZES:
        shape = replace(MAIN, patients=patients)
        with simulated_host(shape) as host:
            built, report, run = build(host), interfaces.report(host), interfaces.run_from_files(host, shape)
        print(f"{patients:,} patients: dbt build {built}; report {report}; run from CSV {run}", flush=True)


CASES: dict[str, Callable[[], object]] = {
    "main": main_case,
    "small": small,
    "sampled": partial(against_main, "5,000 patients labelled", replace(MAIN, labelled=5000), "below 1"),
    "variables": many_variables,
    "huge": partial(
        against_main,
        "100 million predictions",
        replace(MAIN, patients=10_000_000),
        "at most 12, under 6 GB",
        "4GB",
    ),
    "shapes": other_shapes,
    "command": command,
    "postgres": partial(at_both_sizes, "PostgreSQL", interfaces.postgres_host),
    "spark": partial(at_both_sizes, "Spark", interfaces.spark_host),
}

if __name__ == "__main__":
    for case in sys.argv[1:] or CASES:
        CASES[case]()
