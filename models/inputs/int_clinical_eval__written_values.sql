{{ clinical_eval.configure('working') }}

with predictions as (
    select * from {{ ref('clinical_eval', 'stg_clinical_eval__predictions') }}
),

labels as (
    select * from {{ ref('clinical_eval', 'stg_clinical_eval__labels') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

declared as (
    {{ clinical_eval.declared_spellings() }}
),

spellings as (
    select distinct
        variable_id,
        class_id,
        lower(spelling) as value_key
    from declared
),

own_spellings as (
    select distinct variable_id from declared
),

counted as (
    select
        'predictions' as input,
        variable_text,
        model_text,
        value_text,
        count(*) as row_count,
        0 as zero_weights,
        0 as unequal_weights
    from predictions
    group by variable_text, model_text, value_text
    union all
    select
        'labels' as input,
        variable_text,
        '' as model_text,
        value_text,
        count(*) as row_count,
        count(case when weight = 0 then 1 end) as zero_weights,
        count(case when weight not in (0, 1) then 1 end) as unequal_weights
    from labels
    group by variable_text, value_text
),

trimmed as (
    select
        counted.*,
        lower({{ clinical_eval.trimmed('variable_text') }}) as variable_key,
        coalesce(nullif({{ clinical_eval.trimmed('model_text') }}, ''), 'model') as model,
        nullif({{ clinical_eval.trimmed('value_text') }}, '(missing)') as written_value
    from counted
),

-- Rows under a derived variable's name are not read: it is made from its parts.
keyed as (
    select
        trimmed.*,
        variables.variable_id,
        variables.variable_type,
        variables.date_format,
        coalesce(own_spellings.variable_id, case when variables.variable_type = 'binary' then 0 end) as spellings_id,
        coalesce({{ clinical_eval.value_key('trimmed.written_value') }}, '') as value_key
    from trimmed
    left join variables on trimmed.variable_key = variables.variable_key and variables.is_derived = 0
    left join own_spellings on variables.variable_id = own_spellings.variable_id
)

select
    keyed.input,
    keyed.variable_text,
    keyed.model_text,
    keyed.value_text,
    keyed.row_count,
    keyed.zero_weights,
    keyed.unequal_weights,
    keyed.variable_id,
    keyed.model,
    keyed.written_value,
    keyed.value_key,
    spellings.class_id as declared_class,
    lower(keyed.model) as model_key,
    case
        -- Variances take fourth powers, which must stay finite.
        when keyed.variable_type = 'continuous' and abs({{ clinical_eval.try_float('keyed.value_key') }}) < 1e30
            then {{ clinical_eval.as_float('keyed.value_key') }}
        {% for format in clinical_eval.study_date_formats() %}
        when keyed.variable_type = 'date' and coalesce(keyed.date_format, '') = {{ clinical_eval.text_literal(format) }}
            then {{ clinical_eval.day_number('keyed.value_key', format) }}
        {% endfor %}
    end as number_value,
    case
        when keyed.variable_type <> 'date' then 0
        {% for format in clinical_eval.study_date_formats() %}
        when coalesce(keyed.date_format, '') = {{ clinical_eval.text_literal(format) }}
            and {{ clinical_eval.is_month_only('keyed.value_key', format) }} then 1
        {% endfor %}
        else 0
    end as is_month_only
from keyed
left join spellings on keyed.spellings_id = spellings.variable_id and keyed.value_key = spellings.value_key
