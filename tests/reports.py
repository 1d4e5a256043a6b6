"""The command, reports of a built database, and ways to look inside them."""

import json
import os
import re
import subprocess
import sys

import duckdb
from host import ROOT

from dbt_clinical_eval import report
from dbt_clinical_eval.cli.run import embedded_warehouse


def clinical_eval(folder, *arguments, **variables):
    command = [sys.executable, "-m", "dbt_clinical_eval.cli", *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "src"), **variables}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stdout + done.stderr
    return done


def read(warehouse, *changes):
    """The results after some SQL changes, which are then undone. `@` stands for a result table's prefix."""
    schema = f"{warehouse.schema}_clinical_eval"
    with duckdb.connect(str(warehouse.database)) as db:
        db.begin()
        for change in changes:
            db.execute(change.replace("@", f"{schema}.clinical_eval__"))
        return report.read_results(embedded_warehouse(db, schema))


def figure_data(page):
    return [json.loads(data) for data in re.findall(r'<script type="application/json">(.*?)</script>', page)]


def without_libraries(page):
    return page.partition('<script id="specifications"')[0]
