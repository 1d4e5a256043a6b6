{{ clinical_eval.configure('working') }}

{% set classes = ['positive', 'negative'] %}
{% set losses = ['brier', 'log_loss'] %}

{# How one patient of each class moves a metric, per unit of weight, before dividing by the metric's denominator. #}
{% set influences = {
    'precision': ('ppv - average_precision + gain_below', 'loss_below'),
    'brier': ('positive_brier - brier', 'negative_brier - brier'),
    'log_loss': ('positive_log_loss - log_loss', 'negative_log_loss - log_loss'),
    'oe': ('1 - oe_ratio * positive_risk', 'oe_ratio * negative_risk'),
} %}

{# step is how far one more unlucky chart would move the estimate; widening allows for few positives. #}
{% set metrics = {
    'auroc': {'step': '0.4 * class_share', 'reason': 'ranking_reason', 'method': 'delong, wilson on effective size'},
    'average_precision': {
        'step': '0.75 * class_share', 'widening': '1 + ' ~ clinical_eval.divide(5, 'positives'),
        'reason': 'ranking_reason', 'method': 'linearised, wilson on effective size',
    },
    'brier': {'step': 'chart_share', 'method': 'linearised, skewed'},
    'log_loss': {'step': '4 * chart_share', 'method': 'linearised, skewed'},
    'oe_ratio': {
        'step': clinical_eval.divide('chart_share * total_weight', 'expected'),
        'reason': "case when expected = 0 then 'no events expected' end", 'method': 'linearised, skewed',
    },
} %}
{% set from_bottom = 'partition by pair_id, stratum_id order by lowest'
    ~ ' rows between unbounded preceding and current row' %}

with score_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_cells') }}
),

score_groups as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_groups') }}
),

-- The patients at or above a cell's average positive. In a true tie that is the whole cell: the step sum.
reached as (
    select
        *,
        case
            when lowest = highest or positives = 0 then weighted_tp
            else weighted_tp - (positive_weight - positive_squares / positive_weight) / 2
        end as tp_reached,
        case
            when lowest = highest then weighted_fp
            else weighted_fp - negative_weight * concordance
        end as fp_reached,
        {% for class in classes %}
        least({{ clinical_eval.without_underflow(class ~ '_score') }}, 1) as {{ class }}_risk{{ ',' if not loop.last }}
        {% endfor %}
    from score_cells
),

terms as (
    select
        *,
        {% for class in classes %}
        {% for loss in losses %}
        {{ clinical_eval.score_loss(loss, class, class ~ '_risk') }} as {{ class }}_{{ loss }},
        {% endfor %}
        {% endfor %}
        tp_reached / (tp_reached + fp_reached) as ppv,
        -- A patient changes the precision of every positive ranked at or below them.
        sum(positive_weight * fp_reached / power(tp_reached + fp_reached, 2)) over ({{ from_bottom }}) as gain_below,
        sum(positive_weight * tp_reached / power(tp_reached + fp_reached, 2)) over ({{ from_bottom }}) as loss_below
    from reached
),

totals as (
    select
        pair_id,
        stratum_id,
        max(has_many_scores) as has_many_scores,
        {% for class in classes %}
        sum({{ class }}s) as {{ class }}s,
        sum({{ class }}_weight) as {{ class }}_weight,
        sum({{ class }}_squares) as {{ class }}_squares,
        {% endfor %}
        {% for loss in losses %}
        sum(positive_weight * positive_{{ loss }} + negative_weight * negative_{{ loss }}) as {{ loss }}_sum,
        {% endfor %}
        sum(positive_weight * positive_placement) as placement_sum,
        sum(positive_weight * ppv) as ppv_sum,
        sum(positive_weight * positive_risk + negative_weight * negative_risk) as expected,
        sum(case when {{ clinical_eval.is_clipped_cell() }} then positives + negatives else 0 end) as clipped
    from terms
    group by pair_id, stratum_id
),

estimates as (
    select
        *,
        {{ clinical_eval.as_int('positives + negatives') }} as n,
        positive_weight + negative_weight as total_weight,
        {{ clinical_eval.chart_share() }} as chart_share,
        {{ clinical_eval.class_share() }} as class_share,
        {{ clinical_eval.ranking_reason() }} as ranking_reason,
        case when positives > 0 and negatives > 0 then least(1, placement_sum / positive_weight) end as auroc,
        case when positives > 0 and negatives > 0 then least(1, ppv_sum / positive_weight) end as average_precision,
        {% for loss in losses %}
        {{ loss }}_sum / (positive_weight + negative_weight) as {{ loss }},
        {% endfor %}
        positive_weight / nullif(expected, 0) as oe_ratio
    from totals
),

spreads as (
    select
        terms.pair_id,
        terms.stratum_id,
        {% for name, (positive, negative) in influences.items() %}
        sum(
            terms.positive_squares * power({{ positive }}, 2) + terms.negative_squares * power({{ negative }}, 2)
        ) as {{ name }}_spread,
        {% endfor %}
        {% for class in classes %}
        sum(
            terms.{{ class }}_squares * power(terms.{{ class }}_placement - estimates.auroc, 2)
        ) as {{ class }}_spread{{ ',' if not loop.last }}
        {% endfor %}
    from terms
    inner join estimates on terms.pair_id = estimates.pair_id and terms.stratum_id = estimates.stratum_id
    group by terms.pair_id, terms.stratum_id
),

-- Every stratum of a model that has scores gets rows, even one where nobody has a score.
gathered as (
    select
        score_groups.pair_id,
        score_groups.stratum_id,
        score_groups.score_type,
        score_groups.is_weighted,
        score_groups.test_set_n,
        score_groups.variance_factor,
        score_groups.z,
        {% for column in metrics | list + [
            'has_many_scores', 'positives', 'negatives', 'positive_weight', 'negative_weight', 'total_weight',
            'positive_squares', 'negative_squares', 'expected', 'clipped', 'chart_share', 'class_share',
            'ranking_reason'
        ] %}
        estimates.{{ column }},
        {% endfor %}
        {% for name in influences | list + classes %}
        spreads.{{ name }}_spread,
        {% endfor %}
        coalesce(estimates.n, 0) as n
    from score_groups
    left join estimates on score_groups.pair_id = estimates.pair_id and score_groups.stratum_id = estimates.stratum_id
    left join spreads on score_groups.pair_id = spreads.pair_id and score_groups.stratum_id = spreads.stratum_id
    where score_groups.pair_id in (select totals.pair_id from totals)
),

variances as (
    select
        *,
        case when ranking_reason is null then {{ clinical_eval.delong_variance() }} end as auroc_variance,
        case
            when ranking_reason is null
                then {{ clinical_eval.score_variance_factor('n') }} * precision_spread / power(positive_weight, 2)
        end as average_precision_variance,
        {% for loss in losses %}
        {{ clinical_eval.score_variance_factor('n') }} * {{ loss }}_spread
        / power(total_weight, 2) as {{ loss }}_variance,
        {% endfor %}
        {{ clinical_eval.score_variance_factor('n') }} * oe_spread / nullif(power(expected, 2), 0) as oe_ratio_variance
    from gathered
),

stacked as (
    {% for metric, definition in metrics.items() %}
    select
        pair_id,
        stratum_id,
        n,
        z,
        test_set_n,
        has_many_scores,
        clipped,
        {{ clinical_eval.as_text("'" ~ metric ~ "'") }} as metric,
        {{ metric }} as estimate,
        case when n > 1 then {{ metric }}_variance end as sampling_variance,
        {{ clinical_eval.as_float(definition.get('widening', 1)) }} as widening,
        {{ definition.step }} as step,
        {{ clinical_eval.as_text(definition.get('reason', 'null')) }} as reason,
        {{ clinical_eval.as_text("'" ~ definition.method ~ "'") }} as method
    from variances
    {{ "where score_type = 'probability'" if metric in losses + ['oe_ratio'] }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

sized as (
    select
        *,
        case
            when metric in ('auroc', 'average_precision')
                then {{ clinical_eval.effective_size('estimate', 'widening * sampling_variance', 'step') }}
        end as wilson_size
    from stacked
),

limited as (
    select
        *,
        coalesce(
            {{ clinical_eval.wilson_lower('estimate', 'wilson_size', 'z') }},
            {{ clinical_eval.skewed_lower('estimate', 'sampling_variance', 'step', 'z') }}
        ) as ci_lower,
        coalesce(
            {{ clinical_eval.wilson_upper('estimate', 'wilson_size', 'z') }},
            {{ clinical_eval.skewed_upper('estimate', 'sampling_variance', 'step', 'z') }}
        ) as ci_upper
    from sized
),

prevalences as (
    select
        pair_id,
        stratum_id,
        n,
        test_set_n,
        is_weighted,
        variance_factor,
        z,
        {% for class, side, one in [('positive', 'hits', 'hit'), ('negative', 'misses', 'miss')] %}
        {{ class }}s as {{ side }},
        {{ class }}_weight as weighted_{{ side }},
        {{ class }}_squares as squared_{{ side }},
        chart_share * total_weight as next_{{ one }}_weight{{ ',' if not loop.last }}
        {% endfor %}
    from gathered
),

{{ clinical_eval.estimate_proportions('prevalences') }}

select
    pair_id,
    stratum_id,
    {{ clinical_eval.as_text('null') }} as class_label,
    metric,
    {{ clinical_eval.as_float('null') }} as parameter,
    estimate,
    ci_lower,
    case when metric = 'brier' and ci_upper > 1 then 1 else ci_upper end as ci_upper,
    sqrt(sampling_variance) as std_error,
    n,
    method || case when has_many_scores = 1 then ', from score cells' else '' end as method,
    case
        when n = 0 then 'no scored patients'
        when reason is not null then reason
        when n = 1 then 'only one patient'
    end as undefined_reason,
    {{ clinical_eval.as_float('null') }} as numerator,
    {{ clinical_eval.as_float('null') }} as denominator,
    test_set_n - n as unanswered,
    case
        when metric = 'auroc' and estimate < 0.5 - 1e-9
            then 'below 0.5: the labels may be swapped, or the score may run the other way'
        when metric = 'log_loss' and clipped > 0
            then 'probabilities of 0 or 1 clipped: ' || {{ clinical_eval.as_text(clinical_eval.as_int('clipped')) }}
    end as note
from limited

union all

select
    pair_id,
    stratum_id,
    {{ clinical_eval.as_text('null') }} as class_label,
    'average_precision_baseline' as metric,
    {{ clinical_eval.as_float('null') }} as parameter,
    estimate,
    ci_lower,
    ci_upper,
    std_error,
    n,
    method,
    case when n = 0 then 'no scored patients' end as undefined_reason,
    weighted_hits as numerator,
    weighted_hits + weighted_misses as denominator,
    test_set_n - n as unanswered,
    {{ clinical_eval.as_text('null') }} as note
from prevalences_estimated
