{{ clinical_eval.configure('working') }}

with written_values as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__written_values') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

comma_counts as (
    select
        variable_id,
        model_key,
        sum(case when value_key like '%,%' then row_count else 0 end) as with_comma,
        sum(row_count) as row_count
    from written_values
    where input = 'predictions'
    group by variable_id, model_key
),

-- A date or a number is class 1. A blank date is class 0: no event.
classified as (
    select
        written_values.*,
        variables.variable_type,
        variables.score_type,
        variables.unknown_label,
        variables.date_format,
        case
            when written_values.number_value is not null then 1
            when variables.variable_type = 'date' and written_values.value_key = '' then 0
            else coalesce(written_values.declared_class, classes.class_id)
        end as class_id,
        {{ clinical_eval.divide('comma_counts.with_comma', 'comma_counts.row_count') }} as comma_share
    from written_values
    left join comma_counts
        on written_values.variable_id = comma_counts.variable_id and written_values.model_key = comma_counts.model_key
    inner join variables on written_values.variable_id = variables.variable_id
    left join classes
        on written_values.variable_id = classes.variable_id and written_values.value_key = classes.value_key
)

select
    classified.input,
    classified.variable_text,
    classified.model_text,
    classified.value_text,
    classified.variable_id,
    pairs.pair_id,
    pairs.threshold,
    classified.number_value,
    classified.is_month_only,
    case when classified.variable_type = 'binary' then 1 else 0 end as takes_score,
    case when classified.score_type = 'probability' then 1 else 0 end as is_probability,
    case when classified.value_key = '' then 1 else 0 end as is_blank,
    case when classified.class_id is null and classified.value_key in ('', 'unknown') then 1 else 0 end as is_unknown,
    case
        when classified.class_id is not null or classified.input = 'predictions' then classified.class_id
        when classified.value_key not in ('', 'unknown') then null
        when classified.unknown_label = 'negative' then 0
        else -1
    end as class_id,
    -- These are no model's mistakes: counting them as misses would hide a wrong setting. A stray comma is one.
    case
        when classified.class_id is not null then null
        when
            classified.variable_type = 'date' and classified.date_format is null
            and {{ clinical_eval.matches(
                'classified.value_key', '^[0-9]{1,2}[/.-][0-9]{1,2}[/.-][0-9]{2,4}([ t].*)?$'
            ) }}
            then 'ambiguous_date'
        when
            classified.variable_type = 'continuous'
            and {{ clinical_eval.matches('classified.value_key', '^[+-]?[0-9][0-9.]*,[0-9.,]+$') }}
            and (classified.input = 'labels' or classified.comma_share > 0.01)
            then 'ambiguous_number'
    end as ambiguity
from classified
left join pairs on classified.variable_id = pairs.variable_id and classified.model_key = pairs.model_key
where classified.input = 'labels' or pairs.pair_id is not null
