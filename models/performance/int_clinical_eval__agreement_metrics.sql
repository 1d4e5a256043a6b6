{{ clinical_eval.configure('working') }}

with agreement_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__agreement_cells') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

summed as (
    select
        pair_id,
        stratum_id,
        side,
        metric,
        empty_reason,
        {{ clinical_eval.as_int('sum(n)') }} as n,
        max(estimate) as estimate,
        max(lowest) as lowest,
        sum(weight_squares * influence * influence) as sum_of_squares,
        greatest(
            (max(next_weight * influence) - min(next_weight * influence)) / (1 - max(lowest)),
            sum(weight_squares) / nullif(power(max(total_weight), 2), 0)
        ) as scaled_step
    from agreement_cells
    group by pair_id, stratum_id, side, metric, empty_reason
),

-- On a scale from the metric's least value to 1.
scaled as (
    select
        summed.*,
        test_strata.z,
        test_strata.is_weighted,
        case
            when summed.estimate is not null then sqrt(test_strata.variance_factor * summed.sum_of_squares)
        end as std_error,
        {{ clinical_eval.clamp('(summed.estimate - summed.lowest) / (1 - summed.lowest)', 0, 1) }} as p
    from summed
    inner join test_strata on summed.pair_id = test_strata.pair_id and summed.stratum_id = test_strata.stratum_id
),

sized as (
    select
        scaled.*,
        {{ clinical_eval.effective_size('p', 'power(std_error / (1 - lowest), 2)', 'scaled_step') }} as effective_n
    from scaled
),

{% set loss = clinical_eval.eased('1 - p', 'effective_n') %}
bounded as (
    select
        sized.*,
        lowest + (1 - lowest) * {{ clinical_eval.wilson_lower('p', 'effective_n', 'z') }} as ci_lower,
        1 - (1 - lowest) * {{ clinical_eval.wilson_lower(loss, 'effective_n', 'z') }} as ci_upper
    from sized
)

select
    pair_id,
    stratum_id,
    side,
    {{ clinical_eval.as_text('null') }} as class_label,
    metric,
    {{ clinical_eval.as_float('null') }} as parameter,
    {% for column in ['estimate', 'ci_lower', 'ci_upper'] %}
    {{ clinical_eval.clamp(column, -1, 1) }} as {{ column }},
    {% endfor %}
    std_error,
    n,
    'delta method, wilson on the effective size' as method,
    case when n = 0 then 'no patients' when estimate is null then empty_reason end as undefined_reason,
    {{ clinical_eval.as_float('null') }} as numerator,
    {{ clinical_eval.as_float('null') }} as denominator,
    0 as unanswered,
    sum_of_squares,
    scaled_step * (1 - lowest) as step
from bounded
