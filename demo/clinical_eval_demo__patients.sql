{{ clinical_eval.configure('demo') }}

with truth as (
    select * from {{ ref('clinical_eval', 'clinical_eval_demo__truth') }}
)

select
    patient_id,
    age,
    sex,
    race,
    smoking,
    diagnosis_date,
    case when has_died = 1 then {{ clinical_eval.add_days('diagnosis_date', 'days_followed') }} end as death_date,
    {{ clinical_eval.add_days('diagnosis_date', 'days_followed') }} as last_activity_date
from truth
