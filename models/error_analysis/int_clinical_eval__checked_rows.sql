{{ clinical_eval.configure('working') }}
-- depends_on: {{ ref('clinical_eval', 'int_clinical_eval__class_counts') }}

-- A compact copy made after the input checks, so that the error_cohorts view stays whole when a later build is refused.
with patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
)

select
    patient_id,
    pair_id,
    reference_class,
    predicted_class,
    weight
from patient_rows
where in_test_set = 1
