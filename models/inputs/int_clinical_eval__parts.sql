{{ clinical_eval.configure('working') }}

with declared as (
    {{ clinical_eval.declared_parts() }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

resolved as (
    select
        declared.variable_id,
        declared.part_count,
        declared.part_id,
        declared.written_value,
        coalesce(declared.class_id, classes.class_id) as class_id
    from declared
    left join classes on declared.part_id = classes.variable_id and lower(declared.spelling) = classes.value_key
)

select distinct
    resolved.variable_id,
    variables.derived_by,
    variables.unknown_label,
    resolved.part_count,
    resolved.part_id,
    resolved.class_id,
    case
        when count(resolved.class_id) over (
            partition by resolved.variable_id, resolved.part_id, resolved.written_value
        ) = 0
            then resolved.written_value
    end as unseen_value
from resolved
inner join variables on resolved.variable_id = variables.variable_id
