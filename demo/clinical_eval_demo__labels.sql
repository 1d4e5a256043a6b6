{{ clinical_eval.configure('demo') }}

with truth as (
    select * from {{ ref('clinical_eval', 'clinical_eval_demo__truth') }}
),

charts as (
    select
        patient_id,
        case when is_metastatic = 1 then 'yes' else 'no' end as metastatic,
        case
            when is_metastatic = 1 then {{ clinical_eval.add_days('diagnosis_date', 'days_to_spread') }}
        end as metastatic_date,
        case
            when {{ clinical_eval.demo_draw('stage not recorded', 'patient_id') }} < 0.02 then 'unknown'
            else {{ clinical_eval.demo_stage('stage_number') }}
        end as stage,
        {{ clinical_eval.demo_histology('histology_number') }} as histology,
        tumour_size
    from truth
    where abstraction_order <= 2000
)

{% for variable in ['metastatic', 'metastatic_date', 'stage', 'histology', 'tumour_size'] %}
select
    patient_id,
    '{{ variable }}' as variable,
    {{ clinical_eval.as_text(variable) }} as value
from charts
{{ 'union all' if not loop.last }}
{% endfor %}
