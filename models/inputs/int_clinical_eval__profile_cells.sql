{{ clinical_eval.configure('working') }}

with patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
)

select
    pair_id,
    profile_id,
    in_test_set,
    in_population,
    answer_code,
    is_unknown,
    reference_class,
    predicted_class,
    count(*) as n,
    sum(weight) as weight_sum,
    sum(weight * weight) as weight_squares
from patient_rows
group by pair_id, profile_id, in_test_set, in_population, answer_code, is_unknown, reference_class, predicted_class
