{{ clinical_eval.configure('restricted') }}

{% set no_text = clinical_eval.as_text('null') %}
{% set named = clinical_eval.patient_columns(clinical_eval.study()) %}
{% set column_rows = [] %}
{% for entry in named %}{% do column_rows.append([loop.index, entry.column, entry.read_as]) %}{% endfor %}

with answers as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__answers') }}
),

repeated_answers as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__repeated_answers') }}
),

label_rows as (
    select * from {{ ref('clinical_eval', 'stg_clinical_eval__labels') }}
),

labels as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__labels') }}
),

patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patients') }}
),

written_values as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__written_values') }}
),

readings as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__readings') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

patient_columns as (
    {{ clinical_eval.inline_rows({'column_number': 'int', 'column_name': 'text', 'read_as': 'text'}, column_rows) }}
),

predictions_found as (
    select
        patient_id,
        pair_id,
        case
            when problem = 'not_a_probability' then {{ clinical_eval.as_text('score') }}
            when problem = 'unreadable_score' then null
            else value_text
        end as value,
        coalesce(problem, 'invalid_prediction') as reason
    from answers
    where problem is not null or answer_code = {{ clinical_eval.answer_code('invalid') }}
    union all
    select
        patient_id,
        pair_id,
        {{ no_text }} as value,
        problem as reason
    from repeated_answers
    where problem is not null
),

labels_read as (
    select
        label_rows.patient_id,
        readings.variable_id,
        label_rows.value_text as value,
        case
            when label_rows.weight = 0 then 'zero_weight'
            when label_rows.patient_id is null then 'blank_patient_id'
            when label_rows.weight < 0 then 'negative_weight'
            when label_rows.weight is null and label_rows.has_weight = 1 then 'unreadable_weight'
            when readings.class_id is null then coalesce(readings.ambiguity, 'unreadable_label')
            when readings.class_id = -1 then 'unknown_label'
        end as reason
    from label_rows
    inner join readings
        on label_rows.variable_text = readings.variable_text and label_rows.value_text = readings.value_text
    where readings.input = 'labels'
),

labels_found as (
    select * from labels_read
    where reason is not null
    union all
    select
        patient_id,
        variable_id,
        {{ no_text }} as value,
        case
            when is_conflict = 1 and row_count = 0 then 'conflicting_part_weights'
            when is_conflict = 1 then 'conflicting_labels'
            when is_development = 1 then 'development_patient'
            else 'no_sampling_stratum'
        end as reason
    from labels
    where is_conflict = 1 or (is_development = 1 and row_count > 0) or (is_usable = 1 and weight is null)
),

found as (
    select
        'predictions' as input,
        predictions_found.patient_id,
        pairs.variable,
        pairs.model,
        predictions_found.value,
        predictions_found.reason
    from predictions_found
    inner join pairs on predictions_found.pair_id = pairs.pair_id
    union all
    select
        'labels' as input,
        labels_found.patient_id,
        variables.variable,
        {{ no_text }} as model,
        labels_found.value,
        labels_found.reason
    from labels_found
    inner join variables on labels_found.variable_id = variables.variable_id
    union all
    select
        'patients' as input,
        patients.patient_id,
        patient_columns.column_name as variable,
        {{ no_text }} as model,
        {{ no_text }} as value,
        coalesce(
            'unreadable_' || patient_columns.read_as,
            case when patients.is_conflict = 1 then 'conflicting_patients' else patients.followup_status end
        ) as reason
    from patients
    left join patient_columns on patients.unreadable_column = patient_columns.column_number
    where
        patients.is_conflict = 1 or patients.unreadable_column is not null
        {% if clinical_eval.uses('survival') %} or patients.followup_status <> 'usable' {% endif %}
),

listed as (
    select
        input,
        {{ clinical_eval.as_text('patient_id') }} as patient_id,
        variable,
        model,
        value,
        reason,
        count(*) as row_count
    from found
    group by input, patient_id, variable, model, value, reason
    union all
    select
        input,
        {{ no_text }} as patient_id,
        variable_text as variable,
        {{ no_text }} as model,
        {{ no_text }} as value,
        'variable_not_in_study' as reason,
        {{ clinical_eval.as_int('sum(row_count)') }} as row_count
    from written_values
    where variable_id is null
    group by input, variable_text
)

select
    listed.*,
    case
        when reason in (
            'invalid_prediction', 'unknown_label', 'zero_weight', 'development_patient', 'variable_not_in_study',
            'missing_follow_up', 'negative_follow_up', 'missing_entry', 'entry_not_before_exit'
        ) then 0
        else 1
    end as stops_build
from listed
