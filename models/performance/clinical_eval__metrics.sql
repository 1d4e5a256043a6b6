{{ clinical_eval.configure('result') }}

{% set parts = ['proportion_metrics', 'agreement_metrics', 'error_metrics', 'score_metrics'] %}
{% if clinical_eval.uses('python') %}
{% set python_part = ref('clinical_eval', 'int_clinical_eval__calibration_metrics') %}
{% do parts.append('calibration_metrics') if execute and load_relation(python_part) %}
{% endif %}

with test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

{% for part in parts %}
{{ part }} as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__' ~ part) }}
),
{% endfor %}

estimates as (
    {% for part in parts %}
    select
        pair_id,
        stratum_id,
        class_label,
        metric,
        parameter,
        estimate,
        ci_lower,
        ci_upper,
        std_error,
        n,
        method,
        undefined_reason,
        numerator,
        denominator,
        unanswered,
        {{ clinical_eval.as_text('null') if part in ['agreement_metrics', 'error_metrics'] else 'note' }} as note
    from {{ part }}
    {{ "where side = 'whole'" if part == 'agreement_metrics' }}
    {% if part == 'calibration_metrics' %}
    -- A build of the SQL models alone leaves the Python part of an earlier run behind.
    where run_id in (select run.run_id from run)
    {% endif %}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

metrics as (
    select
        test_strata.variable,
        test_strata.model,
        test_strata.stratifier,
        test_strata.stratum,
        estimates.class_label,
        estimates.metric,
        estimates.parameter,
        estimates.estimate,
        estimates.ci_lower,
        estimates.ci_upper,
        estimates.std_error,
        estimates.n,
        estimates.method,
        estimates.undefined_reason,
        estimates.numerator,
        estimates.denominator,
        estimates.unanswered,
        estimates.note,
        test_strata.stratum_id as stratum_order
    from estimates
    inner join test_strata on estimates.pair_id = test_strata.pair_id and estimates.stratum_id = test_strata.stratum_id
)

{{ clinical_eval.publish(
    'metrics', keys=['variable', 'model', 'stratifier', 'stratum', 'class_label', 'metric', 'parameter']
) }}
