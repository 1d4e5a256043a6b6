"""Throwaway engines, each as a context manager that gives a dbt profile output.

As a command, it starts one and runs another command with the output in place of `{output}`:

    python tests/engines/servers.py postgres -- python my_script.py --output '{output}'
"""

import argparse
import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2


@contextmanager
def duckdb():
    with tempfile.TemporaryDirectory() as folder:
        yield {"type": "duckdb", "path": f"{folder}/warehouse.duckdb", "schema": "study", "threads": 2}


@contextmanager
def postgres():
    """A cluster on loopback. The output's role, analyst, may connect and create schemas.

    The roles evaluator and reporter have the same password and may only connect.
    """
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    if programs is None:
        raise FileNotFoundError("No server in /usr/lib/postgresql: run apt-get install postgresql")
    owner = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    admin_password, password = secrets.token_hex(), secrets.token_hex()
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = {"host": "127.0.0.1", "port": free.getsockname()[1], "dbname": "postgres"}

    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [programs / program, "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(admin_password)
        if owner:
            shutil.chown(folder, owner)
        # An English collation, as most servers have, shows up any result that depends on how text sorts.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"]
        run("initdb", "--username=admin", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", *locale)
        settings = f"-h {address['host']} -p {address['port']} -k '' -c fsync=off"
        run("pg_ctl", "start", "--log=server.log", f"--options={settings}")
        try:
            with closing(psycopg2.connect(**address, user="admin", password=admin_password)) as admin:
                admin.cursor().execute(
                    """
                    create role analyst login password %(password)s;
                    create role evaluator login password %(password)s;
                    create role reporter login password %(password)s;
                    revoke all on database postgres from public;
                    grant connect on database postgres to analyst, evaluator, reporter;
                    grant create on database postgres to analyst;
                    """,
                    {"password": password},
                )
                admin.commit()
            role = {"user": "analyst", "password": password}
            yield {"type": "postgres", **address, **role, "schema": "study", "threads": 2}
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def spark():
    """Local mode on loopback, set up for many small queries."""
    with tempfile.TemporaryDirectory() as folder:
        java_options = [f"-Dderby.system.home={folder}", "-Dderby.system.durability=test"]
        java_options += ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC"]
        yield {
            "type": "spark",
            "method": "session",
            "host": "localhost",
            "schema": "study",
            "threads": 2,
            "server_side_parameters": {
                "spark.master": "local[2]",
                "spark.driver.host": "127.0.0.1",
                "spark.driver.bindAddress": "127.0.0.1",
                "spark.driver.memory": "4g",
                "spark.driver.extraJavaOptions": " ".join(java_options),
                "spark.sql.warehouse.dir": f"{folder}/warehouse",
                "spark.sql.shuffle.partitions": "2",
                "spark.sql.ui.explainMode": "simple",
                "spark.ui.enabled": "false",
                "spark.ui.showConsoleProgress": "false",
                "spark.log.level": "ERROR",
            },
        }


ENGINES = {"duckdb": duckdb, "postgres": postgres, "spark": spark}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine", choices=ENGINES)
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    with ENGINES[options.engine]() as output:
        return subprocess.call([part.replace("{output}", json.dumps(output)) for part in options.command])


if __name__ == "__main__":
    raise SystemExit(main())
