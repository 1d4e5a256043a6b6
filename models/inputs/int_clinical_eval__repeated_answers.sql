{{ clinical_eval.configure('working') }}

with variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

{% set answers = ref('clinical_eval', 'int_clinical_eval__answers') %}
{# Two import CTEs: an engine would store one that is read twice, with every column. #}
answer_keys as (
    select * from {{ answers }}
),

answers as (
    select * from {{ answers }}
),

repeats as (
    {{ clinical_eval.patients_with_repeats('answer_keys', 'pair_id') }}
),

distinct_answers as (
    select
        answers.patient_id,
        answers.pair_id,
        answers.predicted_class,
        answers.predicted_number,
        answers.score,
        min(answers.answer_code) as answer_code,
        count(*) as row_count,
        max(variables.per_patient) as per_patient,
        -- A row with no time could be the latest or the first, so its priority is unknown.
        case
            when max(variables.per_patient) = 'any_positive' then answers.predicted_class
            when count(answers.predicted_at) < count(*) then null
            when max(variables.per_patient) = 'latest' then max(answers.predicted_at)
            when max(variables.per_patient) = 'first' then -min(answers.predicted_at)
        end as priority
    from answers
    inner join variables on answers.variable_id = variables.variable_id
    where answers.patient_id in (select repeats.patient_id from repeats)
    group by answers.patient_id, answers.pair_id, answers.predicted_class, answers.predicted_number, answers.score
),

ranked as (
    select
        distinct_answers.*,
        max(priority) over (partition by patient_id, pair_id) as top_priority,
        sum(row_count) over (partition by patient_id, pair_id) as all_rows,
        count(*) over (partition by patient_id, pair_id) as distinct_rows
    from distinct_answers
)

select
    patient_id,
    pair_id,
    max(predicted_class) as predicted_class,
    max(predicted_number) as predicted_number,
    max(score) as score,
    min(answer_code) as answer_code,
    {{ clinical_eval.as_int('max(all_rows) - max(distinct_rows)') }} as duplicate_rows,
    max(distinct_rows) - 1 as superseded_rows,
    case
        when count(*) = 1 or max(per_patient) = 'any_positive' then null
        when max(per_patient) is null then 'conflicting_predictions'
        else 'unordered_predictions'
    end as problem
from ranked
where all_rows > 1 and (priority is null or priority = top_priority)
group by patient_id, pair_id
