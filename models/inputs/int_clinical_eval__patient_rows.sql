{{ clinical_eval.configure('working') }}

{% set no_number = clinical_eval.as_float('null') %}

with answers as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__answers') }}
),

repeated_answers as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__repeated_answers') }}
),

labels as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__labels') }}
),

patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patients') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

part_classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__parts') }}
),

given_answers as (
    select
        answers.patient_id,
        answers.pair_id,
        answers.predicted_class,
        answers.predicted_number,
        answers.score,
        answers.answer_code
    from answers
    left join repeated_answers
        on answers.patient_id = repeated_answers.patient_id and answers.pair_id = repeated_answers.pair_id
    where repeated_answers.pair_id is null and answers.patient_id is not null
    union all
    select
        patient_id,
        pair_id,
        predicted_class,
        predicted_number,
        score,
        answer_code
    from repeated_answers
),

known_patients as (
    select patient_id from patients
    union distinct
    select patient_id from labels
),

-- Where no answer means no, the model has spoken of every patient.
direct_answers as (
    select * from given_answers
    {% if clinical_eval.uses('missing_is_negative') %}
    union all
    select
        known_patients.patient_id,
        pairs.pair_id,
        0 as predicted_class,
        {{ no_number }} as predicted_number,
        {{ no_number }} as score,
        {{ clinical_eval.answer_code('no_row') }} as answer_code
    from known_patients
    cross join pairs
    left join given_answers
        on known_patients.patient_id = given_answers.patient_id and pairs.pair_id = given_answers.pair_id
    where pairs.missing_prediction = 'negative' and given_answers.pair_id is null
    {% endif %}
),

{% if clinical_eval.uses('derived') %}
parts as (
    select distinct
        derived_pairs.pair_id,
        part_pairs.pair_id as part_pair_id,
        part_pairs.missing_prediction,
        part_classes.variable_id,
        part_classes.derived_by,
        part_classes.part_count,
        part_classes.part_id
    from part_classes
    inner join pairs as derived_pairs on part_classes.variable_id = derived_pairs.variable_id
    inner join pairs as part_pairs
        on part_classes.part_id = part_pairs.variable_id and derived_pairs.model_key = part_pairs.model_key
),

{% set part_class = clinical_eval.class_under_rule('direct_answers.predicted_class', 'parts.missing_prediction') %}
derived_answers as (
    select
        direct_answers.patient_id,
        parts.pair_id,
        {{ clinical_eval.derived_class(
            part_class, 'case when part_classes.class_id is null then 0 else 1 end'
        ) }} as predicted_class,
        {{ no_number }} as predicted_number,
        {{ no_number }} as score,
        {{ clinical_eval.answer_code('answered') }} as answer_code
    from direct_answers
    inner join parts on direct_answers.pair_id = parts.part_pair_id
    left join part_classes
        on
            parts.variable_id = part_classes.variable_id
            and parts.part_id = part_classes.part_id
            and {{ part_class }} = part_classes.class_id
    group by direct_answers.patient_id, parts.pair_id
),

all_answers as (
    select * from derived_answers
    union all
    select direct_answers.*
    from direct_answers
    left join derived_answers
        on direct_answers.patient_id = derived_answers.patient_id and direct_answers.pair_id = derived_answers.pair_id
    where derived_answers.pair_id is null
),
{% else %}
all_answers as (
    select * from direct_answers
),
{% endif %}

expected as (
    select
        labels.patient_id,
        pairs.pair_id,
        labels.reference_class,
        labels.reference_number,
        labels.is_unknown,
        labels.weight
    from labels
    inner join pairs on labels.variable_id = pairs.variable_id
    where labels.is_development = 0
),

joined as (
    select
        expected.reference_class,
        expected.reference_number,
        expected.is_unknown,
        expected.weight,
        all_answers.predicted_number,
        all_answers.score,
        coalesce(all_answers.patient_id, expected.patient_id) as patient_id,
        coalesce(all_answers.pair_id, expected.pair_id) as pair_id,
        coalesce(all_answers.predicted_class, -1) as predicted_class,
        coalesce(all_answers.answer_code, {{ clinical_eval.answer_code('no_row') }}) as answer_code,
        case when all_answers.pair_id is null then 0 else 1 end as in_population
    from all_answers
    full outer join expected on all_answers.patient_id = expected.patient_id and all_answers.pair_id = expected.pair_id
),

ruled as (
    select
        joined.*,
        {{ clinical_eval.class_under_rule('joined.predicted_class', 'pairs.missing_prediction') }} as ruled_class,
        case
            when joined.predicted_class < 0 and pairs.missing_prediction = 'exclude' then 0
            when joined.reference_class >= 0 then 1
            else 0
        end as in_test_set
    from joined
    inner join pairs on joined.pair_id = pairs.pair_id
)

select
    ruled.patient_id,
    ruled.pair_id,
    ruled.in_test_set,
    ruled.in_population,
    ruled.answer_code,
    ruled.is_unknown,
    ruled.reference_class,
    ruled.ruled_class as predicted_class,
    ruled.reference_number,
    ruled.predicted_number,
    ruled.score,
    coalesce(patients.profile_id, 0) as profile_id,
    case when ruled.in_test_set = 1 then ruled.weight end as weight,
    case when patients.followup_status = 'usable' then patients.followup_time end as followup_time,
    case when patients.followup_status = 'usable' then patients.entry_time end as entry_time,
    case when patients.followup_status = 'usable' then patients.event end as event
from ruled
left join patients on ruled.patient_id = patients.patient_id
