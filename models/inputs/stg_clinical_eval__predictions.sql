{{ clinical_eval.configure('working', materialized='view') }}

{% set table = clinical_eval.long_input('predictions', ['model', 'predicted_at']) %}
{% set score = clinical_eval.standard_column(table, 'score', required=false) %}
{% set value = clinical_eval.standard_column(table, 'value', required=not score) %}
{% set model = clinical_eval.standard_column(table, 'model', required=false) %}
{% set time = clinical_eval.standard_column(table, 'predicted_at', required=false) %}

with input_rows as (
    {{ clinical_eval.input_rows(table) }}
),

long_rows as (
    {{ table.sql }}
)

-- Names and values stay as written here: each distinct spelling is read once, further on.
select
    {{ clinical_eval.column_id(table) }} as patient_id,
    coalesce({{ clinical_eval.column_text(clinical_eval.standard_column(table, 'variable')) }}, '') as variable_text,
    coalesce({{ clinical_eval.column_text(model) }}, '') as model_text,
    coalesce({{ clinical_eval.column_text(value) }}, '') as value_text,
    {{ clinical_eval.column_number(score) }} as score,
    case when {{ clinical_eval.column_is_filled(score) }} then 1 else 0 end as has_score,
    {{ clinical_eval.column_time(time) }} as predicted_at
from long_rows
