{{ clinical_eval.configure('result') }}

{% set parts = ['class_comparisons', 'error_comparisons', 'score_comparisons'] %}
{% set columns = [
    'class_label', 'metric', 'parameter', 'model_estimate', 'baseline_estimate', 'estimate', 'ci_lower', 'ci_upper',
    'std_error', 'n', 'method', 'undefined_reason', 'p_value',
] %}

with test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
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
        {{ columns | join(', ') }}
    from {{ part }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

comparisons as (
    select
        test_strata.variable,
        test_strata.model,
        test_strata.stratifier,
        test_strata.stratum,
        baselines.model as baseline_model,
        {% for column in columns %}
        estimates.{{ column }},
        {% endfor %}
        test_strata.stratum_id as stratum_order
    from estimates
    inner join test_strata on estimates.pair_id = test_strata.pair_id and estimates.stratum_id = test_strata.stratum_id
    inner join pairs on estimates.pair_id = pairs.pair_id
    inner join pairs as baselines on pairs.baseline_pair_id = baselines.pair_id
)

{{ clinical_eval.publish(
    'comparisons',
    keys=['variable', 'model', 'stratifier', 'stratum', 'baseline_model', 'class_label', 'metric', 'parameter']
) }}
