{{ clinical_eval.configure('working') }}

with pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
)

select
    pairs.pair_id,
    classes.class_id,
    pairs.variable,
    pairs.model,
    classes.class_label,
    pairs.is_weighted,
    case when variables.index_variable_id is null then 0 else 1 end as has_own_clock
from pairs
inner join variables on pairs.variable_id = variables.variable_id
inner join classes on pairs.variable_id = classes.variable_id
where classes.has_error_groups = 1
