{{ clinical_eval.configure('working') }}
-- depends_on: {{ ref('clinical_eval', 'clinical_eval__run') }}

{% set patient_rows = ref('clinical_eval', 'int_clinical_eval__patient_rows') %}

with model_rows as (
    select * from {{ patient_rows }}
),

baseline_rows as (
    select * from {{ patient_rows }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
)

select
    model_rows.pair_id,
    model_rows.profile_id,
    model_rows.weight,
    model_rows.reference_class,
    model_rows.reference_number,
    model_rows.predicted_class as model_class,
    model_rows.predicted_number as model_number,
    baseline_rows.predicted_class as baseline_class,
    baseline_rows.predicted_number as baseline_number
from model_rows
inner join pairs on model_rows.pair_id = pairs.pair_id
inner join baseline_rows
    on pairs.baseline_pair_id = baseline_rows.pair_id and model_rows.patient_id = baseline_rows.patient_id
where
    model_rows.in_test_set = 1
    and baseline_rows.in_test_set = 1
    and 1 = {{ clinical_eval.uses('baseline_model') | int }}
