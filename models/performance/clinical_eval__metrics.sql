{{ clinical_eval.configure('result') }}

{% set sql_parts = ['proportion_metrics', 'agreement_metrics'] %}

with test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

{% for part in sql_parts %}
{{ part }} as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__' ~ part) }}
),
{% endfor %}

estimates as (
    {% for part in sql_parts %}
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
        {{ clinical_eval.as_text('null') }} as note
    from {{ part }}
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

{{ clinical_eval.publish('metrics', keys=['variable', 'model', 'stratifier', 'stratum', 'class_label', 'metric', 'parameter']) }}
