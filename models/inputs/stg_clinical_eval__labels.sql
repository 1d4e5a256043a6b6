{{ clinical_eval.configure('working', materialized='view') }}

{% set table = clinical_eval.long_input('labels', ['weight']) %}
{% set weight = clinical_eval.standard_column(table, 'weight', required=false) %}

with input_rows as (
    {{ clinical_eval.input_rows(table) }}
),

long_rows as (
    {{ table.sql }}
)

select
    {{ clinical_eval.column_id(table) }} as patient_id,
    coalesce({{ clinical_eval.column_text(clinical_eval.standard_column(table, 'variable')) }}, '') as variable_text,
    coalesce({{ clinical_eval.column_text(clinical_eval.standard_column(table, 'value')) }}, '') as value_text,
    {{ clinical_eval.column_number(weight) }} as weight,
    case when {{ clinical_eval.column_is_filled(weight) }} then 1 else 0 end as has_weight
from long_rows
