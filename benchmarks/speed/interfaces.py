"""The same simulated study on PostgreSQL, on Spark and through the command."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2
from engines import servers
from host import Host

from benchmarks.speed import cohort
from benchmarks.speed.measure import Cost, measure, simulated_host

COMMAND = str(Path(sys.executable).with_name("clinical-eval"))
POSTGRES_TYPES = {"DOUBLE": "double precision"}


def export(host: Host, suffix: str) -> dict[str, str]:
    files = {name: str(host.folder / f"{name}.{suffix}") for name in host.inputs}
    for name, path in files.items():
        host.execute(f"copy inputs.{name} to '{path}'")
    return files


@contextmanager
def postgres_host(shape: cohort.Shape) -> Iterator[Host]:
    with simulated_host(shape) as host, servers.postgres() as output:
        address = {key: output[key] for key in ("host", "port", "dbname", "user", "password")}
        with closing(psycopg2.connect(**address)) as connection, connection, connection.cursor() as cursor:
            cursor.execute("create schema inputs")
            for name, path in export(host, "csv").items():
                columns = ", ".join(
                    f"{row.column_name} {POSTGRES_TYPES.get(row.column_type, row.column_type)}"
                    for row in host.query(f"describe inputs.{name}").itertuples()
                )
                cursor.execute(f"create table inputs.{name} ({columns})")
                with open(path) as rows:
                    cursor.copy_expert(f"copy inputs.{name} from stdin csv header", rows)
            cursor.execute("analyze")
        host.write("profiles.yml", {"host": {"target": "test", "outputs": {"test": output}}})
        yield host


@contextmanager
def spark_host(shape: cohort.Shape) -> Iterator[Host]:
    with simulated_host(shape) as host, servers.spark() as output:
        for name, path in export(host, "parquet").items():
            host.write(f"models/{name}.sql", f"select * from parquet.`{path}`")
        host.set_study({**cohort.study(shape), **{name: name for name in host.inputs}})
        host.write("profiles.yml", {"host": {"target": "test", "outputs": {"test": output}}})
        yield host


def run_from_files(host: Host, shape: cohort.Shape) -> Cost:
    host.write("study.yml", {**export(host, "csv"), **cohort.study(shape)})
    return measure([COMMAND, "run", "study.yml"], host.folder)


def report(host: Host) -> Cost:
    return measure([COMMAND, "report", "--profiles-dir", "."], host.folder)
