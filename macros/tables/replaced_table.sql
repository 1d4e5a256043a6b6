{#
    A table on DuckDB, where `create or replace` is atomic. dbt's own materialization renames twice and
    drops a backup, which takes longer than most of the package's queries.
#}
{% materialization clinical_eval_table, adapter='duckdb' %}
    {% set relation = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}

    {% call statement('main') %}
        {% if existing and existing.is_view %}drop view {{ existing }};{% endif %}
        create or replace table {{ relation }} as (
            {{ compiled_code }}
        )
    {% endcall %}

    {% if config.persist_relation_docs() %}
        {% set quote = adapter.dispatch('text_literal', 'clinical_eval') %}
        {% set name = relation.render() %}
        {% call statement('describe') %}
            comment on table {{ name }} is {{ quote(model.description) }};
            {%- for column in model.columns.values() if config.persist_column_docs() %}
            comment on column {{ name }}.{{ column.name }} is {{ quote(column.description) }};
            {%- endfor %}
        {% endcall %}
    {% endif %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
