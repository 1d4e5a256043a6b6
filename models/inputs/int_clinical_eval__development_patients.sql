{{ clinical_eval.configure('working') }}

{% set table = clinical_eval.describe_input('development_patients') %}

with input_rows as (
    {{ clinical_eval.input_rows(table) }}
),

ids as (
    select {{ clinical_eval.column_id(table) }} as patient_id from input_rows
)

select
    patient_id,
    count(*) as row_count
from ids
group by patient_id
