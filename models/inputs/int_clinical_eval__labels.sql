{{ clinical_eval.configure('working') }}

with label_rows as (
    select * from {{ ref('clinical_eval', 'stg_clinical_eval__labels') }}
),

readings as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__readings') }}
),

development_patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__development_patients') }}
),

patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patients') }}
),

part_classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__parts') }}
),

abstracted as (
    select
        label_rows.patient_id,
        readings.variable_id,
        min(readings.class_id) as reference_class,
        min(readings.number_value) as reference_number,
        min(label_rows.weight) as given_weight,
        count(*) as row_count,
        min(readings.is_month_only) as is_month_only,
        min(readings.is_unknown) as is_unknown,
        case
            when min(readings.class_id) <> max(readings.class_id) then 1
            when min(readings.number_value) <> max(readings.number_value) then 1
            when {{ clinical_eval.disagree('label_rows.weight') }} then 1
            else 0
        end as is_conflict
    from label_rows
    inner join readings
        on label_rows.variable_text = readings.variable_text and label_rows.value_text = readings.value_text
    where readings.input = 'labels' and label_rows.patient_id is not null and coalesce(label_rows.weight, 1) <> 0
    group by label_rows.patient_id, readings.variable_id
),

{% if clinical_eval.uses('derived') %}
parts as (
    select distinct
        variable_id,
        derived_by,
        unknown_label,
        part_count,
        part_id
    from part_classes
),

-- Every part must be known. One part can settle a chart only one way, so keeping such charts would skew the test set.
derived as (
    select
        abstracted.patient_id,
        parts.variable_id,
        case
            when min(abstracted.reference_class) < 0 and max(parts.unknown_label) = 'negative' then 0
            when min(abstracted.reference_class) < 0 then -1
            else {{ clinical_eval.derived_class(
                'abstracted.reference_class', 'case when part_classes.class_id is null then 0 else 1 end'
            ) }}
        end as reference_class,
        {{ clinical_eval.as_float('null') }} as reference_number,
        min(abstracted.given_weight) as given_weight,
        0 as row_count,
        0 as is_month_only,
        max(abstracted.is_unknown) as is_unknown,
        case
            when min(abstracted.reference_class) >= 0 and {{ clinical_eval.disagree('abstracted.given_weight') }} then 1
            else 0
        end as is_conflict
    from abstracted
    inner join parts on abstracted.variable_id = parts.part_id
    left join part_classes
        on
            parts.variable_id = part_classes.variable_id
            and parts.part_id = part_classes.part_id
            and abstracted.reference_class = part_classes.class_id
    group by abstracted.patient_id, parts.variable_id
    having count(*) = max(parts.part_count)
),
{% endif %}

all_labels as (
    select * from abstracted
    {% if clinical_eval.uses('derived') %}
    union all
    select * from derived
    {% endif %}
),

flagged as (
    select
        all_labels.*,
        case when development_patients.patient_id is null then 0 else 1 end as is_development,
        case
            when development_patients.patient_id is null and all_labels.reference_class >= 0 then 1
            else 0
        end as is_usable
    from all_labels
    left join development_patients on all_labels.patient_id = development_patients.patient_id
)

{% if clinical_eval.uses('sampling_stratum') %},

stratum_sizes as (
    select
        patients.sampling_stratum,
        count(*) as patient_count
    from patients
    left join development_patients on patients.patient_id = development_patients.patient_id
    where development_patients.patient_id is null
    group by patients.sampling_stratum
),

-- Weights that are all 1 say nothing of how the charts were drawn.
weighted_variables as (
    select distinct variable_id from flagged
    where given_weight <> 1 and is_usable = 1
),

sample_sizes as (
    select
        flagged.variable_id,
        patients.sampling_stratum,
        sum(flagged.is_usable) as label_count
    from flagged
    inner join patients on flagged.patient_id = patients.patient_id
    group by flagged.variable_id, patients.sampling_stratum
)

select
    flagged.*,
    patients.sampling_stratum,
    case
        when weighted_variables.variable_id is not null then coalesce(flagged.given_weight, 1)
        else {{ clinical_eval.divide('stratum_sizes.patient_count', 'sample_sizes.label_count') }}
    end as weight
from flagged
left join patients on flagged.patient_id = patients.patient_id
left join weighted_variables on flagged.variable_id = weighted_variables.variable_id
left join stratum_sizes on patients.sampling_stratum = stratum_sizes.sampling_stratum
left join sample_sizes
    on flagged.variable_id = sample_sizes.variable_id and patients.sampling_stratum = sample_sizes.sampling_stratum
{% else %}
select
    flagged.*,
    {{ clinical_eval.as_text('null') }} as sampling_stratum,
    coalesce(flagged.given_weight, 1) as weight
from flagged
{% endif %}
