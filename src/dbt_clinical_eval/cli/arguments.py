"""The command line. Each command imports what it needs when it runs, so that --help is quick."""

import codecs
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from dbt_clinical_eval import __version__
from dbt_clinical_eval.cli import package
from dbt_clinical_eval.cli.errors import Exit

_DBT_OPTIONS = ("project-dir", "profiles-dir", "profile", "target", "vars")


def parser() -> ArgumentParser:
    common = ArgumentParser(add_help=False)
    common.add_argument("--debug", action="store_true", help="show the traceback of an unexpected error")
    reading = ArgumentParser(add_help=False)
    reading.add_argument("--encoding", type=_encoding, default="utf-8", help="of text files (default: utf-8)")
    hiding = ArgumentParser(add_help=False)
    hiding.add_argument(
        "--min-count",
        type=_min_count,
        default=11,
        metavar="N",
        help="the smallest count that the report shows (default: 11; 1 hides nothing)",
    )

    top = ArgumentParser(
        prog="clinical-eval",
        description="Evaluate extracted clinical variables and prediction models.",
        epilog="Exit codes: 0 done, 1 could not finish, 2 bad input, 3 an acceptance criterion failed.",
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, summary: str, *parents: ArgumentParser) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=[*parents, common])

    init = add("init", "Write a starter study from your files.", reading)
    init.add_argument("predictions", nargs="?", default="predictions", help="a CSV, Parquet or Excel file")
    init.add_argument("labels", nargs="?", default="labels", help="the reference values")
    init.add_argument("patients", nargs="?", help="one row per patient (optional)")
    init.add_argument("--id", metavar="COLUMN", help="the patient id column, if it has an unusual name")
    init.add_argument("-o", "--output", type=Path, default=Path("study.yml"), help="default: study.yml")
    init.set_defaults(command=_init)

    run = add("run", "Evaluate a study of files, and write its report.", reading, hiding)
    run.add_argument("study", type=Path, help="the study's YAML file")
    run.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="default: <study>_results")
    run.add_argument("--csv", action="store_true", help="also write the result tables as CSV")
    run.add_argument(
        "--decimal", choices=["point", "comma"], help="the decimal mark, if the files leave it open"
    )
    run.set_defaults(command=_run)

    report = add("report", "Write the report from the result tables of a dbt project.", hiding)
    report.add_argument(
        "-o", "--output", type=Path, default=Path("clinical_eval_report.html"), help="default: %(default)s"
    )
    for name in _DBT_OPTIONS:
        report.add_argument(f"--{name}", help="as for dbt")
    report.set_defaults(command=_report)

    add("schema", "Print the JSON Schema of a study.").set_defaults(command=_schema)
    return top


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError as error:
        raise ArgumentTypeError(f"'{name}' is no encoding; try cp1252 or utf-16") from error


def _min_count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"'{text}' is no whole number of 0 or more")
    return int(text)


def _init(options: Namespace) -> Exit:
    from dbt_clinical_eval.cli.starter import init

    files = {role: getattr(options, role) for role in ("predictions", "labels", "patients")}
    if options.predictions == "predictions" and any(Path().glob("patients.*")):
        files["patients"] = files["patients"] or "patients"
    init({role: name for role, name in files.items() if name}, options.output, options.id, options.encoding)
    print(f"Wrote {options.output}. Check it, then run: clinical-eval run {options.output}")
    return Exit.OK


def _run(options: Namespace) -> Exit:
    from dbt_clinical_eval.cli.run import run

    folder = options.output or Path(f"{options.study.stem}_results")
    return run(options.study, folder, options.csv, options.encoding, options.decimal, options.min_count)


def _report(options: Namespace) -> Exit:
    from dbt_clinical_eval.cli.project_report import report_project

    given = {name: getattr(options, name.replace("-", "_")) for name in _DBT_OPTIONS}
    report_project(
        [f"--{name}={value}" for name, value in given.items() if value], options.output, options.min_count
    )
    return Exit.OK


def _schema(_: Namespace) -> Exit:
    print(package.study_schema(), end="")
    return Exit.OK
