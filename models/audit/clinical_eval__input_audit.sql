{{ clinical_eval.configure('result') }}

{% set no_text = clinical_eval.as_text('null') %}

with pair_totals as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pair_totals') }}
),

repeated_answers as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__repeated_answers') }}
),

written_values as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__written_values') }}
),

labels as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__labels') }}
),

patient_rows as (
    select * from {{ ref('clinical_eval', 'stg_clinical_eval__patients') }}
),

patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patients') }}
),

development_patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__development_patients') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

prediction_outcomes as (
    select
        pair_id,
        case
            when answer_code = {{ clinical_eval.answer_code('invalid') }} then 'invalid'
            when answer_code = {{ clinical_eval.answer_code('blank') }} then 'blank'
            when label_status = 'usable' then 'used'
            when label_status = 'unknown' then 'label_unknown'
            else 'not_in_test_set'
        end as outcome,
        n
    from pair_totals
    where answer_code <> {{ clinical_eval.answer_code('no_row') }}
    {% for outcome in ['duplicate', 'superseded'] %}
    union all
    select
        pair_id,
        '{{ outcome }}' as outcome,
        {{ outcome }}_rows as n
    from repeated_answers
    {% endfor %}
),

label_counts as (
    select
        variable_id,
        is_development,
        is_usable,
        count(*) as patient_count,
        sum(row_count) as row_count
    from labels
    group by variable_id, is_development, is_usable
),

label_outcomes as (
    select
        variable_id,
        case
            when is_usable = 1 then 'used'
            when is_development = 1 then 'development_patient'
            else 'unknown'
        end as outcome,
        patient_count as n
    from label_counts
    union all
    select
        variable_id,
        'duplicate' as outcome,
        row_count - patient_count as n
    from label_counts
    union all
    select
        variable_id,
        'zero_weight' as outcome,
        zero_weights as n
    from written_values
),

-- A name outside the study could be anything, even an id, so it is shown in rejected_rows alone.
other_outcomes as (
    select
        input,
        'variable_not_in_study' as outcome,
        row_count as n
    from written_values
    where variable_id is null
    union all
    select
        'patients' as input,
        {{ "replace(followup_status, 'usable', 'used')" if clinical_eval.uses('survival') else "'used'" }} as outcome,
        count(*) as n
    from patients
    group by followup_status
    union all
    select
        'patients' as input,
        'duplicate' as outcome,
        sum(row_count - 1) as n
    from patients
    union all
    select
        'patients' as input,
        'blank_patient_id' as outcome,
        count(*) as n
    from patient_rows
    where patient_id is null
    union all
    select
        'development_patients' as input,
        case when patient_id is null then 'blank_patient_id' else 'used' end as outcome,
        case when patient_id is null then row_count else 1 end as n
    from development_patients
    union all
    select
        'development_patients' as input,
        'duplicate' as outcome,
        row_count - 1 as n
    from development_patients
    where patient_id is not null
),

outcomes as (
    select
        'predictions' as input,
        pairs.variable,
        pairs.model,
        prediction_outcomes.outcome,
        prediction_outcomes.n
    from prediction_outcomes
    inner join pairs on prediction_outcomes.pair_id = pairs.pair_id
    inner join variables on pairs.variable_id = variables.variable_id
    where variables.is_derived = 0
    union all
    select
        'labels' as input,
        variables.variable,
        {{ no_text }} as model,
        label_outcomes.outcome,
        label_outcomes.n
    from label_outcomes
    inner join variables on label_outcomes.variable_id = variables.variable_id
    where variables.is_derived = 0
    union all
    select
        input,
        {{ no_text }} as variable,
        {{ no_text }} as model,
        outcome,
        n
    from other_outcomes
),

audit as (
    select
        input,
        variable,
        model,
        outcome,
        {{ clinical_eval.as_int('sum(n)') }} as row_count
    from outcomes
    where n > 0
    group by input, variable, model, outcome
)

{{ clinical_eval.publish('audit', keys=['input', 'variable', 'model', 'outcome']) }}
