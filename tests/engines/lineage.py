"""Follow patient ids through the compiled models with sqlglot's column lineage."""

import graphlib

import sqlglot
from dialects import stored_schema
from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.resolver import Resolver
from sqlglot.optimizer.scope import traverse_scope

WHOLE_VARIABLE = {"pair_id", "variable_id", "variable", "model"}


def id_carriers(project, id_columns):
    """Every (table, column) whose values are made from one of `id_columns`, in a project built on DuckDB."""
    schema = stored_schema(project, "duckdb")
    models = {name: model for name, model in project.models().items() if model["language"] == "sql"}
    parents = {name: [ref["name"] for ref in model["refs"]] for name, model in models.items()}
    carriers = set(id_columns)
    for name in filter(models.get, graphlib.TopologicalSorter(parents).static_order()):
        query = _without_counts(_resolved(models[name], schema))
        for column, node in lineage(None, query, schema, dialect="duckdb", trim_selects=False).items():
            if carriers & set(_sources(node)):
                carriers.add((name, column))
    return carriers


def leaks(project, carriers):
    """The carriers in a result table or in a table that a Python model reads."""
    models = project.models()
    exposed = {name for name, model in models.items() if not model["schema"].endswith("_restricted")}
    exposed |= {
        ref["name"] for model in models.values() if model["language"] == "python" for ref in model["refs"]
    }
    return {(table, column) for table, column in carriers if table in exposed}


def gathering_windows(project):
    """The models with a window that would bring a whole variable's patient rows to one Spark partition."""
    schema = stored_schema(project, "duckdb")
    found = set()
    for name, model in project.models().items():
        for scope in traverse_scope(_resolved(model, schema)) if model["language"] == "sql" else []:
            columns = Resolver(scope, schema).all_columns
            for window in scope.find_all(exp.Window):
                keys = {key.name for key in window.args.get("partition_by") or []}
                is_grouped = scope.expression.args.get("group")
                if "patient_id" in columns and not is_grouped and keys <= WHOLE_VARIABLE:
                    found.add(name)
    return found


def _resolved(model, schema):
    query = sqlglot.parse_one(model["compiled_code"], "duckdb")
    for table in query.find_all(exp.Table):
        table.set("catalog", None)
    return qualify(query, dialect="duckdb", schema=schema)  # raises on a column that it cannot place


def _without_counts(query):
    """A count, the truth of a comparison and the choice of a window's rows hold no id, whatever they read."""
    for window in query.find_all(exp.Window):
        window.set("partition_by", None)
    return query.transform(
        lambda node: exp.Literal.number(1) if isinstance(node, exp.Count | exp.Predicate) else node,
        copy=False,
    )


def _sources(node):
    for each in node.walk():
        if isinstance(each.expression, exp.Table):
            yield each.expression.name, exp.to_column(each.name, dialect="duckdb").name
