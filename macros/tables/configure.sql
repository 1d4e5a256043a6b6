{# The configuration of a SQL model. kind: result, restricted (patient-level, for users), working or demo. #}
{% macro configure(kind, materialized='table') -%}
    {%- set materialized = 'clinical_eval_table' if materialized == 'table'
        and target.type == 'duckdb' else materialized -%}
    {%- do clinical_eval.configure_planner(materialized) if not execute -%}
    {%- if execute -%}
        {%- do clinical_eval.check_materialization(materialized) if kind != 'demo' -%}
        {%- do clinical_eval.restrict_grants(kind) if kind in ['restricted', 'working'] -%}
    {%- elif kind == 'demo' -%}
        {%- do config(enabled=clinical_eval.is_demo(), materialized=materialized, tags=['clinical_eval_sql']) -%}
    {%- else -%}
        {%- set raw = clinical_eval.raw_study() -%}
        {%- do config(
            enabled=raw is not none,
            materialized=materialized,
            tags=['clinical_eval_sql'],
            meta={'study_fingerprint': local_md5(raw | string)},
            persist_docs={'relation': kind != 'working', 'columns': kind != 'working'},
        ) -%}
        {%- do config(pre_hook='{{ clinical_eval.stop_on_problems() }}') if kind == 'result' -%}
    {%- endif -%}
{%- endmacro %}

{# A host's top-level +materialized overrides a package's. As views, results would follow inputs that were refused. #}
{% macro check_materialization(wanted) -%}
    {% if config.get('materialized') not in [wanted, 'table'] %}
        {% do exceptions.raise_compiler_error(
            "The project's +materialized: " ~ config.get('materialized')
            ~ " reaches clinical_eval, which needs tables. "
            ~ "Move it under your project's own name in dbt_project.yml."
        ) %}
    {% endif %}
{%- endmacro %}

{# A host's top-level +grants overrides a package's too, so patient-level tables replace theirs as they compile. #}
{% macro restrict_grants(kind) -%}
    {% set grants = config.get('grants') %}
    {% do grants.clear() %}
    {% if kind == 'restricted' and clinical_eval.setting('restricted_readers') and target.type != 'duckdb' %}
        {% set privilege = 'roles/bigquery.dataViewer' if target.type == 'bigquery' else 'select' %}
        {% do grants.update({privilege: clinical_eval.setting('restricted_readers')}) %}
    {% endif %}
{%- endmacro %}
