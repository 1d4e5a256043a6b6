"""Runs `dbt build` in a project, shows its progress, and says in plain words why it failed."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import dedent
from typing import Any

from dbt_clinical_eval.cli.errors import CommandError, InputError

_GATE = "test.clinical_eval.clinical_eval_no_criterion_fails"
_BAD_INPUT = re.compile(
    r"^ *(clinical_eval_study\b|clinical_eval found problems in the inputs).*", re.S | re.M
)
_STACK = re.compile(r"^ *(> (in|called by) |compiled code at ).*", re.S | re.M)


def build(project: Path, log_folder: Path) -> None:
    """Return when every table is built, whatever the verdicts of the acceptance criteria."""
    command = [sys.executable, "-m", "dbt.cli.main", "build", "--profiles-dir", ".", "--log-format", "json"]
    command += ["--log-path", str(log_folder.absolute()), "--no-use-colors"]
    # The user's dbt settings are meant for their own projects.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    with subprocess.Popen(
        command,
        cwd=project,
        env=environment | {"PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as dbt:
        failures = _follow(dbt.stdout or ())
    outcomes = project / "target" / "run_results.json"
    if outcomes.exists() and not failures:
        failures = list(_failures(json.loads(outcomes.read_bytes())["results"]))
        if not failures and dbt.returncode in (0, 1):
            return
    for failure in failures:
        if explanation := _BAD_INPUT.search(failure):
            raise InputError(dedent(_STACK.sub("", explanation[0])).strip())
    cause = failures[0] if failures else f"dbt ended with exit code {dbt.returncode}."
    raise CommandError(f"the build failed. {cause}\nThe log is {log_folder / 'dbt.log'}.")


def _follow(lines: Iterable[str]) -> list[str]:
    """Show progress from dbt's events, and give the errors that stopped dbt as a whole."""
    errors, finished, shown = [], 0, 0
    for event in (json.loads(line) for line in lines if line.startswith('{"data"')):
        name, data = event["info"]["name"], event["data"]
        if name == "MainEncounteredError":
            errors.append(data["exc"])
        elif name in ("LogModelResult", "LogTestResult"):
            finished += 1
            total = data.get("total") or data["num_models"]
            if (quarter := 4 * finished // total) > shown:
                shown = quarter
                print(f"  {finished} of {total} steps", file=sys.stderr)
    return errors


def _failures(results: list[dict[str, Any]]) -> Iterator[str]:
    for result in results:
        node, status = result["unique_id"], result["status"]
        if status == "error" or (status == "fail" and not node.startswith(_GATE)):
            yield f"{node}:\n{result['message']}"
