{{ clinical_eval.configure('demo') }}

{#- separation: how far apart the two classes' evidence lies, in standard deviations.
    look_alike_pull: how far a look-alike's evidence moves towards the metastatic class.
    race_shift: what the reader adds to the log odds of Black or African American patients.
    slip: the chance of a wrong stage, histology or date. skip: the chance of no usable stage. -#}
{% set readers = clinical_eval.inline_rows(
    {
        'model': 'text', 'charts_read': 'int', 'gives_scores': 'int', 'base_log_odds': 'float', 'separation': 'float',
        'look_alike_pull': 'float', 'race_shift': 'float', 'slip': 'float', 'skip': 'float', 'size_error': 'float',
    },
    [
        ['llm', 20000, 1, -2.2, 5, 0.72, 0, 0.06, 0.01, 2.5],
        ['lstm', 20000, 1, -0.6, 2.6, 0.85, 2.2, 0.14, 0, 5],
        ['abstractor_2', 600, 0, -0.6, 4.4, 0.3, 0, 0.04, 0, 2],
    ]
) %}

with truth as (
    select * from {{ ref('clinical_eval', 'clinical_eval_demo__truth') }}
),

readers as (
    {{ readers }}
),

draws as {{ clinical_eval.computed_once() }} (
    select
        truth.*,
        readers.*,
        {% for draw in ['evidence', 'date', 'stage', 'histology', 'size'] %}
        {{ clinical_eval.demo_draw('read ' ~ draw, 'truth.patient_id', 'readers.model') }} as u_{{ draw }},
        {% endfor %}
        case when truth.race = 'Black or African American' then readers.race_shift else 0 end as shift
    from truth
    inner join readers on truth.abstraction_order <= readers.charts_read
),

noise as (
    select
        *,
        {{ clinical_eval.normal_quantile('u_evidence') }} as evidence_noise,
        {{ clinical_eval.normal_quantile('u_size') }} as size_noise
    from draws
),

evidence as (
    select
        *,
        base_log_odds + shift + separation * (
            separation * (is_metastatic + is_look_alike * look_alike_pull - 0.5) + evidence_noise
        ) as log_odds
    from noise
),

readings as {{ clinical_eval.computed_once() }} (
    select
        *,
        -- Four decimals, so that every engine's exp() gives the same score.
        {{ clinical_eval.divide('floor(0.5 + 10000 / (1 + exp(-log_odds)))', '10000') }} as probability,
        days_to_spread + case
            when u_date < slip then {{ clinical_eval.as_int('floor(16 + 75 * u_date / slip)') }}
            when u_date < 4 * slip then {{ clinical_eval.as_int('floor(7 * (u_date / slip - 2))') }}
            else 0
        end as read_days_to_spread,
        case
            when u_stage < slip / 2 then greatest(stage_number - 1, 1)
            when u_stage < slip then least(stage_number + 1, 4)
            else stage_number
        end as read_stage,
        case
            when u_histology < slip / 2 then 1 + mod(histology_number, 3)
            when u_histology < slip then 1 + mod(histology_number + 1, 3)
            else histology_number
        end as read_histology,
        {{ clinical_eval.as_int('greatest(1, floor(tumour_size + 0.5 + size_error * size_noise))') }} as read_size
    from evidence
),

answers as (
    select
        patient_id,
        model,
        case when gives_scores = 1 then probability end as metastatic_score,
        case when probability >= 0.5 then 'yes' else 'no' end as metastatic,
        case
            when probability >= 0.5 then {{ clinical_eval.add_days('diagnosis_date', 'read_days_to_spread') }}
        end as metastatic_date,
        case when u_stage > 1 - skip then 'cannot tell' else {{ clinical_eval.demo_stage('read_stage') }} end as stage,
        {{ clinical_eval.demo_histology('read_histology') }} as histology,
        read_size as tumour_size
    from readings
)

{% for variable in ['metastatic', 'metastatic_date', 'stage', 'histology', 'tumour_size'] %}
select
    patient_id,
    '{{ variable }}' as variable,
    model,
    {{ clinical_eval.as_text(variable) }} as value,
    {{ 'metastatic_score' if variable == 'metastatic' else clinical_eval.as_float('null') }} as score
from answers
{{ 'union all' if not loop.last }}
{% endfor %}
