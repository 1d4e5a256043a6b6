"""Follow patient ids through the compiled models with sqlglot's column lineage."""

import graphlib

import sqlglot
from dialects import stored_schema
from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.optimizer.qualify import qualify


def id_carriers(project, id_columns):
    """Every (table, column) whose values are made from one of `id_columns`, in a project built on DuckDB."""
    schema = stored_schema(project, "duckdb")
    models = {name: model for name, model in project.models().items() if model["language"] == "sql"}
    parents = {name: [ref["name"] for ref in model["refs"]] for name, model in models.items()}
    carriers = set(id_columns)
    for name in filter(models.get, graphlib.TopologicalSorter(parents).static_order()):
        query = _without_counts(sqlglot.parse_one(models[name]["compiled_code"], "duckdb"), schema)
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


def _without_counts(query, schema):
    """A count, the truth of a comparison and the choice of a window's rows hold no id, whatever they read."""
    for table in query.find_all(exp.Table):
        table.set("catalog", None)
    query = qualify(query, dialect="duckdb", schema=schema)  # raises on a column that it cannot place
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
