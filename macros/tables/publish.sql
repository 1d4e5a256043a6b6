{# The last select of a result table: its rows, with a hash of their keys and the run they came from. #}
{% macro publish(rows, keys) -%}
    select
        {{ clinical_eval.row_id(rows, keys) }} as row_id,
        published_run.run_id,
        {{ rows }}.*
    from {{ rows }}
    cross join (select run_id from {{ ref('clinical_eval', 'clinical_eval__run') }}) as published_run
{%- endmacro %}

{# Engines print floats differently, so numeric keys are hashed as whole millionths. #}
{% macro row_id(rows, keys) -%}
    {%- set text -%}
        {%- for key in keys -%}
            {%- set column = rows ~ '.' ~ key -%}
            {%- if key in ['parameter', 'threshold'] -%}
                {%- set column = clinical_eval.as_int('floor(' ~ column ~ ' * 1000000 + 0.5)') -%}
            {%- endif %}
            coalesce({{ clinical_eval.as_text(column) }}, '') {{ "|| chr(31) ||" if not loop.last }}
        {%- endfor -%}
    {%- endset -%}
    {{ clinical_eval.md5_hex(text) }}
{%- endmacro %}
