{# The patients who have more than one row with the same value of an integer column, each once or more. #}
{% macro patients_with_repeats(rows, number) -%}
    {{ return(adapter.dispatch('patients_with_repeats', 'clinical_eval')(rows, number)) }}
{%- endmacro %}

{% macro default__patients_with_repeats(rows, number) -%}
    select patient_id
    from {{ rows }}
    group by patient_id, {{ number }}
    having count(*) > 1
{%- endmacro %}

{# One bit for each number, so there is a group per patient and not per row. #}
{% macro duckdb__patients_with_repeats(rows, number) -%}
    select patient_id
    from {{ rows }}
    group by patient_id, {{ number }} >> 5
    having count(*) > bit_count(bit_or(cast(1 as bigint) << ({{ number }} & 31)))
{%- endmacro %}
