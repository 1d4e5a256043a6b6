{{ clinical_eval.configure('working') }}

{% set table = 'partition by pair_id, stratum_id, side' %}

with matrix_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__matrix_cells') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

sized as (
    select
        matrix_cells.*,
        sum(weight_sum) over ({{ table }}) as total_weight
    from matrix_cells
),

-- No answer is as far as can be from every level.
shares as (
    select
        sized.*,
        variables.variable_type,
        {{ clinical_eval.divide('sized.weight_sum', 'sized.total_weight') }} as p,
        case when sized.reference_class = sized.predicted_class then 1 else 0 end as agrees,
        case
            when sized.predicted_class < 0 then 1
            else {{ clinical_eval.divide(
                'abs(sized.reference_class - sized.predicted_class)', 'variables.declared_levels - 1'
            ) }}
        end as distance
    from sized
    inner join pairs on sized.pair_id = pairs.pair_id
    inner join variables on pairs.variable_id = variables.variable_id
),

margins as (
    select
        shares.*,
        sum(p) over ({{ table }}, reference_class) as row_share,
        sum(p) over ({{ table }}, predicted_class) as column_share,
        sum(p * agrees) over ({{ table }}, reference_class) as row_hits,
        sum(p * agrees) over ({{ table }}, predicted_class) as column_hits
    from shares
),

-- Both margins of the cell's reference class, and both of its predicted class.
crossed as (
    select
        margins.*,
        sum(agrees * column_share) over ({{ table }}, reference_class) as row_class_predicted,
        sum(agrees * row_share) over ({{ table }}, predicted_class) as column_class_actual
    from margins
),

totals as (
    select
        crossed.*,
        sum(case when agrees = 1 and row_share > 0 then 1 else 0 end) over ({{ table }}) as reference_classes,
        sum(
            case when reference_class = 1 and column_share > 0 then 1 else 0 end
        ) over ({{ table }}) as predicted_classes,
        sum(case when agrees = 1 and row_share + column_share > 0 then 1 else 0 end) over ({{ table }}) as seen_classes,
        sum(agrees * (p - row_share * column_share)) over ({{ table }}) as covariance,
        1 - sum(p * row_share) over ({{ table }}) as row_variance,
        1 - sum(p * column_share) over ({{ table }}) as column_variance,
        sum(agrees * p / nullif(row_share, 0)) over ({{ table }}) as recall_sum,
        sum(agrees * 2 * p / nullif(row_share + column_share, 0)) over ({{ table }}) as f1_sum
    from crossed
),

disagreements as (
    {% for metric, distance in {
        'kappa': '1 - agrees', 'kappa_linear': 'distance', 'kappa_quadratic': 'distance * distance'
    }.items() %}
    select
        totals.*,
        '{{ metric }}' as metric,
        {{ distance }} as loss
    from totals
    {{ "where variable_type = 'ordinal'" if metric != 'kappa' }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

kappas as (
    select
        disagreements.*,
        sum(loss * p) over ({{ table }}, metric) as observed_loss,
        nullif(sum(loss * row_share * column_share) over ({{ table }}, metric), 0) as chance_loss,
        sum(loss * column_share) over ({{ table }}, metric, reference_class) as row_loss,
        sum(loss * row_share) over ({{ table }}, metric, predicted_class) as column_loss
    from disagreements
),

-- Each metric with its derivative in the cell's share, for the delta method, and the least value it can take.
{% set keys -%}
    pair_id, stratum_id, side, reference_class, predicted_class, n, weight_squares, next_weight, total_weight, p
{%- endset %}
gradients as (
    -- Cohen (1960, 1968); the variance is that of Fleiss, Cohen and Everitt (1969).
    select
        {{ keys }},
        metric,
        1 - observed_loss / chance_loss as estimate,
        (observed_loss * (row_loss + column_loss) / chance_loss - loss) / chance_loss as gradient,
        1 - 1 / chance_loss as lowest,
        'both sources give one and the same value' as empty_reason
    from kappas
    union all
    -- Gorodkin (2004), which is Matthews' coefficient for two classes.
    select
        {{ keys }},
        'mcc' as metric,
        case
            when reference_classes > 1 and predicted_classes > 1 then covariance / sqrt(row_variance * column_variance)
        end as estimate,
        case
            when reference_classes > 1 and predicted_classes > 1
                then (
                    agrees - row_class_predicted - column_class_actual
                    + covariance * (row_share / row_variance + column_share / column_variance)
                ) / sqrt(row_variance * column_variance)
        end as gradient,
        -1 as lowest,
        'one source gives a single value' as empty_reason
    from totals
    union all
    select
        {{ keys }},
        'balanced_accuracy' as metric,
        case when reference_classes > 1 then recall_sum / reference_classes end as estimate,
        (agrees - row_hits / nullif(row_share, 0)) / nullif(row_share * reference_classes, 0) as gradient,
        0 as lowest,
        'fewer than two reference classes' as empty_reason
    from totals
    union all
    select
        {{ keys }},
        'macro_f1' as metric,
        f1_sum / nullif(seen_classes, 0) as estimate,
        2 * (
            (agrees - row_hits / nullif(row_share + row_class_predicted, 0))
            / nullif(row_share + row_class_predicted, 0)
            - coalesce(column_hits / nullif(power(column_share + column_class_actual, 2), 0), 0)
        ) / nullif(seen_classes, 0) as gradient,
        0 as lowest,
        'no patients' as empty_reason
    from totals
)

-- influence: how far the estimate moves for each unit of weight added to the cell.
select
    pair_id,
    stratum_id,
    side,
    reference_class,
    predicted_class,
    metric,
    estimate,
    lowest,
    empty_reason,
    n,
    total_weight,
    weight_squares,
    next_weight,
    (gradient - sum(p * gradient) over ({{ table }}, metric)) / nullif(total_weight, 0) as influence
from gradients
