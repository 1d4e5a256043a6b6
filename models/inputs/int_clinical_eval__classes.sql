{{ clinical_eval.configure('working') }}

with variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

written_values as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__written_values') }}
),

declared as (
    {{ clinical_eval.declared_levels() }}
),

binary_classes as (
    {{ clinical_eval.inline_rows({'class_id': 'int', 'class_label': 'text'}, [[1, 'positive'], [0, 'negative']]) }}
),

-- The labels' spelling of a value comes before the predictions'.
seen as (
    select
        written_values.variable_id,
        variables.variable_type,
        variables.declared_levels,
        written_values.declared_class,
        written_values.value_key,
        coalesce(
            {{ clinical_eval.first_text(
                "case when written_values.input = 'labels' then written_values.written_value end"
            ) }},
            {{ clinical_eval.first_text('written_values.written_value') }}
        ) as class_label
    from written_values
    inner join variables on written_values.variable_id = variables.variable_id
    where
        variables.variable_type in ('categorical', 'ordinal')
        and written_values.value_key <> ''
        and written_values.row_count > written_values.zero_weights
    group by
        written_values.variable_id, variables.variable_type, variables.declared_levels,
        written_values.declared_class, written_values.value_key
),

seen_levels as (
    select
        variable_id,
        declared_class,
        {{ clinical_eval.first_text('class_label') }} as class_label
    from seen
    where declared_class is not null
    group by variable_id, declared_class
)

select
    variables.variable_id,
    binary_classes.class_id,
    binary_classes.class_label,
    binary_classes.class_id as has_error_groups,
    {{ clinical_eval.as_text('null') }} as value_key
from variables
cross join binary_classes
where variables.variable_type = 'binary'
union all
select
    declared.variable_id,
    declared.class_id,
    coalesce(seen_levels.class_label, declared.class_label) as class_label,
    1 as has_error_groups,
    {{ clinical_eval.as_text('null') }} as value_key
from declared
left join seen_levels
    on
        declared.variable_id = seen_levels.variable_id
        and declared.class_id = seen_levels.declared_class
        and declared.is_boolean = 1
union all
select
    variable_id,
    declared_levels
    + row_number() over (partition by variable_id order by {{ clinical_eval.sortable('value_key') }}) as class_id,
    class_label,
    1 as has_error_groups,
    value_key
from seen
where variable_type = 'categorical' and declared_class is null and (declared_levels = 0 or value_key = 'unknown')
