{#
    The configuration of a SQL model. It is set in the model because a host's top-level +materialized,
    +schema and +grants would override the package's dbt_project.yml.
    kind: result, restricted (patient-level, for users), working or demo.
#}
{% macro configure(kind, materialized='table') -%}
    {%- set raw = clinical_eval.raw_study() -%}
    {%- set for_users = kind in ['result', 'restricted'] -%}
    {%- if execute -%}
        {%- do clinical_eval.refuse_inherited_grants() if kind in ['restricted', 'working'] -%}
    {%- elif kind == 'demo' -%}
        {%- do config(enabled=clinical_eval.is_demo(), materialized=materialized, tags=['clinical_eval_sql']) -%}
    {%- else -%}
        {%- do config(
            enabled=raw is not none,
            materialized=materialized,
            schema='clinical_eval' if kind == 'result' else 'clinical_eval_restricted',
            tags=['clinical_eval_sql'],
            meta={'study_fingerprint': local_md5(raw | string)},
            persist_docs={'relation': for_users, 'columns': for_users},
        ) -%}
        {%- if kind == 'result' -%}
            {%- do config(pre_hook='{{ clinical_eval.stop_on_problems() }}') -%}
        {%- elif target.type != 'duckdb' -%}
            {%- set readers = clinical_eval.raw_setting('restricted_readers') if for_users else none -%}
            {%- do config(grants={clinical_eval.read_privilege(): readers or []}) -%}
        {%- endif -%}
    {%- endif -%}
{%- endmacro %}

{% macro read_privilege() -%}
    {{ return('roles/bigquery.dataViewer' if target.type == 'bigquery' else 'select') }}
{%- endmacro %}

{# configure() replaces an inherited grant of the read privilege; one of any other name would still apply. #}
{% macro refuse_inherited_grants() -%}
    {% for privilege, grantees in (config.get('grants') or {}).items()
        if grantees and privilege != clinical_eval.read_privilege() and target.type != 'duckdb' %}
        {% do exceptions.raise_compiler_error(
            "The project's +grants would give '" ~ privilege ~ "' on clinical_eval's patient-level tables. "
            ~ "Set `+grants: {" ~ privilege ~ ": []}` under models.clinical_eval, and name their readers in "
            ~ "clinical_eval_study.restricted_readers."
        ) %}
    {% endfor %}
{%- endmacro %}
