{{ clinical_eval.configure('working', materialized='view') }}

with predictions as (
    select * from {{ ref('clinical_eval', 'stg_clinical_eval__predictions') }}
),

readings as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__readings') }}
),

classified as (
    select
        predictions.patient_id,
        predictions.value_text,
        predictions.predicted_at,
        readings.pair_id,
        readings.variable_id,
        readings.number_value as predicted_number,
        readings.is_blank,
        readings.is_month_only,
        case when readings.takes_score = 1 then predictions.score end as score,
        case
            when predictions.score is null or readings.takes_score = 0 then readings.class_id
            when predictions.score >= readings.threshold then 1
            when predictions.score < readings.threshold then 0
            when readings.is_blank = 0 or readings.is_probability = 0 then readings.class_id
            when predictions.score >= 0.5 then 1
            else 0
        end as class_id,
        case
            when predictions.patient_id is null then 'blank_patient_id'
            when readings.takes_score = 0 or predictions.has_score = 0 then readings.ambiguity
            when predictions.score is null then 'unreadable_score'
            when readings.is_probability = 1 and predictions.score not between 0 and 1 then 'not_a_probability'
            when readings.is_probability = 0 and readings.is_blank = 1 and readings.threshold is null
                then 'rank_without_threshold'
        end as problem
    from predictions
    inner join readings
        on
            predictions.variable_text = readings.variable_text
            and predictions.model_text = readings.model_text
            and predictions.value_text = readings.value_text
    where readings.input = 'predictions'
)

select
    patient_id,
    pair_id,
    variable_id,
    value_text,
    predicted_at,
    predicted_number,
    problem,
    coalesce(class_id, -1) as predicted_class,
    case when class_id is not null then score end as score,
    case
        when is_month_only = 1 and class_id is not null then {{ clinical_eval.answer_code('month_only') }}
        when class_id is not null then {{ clinical_eval.answer_code('answered') }}
        when is_blank = 1 then {{ clinical_eval.answer_code('blank') }}
        else {{ clinical_eval.answer_code('invalid') }}
    end as answer_code
from classified
