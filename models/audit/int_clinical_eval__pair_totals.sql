{{ clinical_eval.configure('working') }}

with profile_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_cells') }}
),

placed as (
    select
        profile_cells.*,
        case when profile_id = 0 then 0 else 1 end as in_patients,
        case
            when reference_class >= 0 then 'usable'
            when reference_class < 0 then 'unknown'
            else 'none'
        end as label_status
    from profile_cells
)

select
    pair_id,
    in_patients,
    is_unknown,
    label_status,
    answer_code,
    predicted_class,
    {{ clinical_eval.as_int('sum(n)') }} as n
from placed
group by pair_id, in_patients, is_unknown, label_status, answer_code, predicted_class
