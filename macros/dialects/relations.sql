{# Make `table` hold the rows of `query`. If the query fails, `existing` (which may be none) is left whole. #}
{% macro replace_table(existing, table, query) %}
    {% set replaces_in_place = target.type in ['snowflake', 'bigquery', 'databricks']
        or config.get('file_format') in ['delta', 'iceberg'] %}
    {% if replaces_in_place %}
        {% do drop_relation_if_exists(existing if existing and not existing.is_table else none) %}
        {% call statement('replace_table') %}{{ get_create_table_as_sql(false, table, query) }}{% endcall %}
    {% else %}
        {% set replacement = make_intermediate_relation(table) %}
        {% do drop_relation_if_exists(load_cached_relation(replacement)) %}
        {% call statement('replace_table') %}{{ get_create_table_as_sql(false, replacement, query) }}{% endcall %}
        {% do drop_relation_if_exists(existing) %}
        {% do adapter.rename_relation(replacement, table) %}
    {% endif %}
{% endmacro %}

{# The storage clause of a `create table` that the package writes itself. #}
{% macro table_format() -%}
    {{ 'using ' ~ config.get('file_format', 'parquet') if target.type == 'spark' }}
{%- endmacro %}

{# How a view names a table beside it. DuckDB calls a database after its file, which may be renamed or copied. #}
{% macro within_view(relation) -%}
    {{ relation.include(database=false) if target.type == 'duckdb' else relation }}
{%- endmacro %}
