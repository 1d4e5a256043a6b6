{{ clinical_eval.configure('result') }}

{% set keys = 'pair_id, stratifier, class_label, metric' %}
{% set family = 'partition by ' ~ keys ~ ', rate' %}

with proportion_metrics as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__proportion_metrics') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

definitions as (
    {{ clinical_eval.inline_rows({'metric': 'text', 'rate': 'text', 'rates': 'int'}, [
        ['demographic_parity_difference', 'selection_rate', 1],
        ['demographic_parity_ratio', 'selection_rate', 1],
        ['equal_opportunity_difference', 'sensitivity', 1],
        ['equalized_odds_difference', 'sensitivity', 2],
        ['equalized_odds_difference', 'fpr', 2],
    ]) }}
),

stratum_rates as (
    select
        test_strata.pair_id,
        test_strata.variable,
        test_strata.model,
        test_strata.stratifier,
        test_strata.stratum_id,
        test_strata.stratum,
        test_strata.z,
        proportion_metrics.class_label,
        definitions.metric,
        definitions.rate,
        definitions.rates,
        proportion_metrics.estimate as p,
        proportion_metrics.ci_lower,
        proportion_metrics.ci_upper,
        proportion_metrics.std_error,
        proportion_metrics.n
    from proportion_metrics
    inner join definitions on proportion_metrics.metric = definitions.rate
    inner join test_strata
        on proportion_metrics.pair_id = test_strata.pair_id and proportion_metrics.stratum_id = test_strata.stratum_id
    where test_strata.stratum_id > 0
),

-- Some pair of strata differs by chance, so the limit towards "no gap" is Bonferroni's over all the pairs.
defined as (
    select
        stratum_rates.*,
        count(*) over ({{ family }}) as k,
        (1 - run.confidence_level) / nullif(
            rates * count(*) over ({{ family }}) * (count(*) over ({{ family }}) - 1), 0
        ) as tail
    from stratum_rates
    cross join run
    where p is not null
),

deviates as (
    select
        defined.*,
        -{{ clinical_eval.normal_quantile('tail') }} as joint_z,
        {{ clinical_eval.size_from_limit('p', 'ci_lower', 'z') }} as lower_size,
        {{ clinical_eval.size_from_limit('p', 'ci_upper', 'z') }} as upper_size
    from defined
    where k > 1
),

widened as (
    select
        deviates.*,
        coalesce({{ clinical_eval.wilson_lower('p', 'lower_size', 'joint_z') }}, ci_lower) as joint_lower,
        coalesce({{ clinical_eval.wilson_upper('p', 'upper_size', 'joint_z') }}, ci_upper) as joint_upper
    from deviates
),

-- Only strata near an end can set a limit; keeping ten by each measure bounds the number of pairs.
ranked as (
    select
        widened.*,
        {% for end, measures in {
            'high': ['-p', '-joint_lower', '-ci_upper'], 'low': ['p', 'joint_upper', 'ci_lower']
        }.items() %}
        {% for measure in measures %}
        row_number() over (
            {{ family }} order by floor(1e12 * {{ measure }} + 0.5), stratum_id
        ) as {{ end }}_rank_{{ loop.index }},
        {% endfor %}
        {% endfor %}
        sum(n) over (partition by {{ keys }}) as total_n
    from widened
),

contrasts as (
    select
        high.pair_id,
        high.stratifier,
        high.class_label,
        high.metric,
        high.rate,
        high.k,
        high.total_n,
        high.stratum as highest_stratum,
        low.stratum as lowest_stratum,
        high.high_rank_1 + low.low_rank_1 as extremity,
        high.p - low.p as gap,
        {{ clinical_eval.difference_lower(
            'high.p', 'high.joint_lower', 'high.joint_upper', 'low.p', 'low.joint_lower', 'low.joint_upper'
        ) }} as gap_lower,
        {{ clinical_eval.difference_upper(
            'high.p', 'high.ci_lower', 'high.ci_upper', 'low.p', 'low.ci_lower', 'low.ci_upper'
        ) }} as gap_upper,
        sqrt(power(high.std_error, 2) + power(low.std_error, 2)) as gap_error,
        low.p / nullif(high.p, 0) as ratio,
        {{ clinical_eval.ratio_lower('low.p', 'low.ci_lower', 'high.p', 'high.ci_upper') }} as ratio_lower,
        1 / greatest(
            {{ clinical_eval.ratio_lower('high.p', 'high.joint_lower', 'low.p', 'low.joint_upper') }}, 1
        ) as ratio_upper,
        sqrt(power(low.std_error * high.p, 2) + power(high.std_error * low.p, 2))
        / nullif(high.p * high.p, 0) as ratio_error
    from ranked as high
    inner join ranked as low
        on
            high.pair_id = low.pair_id and high.stratifier = low.stratifier and high.class_label = low.class_label
            and high.metric = low.metric and high.rate = low.rate and high.stratum_id <> low.stratum_id
    where
        least(high.high_rank_1, high.high_rank_2, high.high_rank_3) <= 10
        and least(low.low_rank_1, low.low_rank_2, low.low_rank_3) <= 10
),

ordered as (
    select
        contrasts.*,
        row_number() over (
            partition by {{ keys }}
            order by
                floor(1e12 * gap + 0.5) desc, extremity asc, rate asc,
                {{ clinical_eval.sortable('highest_stratum') }} asc
        ) as gap_rank
    from contrasts
),

{% set is_ratio = "metric = 'demographic_parity_ratio'" %}
extremes as (
    select
        {{ keys }},
        count(distinct rate) as rates,
        max(k) as strata_compared,
        max(total_n) as n,
        max(case when gap_rank = 1 then highest_stratum end) as highest_stratum,
        max(case when gap_rank = 1 then lowest_stratum end) as lowest_stratum,
        max(case when gap_rank > 1 then null when {{ is_ratio }} then ratio_error else gap_error end) as std_error,
        case when {{ is_ratio }} then min(ratio) else max(gap) end as estimate,
        case when {{ is_ratio }} then min(ratio_lower) else greatest(max(gap_lower), 0) end as ci_lower,
        case when {{ is_ratio }} then min(ratio_upper) else max(gap_upper) end as ci_upper
    from ordered
    group by {{ keys }}
),

frame as (
    select distinct
        {{ keys }},
        variable,
        model,
        rates
    from stratum_rates
),

fairness as (
    select
        frame.variable,
        frame.model,
        frame.stratifier,
        frame.class_label,
        frame.metric,
        extremes.estimate,
        {% for column in ['ci_lower', 'ci_upper', 'std_error', 'highest_stratum', 'lowest_stratum'] %}
        case when extremes.estimate is not null then extremes.{{ column }} end as {{ column }},
        {% endfor %}
        {{ clinical_eval.as_int('coalesce(extremes.n, 0)') }} as n,
        extremes.strata_compared,
        'mover over all pairs of strata, bonferroni' as method,
        case
            when extremes.metric is null then 'fewer than two strata have the rate'
            when extremes.estimate is null then 'no predicted positives'
        end as undefined_reason
    from frame
    left join extremes
        on
            frame.pair_id = extremes.pair_id and frame.stratifier = extremes.stratifier
            and frame.class_label = extremes.class_label and frame.metric = extremes.metric
            and frame.rates = extremes.rates
)

{{ clinical_eval.publish('fairness', keys=['variable', 'model', 'stratifier', 'class_label', 'metric']) }}
