{{ clinical_eval.configure('working') }}

-- depends_on: {{ ref('clinical_eval', 'clinical_eval__run') }}

{% set baseline = clinical_eval.study().baseline if clinical_eval.uses('baseline') else [] %}

with patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
    where in_test_set = 1 {{ 'and 1 = 0' if not baseline }}
),

patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patients') }}
),

error_classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__error_classes') }}
),

readings as (
    {% for column in baseline %}
    select
        patient_id,
        {{ loop.index }} as characteristic_id,
        baseline_{{ loop.index }}_number as amount,
        baseline_{{ loop.index }}_text as spelling
    from patients
    {{ 'union all' if not loop.last }}
    {% else %}
    select
        patient_id,
        0 as characteristic_id,
        {{ clinical_eval.as_float('null') }} as amount,
        {{ clinical_eval.as_text('null') }} as spelling
    from patients
    where 1 = 0
    {% endfor %}
),

categorical as (
    select distinct characteristic_id
    from readings
    where spelling is not null and amount is null
),

known as (
    select
        readings.patient_id,
        readings.characteristic_id,
        case when categorical.characteristic_id is null then readings.amount end as amount,
        case when categorical.characteristic_id is not null then readings.spelling end as spelling
    from readings
    left join categorical on readings.characteristic_id = categorical.characteristic_id
    where readings.amount is not null or readings.spelling is not null
),

counted as (
    select
        patient_rows.pair_id,
        patient_rows.reference_class,
        patient_rows.predicted_class,
        known.characteristic_id,
        known.amount,
        known.spelling,
        count(*) as n,
        sum(patient_rows.weight) as weight_sum
    from patient_rows
    inner join known on patient_rows.patient_id = known.patient_id
    where patient_rows.pair_id in (select error_classes.pair_id from error_classes)
    group by
        patient_rows.pair_id, patient_rows.reference_class, patient_rows.predicted_class,
        known.characteristic_id, known.amount, known.spelling
)

-- Bands about 0.5% wide, in the order of the amounts: a median is then sought in one band, not among all patients.
select
    *,
    {{ clinical_eval.as_int('sign(amount) * floor(200 * ln(1 + abs(amount)))') }} as band
from counted
