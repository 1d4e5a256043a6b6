"""Render the models for a warehouse that is not here, and check the SQL with sqlglot."""

import graphlib
import itertools
import json
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor

import sqlglot
from projects import dbt_in_process, errors
from sqlglot import exp
from sqlglot.optimizer.annotate_types import annotate_types
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import traverse_scope
from sqlglot.schema import MappingSchema
from sqlglot.tokens import TokenType

# The adapters that each one inherits macros from.
PARENTS = {"snowflake": [], "bigquery": [], "databricks": ["spark"], "redshift": ["postgres"]}

# sqlglot reads any function in any dialect, so these lists say which ones a warehouse has.
EVERYWHERE = """
    abs acos avg cast ceil chr coalesce count dense_rank exp extract floor greatest lag lead least length ln
    lower lpad max md5 min mod nullif power rank replace round row_number sign sqrt substring sum tan upper
"""
FUNCTIONS = {
    "snowflake": "dateadd datediff regexp_like regexp_substr to_number trim try_to_date",
    "bigquery": "date_add regexp_contains regexp_extract safe_cast to_hex trim unix_date",
    "databricks": "btrim conv date_add regexp_extract try_cast unix_date",
    "redshift": "btrim regexp_substr strtol",
}
SNOWFLAKE_RESERVED = (
    "account connection current following increment issue minus qualify row rows sample start values"
)


def render(project, dialect):
    """The SQL of each model for `dialect`, by name, parents first."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        finished = worker.submit(_compile_as, project.folder, dialect).result()
    assert finished.code == 0, errors(finished.output)
    manifest = json.loads((project.folder / f"target/{dialect}/manifest.json").read_text())
    order = graphlib.TopologicalSorter(manifest["parent_map"]).static_order()
    nodes = [manifest["nodes"][key] for key in order if key.startswith("model.clinical_eval.")]
    relation = re.compile(r'(?:"\w+"\.)?"(\w+)"\."(\w+)"')
    return {
        node["name"]: relation.sub(r"\1.\2", node["compiled_code"])
        for node in nodes
        if node["language"] == "sql"
    }


def _compile_as(folder, dialect):
    """Compile against DuckDB, with the package's macros dispatched and columns quoted as for `dialect`."""
    from dbt.adapters.duckdb import DuckDBAdapter
    from dbt.context.providers import BaseDatabaseWrapper

    dispatch = BaseDatabaseWrapper.dispatch

    def dispatch_as(wrapper, macro_name, macro_namespace=None, packages=None):
        if macro_namespace != "clinical_eval":
            return dispatch(wrapper, macro_name, macro_namespace, packages)
        names = [f"{prefix}__{macro_name}" for prefix in [dialect, *PARENTS[dialect], "default"]]
        return next(
            filter(None, (wrapper._namespace.get_from_package(macro_namespace, name) for name in names))
        )

    BaseDatabaseWrapper.dispatch = dispatch_as
    DuckDBAdapter.quote = staticmethod(lambda name: exp.to_identifier(name, quoted=True).sql(dialect))
    arguments = ["compile", "--profiles-dir", ".", "--target-path", f"target/{dialect}", "--quiet"]
    return dbt_in_process(
        folder, [*arguments, "--select", "resource_type:model", "--indirect-selection=empty"]
    )


def stored_schema(project, dialect):
    """The project's tables as `dialect` would hold them. The user's columns keep their letter case."""
    _, columns = project.engine.execute(
        "select table_schema, table_name, column_name, data_type from information_schema.columns"
        f" where starts_with(table_schema, '{project.schema}_') order by ordinal_position"
    )
    tables = {}
    for schema, table, column, data_type in columns:
        name = exp.to_identifier(column, quoted=schema.endswith("_inputs")).sql(dialect)
        tables.setdefault(schema, {}).setdefault(table, {})[name] = exp.DataType.build(data_type, "duckdb")
    return MappingSchema(tables, dialect=dialect)


def faults(sql, dialect, schema):
    """What `dialect` would refuse or work out differently. Raises if the SQL or a column does not resolve."""
    tree = sqlglot.parse_one(sql, dialect)
    found = {*_token_faults(sql, dialect), *_name_faults(tree, dialect)}
    tree = qualify(tree, dialect=dialect, schema=schema, expand_alias_refs=False, quote_identifiers=False)
    return sorted(found | set(_type_faults(annotate_types(tree, schema=schema, dialect=dialect), dialect)))


def _token_faults(sql, dialect):
    known = {*EVERYWHERE.split(), *FUNCTIONS[dialect].split(), "literals"}
    for token, following in itertools.pairwise(sqlglot.tokenize(sql, dialect)):
        is_call = token.token_type == TokenType.VAR and following.token_type == TokenType.L_PAREN
        if is_call and token.text.lower() not in known:
            yield f"{token.text}() is not known to exist"
        if token.token_type == TokenType.MOD and dialect == "bigquery":
            yield "% is not an operator"


def _name_faults(tree, dialect):
    generator = sqlglot.Dialect.get_or_raise(dialect).generator()
    reserved = SNOWFLAKE_RESERVED.split() if dialect == "snowflake" else generator.RESERVED_KEYWORDS
    for name in tree.find_all(exp.Identifier):
        if not name.quoted and name.name.lower() in reserved:
            yield f"{name.name} is a reserved word"
    for scope in traverse_scope(tree) if dialect == "bigquery" else []:
        select = scope.expression
        if select.args.get("where") and not select.args.get("from_"):
            yield "where has no from"
        totals = {each.alias for each in select.expressions if each.find(exp.AggFunc)}
        for column in (each for each in scope.find_all(exp.Column) if not each.table):
            if column.name in scope.selected_sources:
                yield f"{column.name} is read as the table of that name"
            if (
                column.name in totals
                and column.find_ancestor(exp.Having)
                and column.find_ancestor(exp.AggFunc)
            ):
                yield f"having reads {column.name} as the aggregate of that name"


def _type_faults(tree, dialect):
    def is_float(value):
        return value.is_type("double", "float")

    for node in tree.find_all(exp.Div, exp.Avg):
        if not any(is_float(operand) for operand in node.iter_expressions()):
            yield f"no float in {node.sql(dialect)[:150]}"
    for cast in tree.find_all(exp.Cast) if dialect == "redshift" else []:
        if cast.this.is_type("boolean") and cast.to.is_type("varchar"):
            yield f"a boolean is cast to text in {cast.sql(dialect)[:150]}"
    for window in tree.find_all(exp.Window):
        if dialect == "bigquery" and any(is_float(key) for key in window.args.get("partition_by") or []):
            yield f"a float partitions {window.sql(dialect)[:150]}"
        is_running = window.args.get("order") and isinstance(
            window.this, exp.Sum | exp.Count | exp.Min | exp.Max
        )
        if dialect == "redshift" and is_running and "ROWS" not in window.sql().upper():
            yield f"no rows frame in {window.sql(dialect)[:150]}"
        if dialect == "redshift" and window.this.args.get("default"):
            yield f"a default in {window.sql(dialect)[:150]}"


def to_duckdb(sql, dialect):
    tree = sqlglot.parse_one(sql, dialect)
    for node in reversed(list(tree.find_all(exp.Func))):  # inner calls first
        node.replace(_beyond_sqlglot(node))
    return tree.sql("duckdb", unsupported_level=sqlglot.ErrorLevel.RAISE)


def _beyond_sqlglot(node):
    """DuckDB's form of the few calls that sqlglot does not translate."""
    name = node.name.lower() if isinstance(node, exp.Anonymous) else None
    if name == "conv" or isinstance(node, exp.ToNumber | exp.FromBase):  # the models only ever read hex
        digits = node.expressions[0] if name else node.this
        return exp.cast(exp.DPipe(this=exp.Literal.string("0x"), expression=digits), "bigint")
    if name == "btrim":
        return exp.Trim(this=node.expressions[0], expression=node.expressions[1])
    if isinstance(node, exp.RegexpExtract) and node.text("parameters") == "pe":  # Redshift: PCRE, first group
        return exp.RegexpExtract(this=node.this, expression=node.expression, group=exp.Literal.number(1))
    return node
