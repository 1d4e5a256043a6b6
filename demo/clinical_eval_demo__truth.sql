{{ clinical_eval.configure('demo') }}

{% set draws = [
    'age', 'sex', 'race', 'smoking', 'diagnosis', 'stage', 'histology', 'size',
    'recurrence', 'recurrence_day', 'look_alike', 'death', 'dropout', 'abstraction',
] %}

with digits as (
    {% for digit in range(10) %}
    select {{ digit }} as digit
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

numbers as (
    select 1 + d0.digit + 10 * d1.digit + 100 * d2.digit + 1000 * d3.digit + 10000 * d4.digit as patient_id
    from digits as d0
    cross join digits as d1
    cross join digits as d2
    cross join digits as d3
    cross join digits as d4
    where d4.digit < 2
),

draws as {{ clinical_eval.computed_once() }} (
    select
        {% for draw in draws %}
        {{ clinical_eval.demo_draw(draw, 'patient_id') }} as u_{{ draw }},
        {% endfor %}
        patient_id
    from numbers
),

diagnosed as (
    select
        *,
        case when u_stage < 0.28 then 1 when u_stage < 0.42 then 2 when u_stage < 0.72 then 3 else 4 end
            as stage_number,
        case when u_histology < 0.58 then 1 when u_histology < 0.86 then 2 else 3 end as histology_number,
        {{ clinical_eval.as_int('floor(u_diagnosis * 1461)') }} as diagnosis_day
    from draws
),

progressed as (
    select
        *,
        case when stage_number = 4 or u_recurrence < 0.07 * stage_number then 1 else 0 end as is_metastatic,
        case
            when stage_number = 4 then 0
            else {{ clinical_eval.as_int('floor(90 + u_recurrence_day * 450)') }}
        end as days_to_spread
    from diagnosed
),

-- Look-alikes have aggressive local disease: no metastasis, but the notes and the outlook of one.
typed as {{ clinical_eval.computed_once() }} (
    select
        *,
        case when is_metastatic = 0 and u_look_alike < 0.025 * stage_number then 1 else 0 end as is_look_alike
    from progressed
),

-- Exponential survival: a median of 300 days from spread, and of six years without it.
timed as (
    select
        *,
        case
            when is_metastatic = 1 then days_to_spread + ceil(-ln(u_death) * 433)
            when is_look_alike = 1 then ceil(-ln(u_death) * 500)
            else ceil(-ln(u_death) * 3160)
        end as days_to_death,
        least(is_metastatic * days_to_spread + ceil(-ln(u_dropout) * 5000), 2921 - diagnosis_day) as days_observed
    from typed
)

select
    patient_id,
    {{ clinical_eval.as_int('floor(least(95, 68 + 9 * ' ~ clinical_eval.normal_quantile('u_age') ~ '))') }} as age,
    case when u_sex < 0.48 then 'female' else 'male' end as sex,
    case
        when u_race < 0.62 then 'White'
        when u_race < 0.84 then 'Black or African American'
        when u_race < 0.94 then 'Asian'
    end as race,
    case when u_smoking < 0.91 - 0.25 * is_look_alike then 'ever' else 'never' end as smoking,
    {{ clinical_eval.add_days("cast('2018-01-01' as date)", 'diagnosis_day') }} as diagnosis_date,
    stage_number,
    histology_number,
    {{ clinical_eval.as_int('floor(8 + stage_number * (4 + 16 * u_size))') }} as tumour_size,
    is_metastatic,
    is_look_alike,
    days_to_spread,
    {{ clinical_eval.as_int('least(days_to_death, days_observed)') }} as days_followed,
    case when days_to_death <= days_observed then 1 else 0 end as has_died,
    row_number() over (order by u_abstraction, patient_id) as abstraction_order
from timed
