"""`clinical-eval report`: reads the result tables through a dbt project's own adapter and profile."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dbt.adapters.factory import FACTORY
from dbt.cli.main import dbtRunner
from dbt_common.exceptions import DbtRuntimeError

from dbt_clinical_eval import report, transfer
from dbt_clinical_eval.cli.errors import CommandError, InputError


def report_project(dbt_arguments: list[str], output: Path, min_count: int) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--output is {output}; expected a file name that ends in .html.")
    try:
        with _warehouse(dbt_arguments) as warehouse:
            results = report.read_results(warehouse)
    except report.UnusableResults as error:
        raise InputError(str(error)) from error
    except DbtRuntimeError as error:
        raise CommandError(f"the result tables could not be read.\n{error}") from error
    document = report.compose(results, min_count)
    report.write_html(document, output)
    print(report.framework_text(document))
    print(f"Tables: {warehouse.relations['clinical_eval__metrics']} and its neighbours\nReport: {output}")


@contextmanager
def _warehouse(dbt_arguments: list[str]) -> Iterator[report.Warehouse]:
    parsed = dbtRunner().invoke(["parse", "--log-level=none", "--no-write-json", *dbt_arguments])
    if not parsed.success:
        raise InputError(
            "dbt could not read the project. Run this where you run dbt, with the same --profiles-dir."
            f"\n{parsed.exception}"
        )
    manifest: Any = parsed.result
    models = [
        node
        for node in manifest.nodes.values()
        if node.unique_id.startswith("model.clinical_eval.clinical_eval__")
        and "__restricted_" not in node.name
    ]
    if not models:
        raise InputError(
            "this project has no clinical_eval models. Install the package and set clinical_eval_study; "
            "if the build was given --vars, give them here too."
        )
    adapter: Any = FACTORY.lookup_adapter(manifest.metadata.adapter_type)
    try:
        with adapter.connection_named("clinical_eval_report"):
            built = {
                (schema, relation.identifier.lower())
                for database, schema in {(node.database, node.schema) for node in models}
                for relation in adapter.list_relations(database, schema)
            }
            relations = {n.name: n.relation_name for n in models if (n.schema, n.alias.lower()) in built}
            yield report.Warehouse(relations, lambda sql: transfer.read(adapter, f"({sql}) as wanted"))
    finally:
        adapter.cleanup_connections()
