{{ clinical_eval.configure('working') }}

{% set sides = ['model', 'baseline'] %}
{% set limits = [
    'model_estimate', 'model_lower', 'model_upper', 'baseline_estimate', 'baseline_lower', 'baseline_upper'
] %}

with proportion_comparisons as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__proportion_comparisons') }}
),

paired_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__paired_cells') }}
),

agreement_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__agreement_cells') }}
),

agreement_metrics as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__agreement_metrics') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

agreement_products as (
    select
        paired_cells.pair_id,
        paired_cells.stratum_id,
        model_cells.metric,
        sum(paired_cells.weight_squares * model_cells.influence * baseline_cells.influence) as sum_of_products,
        sum(paired_cells.weight_squares * power(model_cells.influence - baseline_cells.influence, 2)) as sum_of_squares
    from paired_cells
    {% for side in sides %}
    inner join agreement_cells as {{ side }}_cells
        on
            paired_cells.pair_id = {{ side }}_cells.pair_id
            and paired_cells.stratum_id = {{ side }}_cells.stratum_id
            and paired_cells.reference_class = {{ side }}_cells.reference_class
            and paired_cells.{{ side }}_class = {{ side }}_cells.predicted_class
            and {{ side }}_cells.side = '{{ side }}'
    {% endfor %}
    where model_cells.metric = baseline_cells.metric
    group by paired_cells.pair_id, paired_cells.stratum_id, model_cells.metric
),

compared as (
    select * from proportion_comparisons
    union all
    select
        model_side.pair_id,
        model_side.stratum_id,
        model_side.class_label,
        model_side.metric,
        model_side.parameter,
        {% for side in sides %}
        {{ side }}_side.estimate as {{ side }}_estimate,
        {{ side }}_side.ci_lower as {{ side }}_lower,
        {{ side }}_side.ci_upper as {{ side }}_upper,
        {% endfor %}
        model_side.n,
        coalesce(model_side.undefined_reason, baseline_side.undefined_reason) as empty_reason,
        sqrt(test_strata.variance_factor * agreement_products.sum_of_squares) as std_error,
        {{ clinical_eval.damped_correlation(
            'agreement_products.sum_of_products', 'model_side.sum_of_squares', 'model_side.step',
            'baseline_side.sum_of_squares', 'baseline_side.step'
        ) }} as correlation,
        {{ clinical_eval.as_float('null') }} as mcnemar_deviate
    from agreement_metrics as model_side
    inner join agreement_metrics as baseline_side
        on
            model_side.pair_id = baseline_side.pair_id
            and model_side.stratum_id = baseline_side.stratum_id
            and model_side.metric = baseline_side.metric
    inner join test_strata
        on model_side.pair_id = test_strata.pair_id and model_side.stratum_id = test_strata.stratum_id
    left join agreement_products
        on
            model_side.pair_id = agreement_products.pair_id
            and model_side.stratum_id = agreement_products.stratum_id
            and model_side.metric = agreement_products.metric
    where model_side.side = 'model' and baseline_side.side = 'baseline'
),

differences as (
    select
        compared.*,
        test_strata.z,
        model_estimate - baseline_estimate as estimate,
        {{ clinical_eval.difference_lower(*limits, correlation='correlation') }} as ci_lower,
        {{ clinical_eval.difference_upper(*limits, correlation='correlation') }} as ci_upper
    from compared
    inner join test_strata on compared.pair_id = test_strata.pair_id and compared.stratum_id = test_strata.stratum_id
),

tested as (
    select
        differences.*,
        coalesce(
            mcnemar_deviate, {{ clinical_eval.deviate_from_limits('estimate', 'ci_lower', 'ci_upper', 'z') }}
        ) as deviate
    from differences
)

select
    pair_id,
    stratum_id,
    class_label,
    metric,
    parameter,
    model_estimate,
    baseline_estimate,
    estimate,
    ci_lower,
    ci_upper,
    case when estimate is not null then std_error end as std_error,
    n,
    case when mcnemar_deviate is null then 'paired mover' else 'paired mover, mcnemar' end as method,
    case when estimate is null then empty_reason end as undefined_reason,
    {{ clinical_eval.two_sided_p('deviate') }} as p_value
from tested
