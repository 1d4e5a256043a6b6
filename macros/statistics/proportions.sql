{#
    The CTEs that turn counts into proportions with limits; the last is named `<rows>_estimated`.

    `rows` has, for hits and for misses, the count, the sum of weights, the sum of squared weights and the weight
    that one more chart would have (hits, weighted_hits, squared_hits, next_hit_weight, and so on), with
    is_weighted, variance_factor and z. It gains estimate, std_error, ci_lower, ci_upper and method.

    Unweighted: Wilson. Weighted, with ten hits and ten misses: logit limits on the linearised standard error, as
    R's survey gives. With fewer, hits and misses are each divided by their typical weight, counting one more chart
    that was not seen; Wilson's limits on those counts are then carried back through the odds.
#}
{% macro estimate_proportions(rows, use_logit='1 = 1') -%}
{{ rows }}_scaled as (
    select
        {{ rows }}.*,
        {{ clinical_eval.divide('weighted_hits', 'weighted_hits + weighted_misses') }} as estimate,
        sqrt(variance_factor * (squared_hits * power(weighted_misses, 2) + squared_misses * power(weighted_hits, 2)))
        / nullif(power(weighted_hits + weighted_misses, 2), 0) as std_error,
        {{ clinical_eval.divide(
            'squared_hits + power(next_hit_weight, 2)', 'weighted_hits + next_hit_weight'
        ) }} as hit_scale,
        {{ clinical_eval.divide(
            'squared_misses + power(next_miss_weight, 2)', 'weighted_misses + next_miss_weight'
        ) }} as miss_scale,
        case
            when is_weighted = 0 then 'wilson'
            when hits >= 10 and misses >= 10 and {{ use_logit }} then 'weighted logit'
            else 'weighted wilson'
        end as method
    from {{ rows }}
),

{{ rows }}_effective as (
    select
        {{ rows }}_scaled.*,
        weighted_hits / hit_scale + weighted_misses / miss_scale as effective_n,
        {{ clinical_eval.divide(
            'weighted_hits * miss_scale', 'weighted_hits * miss_scale + weighted_misses * hit_scale'
        ) }} as effective_p,
        case when method = 'weighted logit' then exp(z * std_error / (estimate * (1 - estimate))) end as odds_margin
    from {{ rows }}_scaled
),

{{ rows }}_bounded as {{ clinical_eval.computed_once() }} (
    select
        {{ rows }}_effective.*,
        {{ clinical_eval.wilson_lower(clinical_eval.eased('effective_p', 'effective_n'), 'effective_n', 'z') }} as effective_lower,
        1 - {{ clinical_eval.wilson_lower(clinical_eval.eased('1 - effective_p', 'effective_n'), 'effective_n', 'z') }}
            as effective_upper
    from {{ rows }}_effective
),

{{ rows }}_estimated as (
    select
        {{ rows }}_bounded.*,
        coalesce(
            {{ clinical_eval.scale_odds('estimate', '1 / odds_margin') }},
            {{ clinical_eval.scale_odds('effective_lower', 'hit_scale / miss_scale') }}
        ) as ci_lower,
        coalesce(
            {{ clinical_eval.scale_odds('estimate', 'odds_margin') }},
            {{ clinical_eval.scale_odds('effective_upper', 'hit_scale / miss_scale') }}
        ) as ci_upper
    from {{ rows }}_bounded
)
{%- endmacro %}

{# The proportion whose odds are `factor` times those of p. #}
{% macro scale_odds(p, factor) -%}
    ({{ p }} * ({{ factor }}) / ({{ p }} * ({{ factor }}) + (1 - {{ p }})))
{%- endmacro %}

{# In a group by over cells with n, weight_sum and weight_squares: the sums that estimate_proportions() takes. #}
{% macro count_hits(is_hit, is_miss) -%}
    {%- for side, condition in {'hits': is_hit, 'misses': is_miss}.items() %}
    {%- for prefix, measure in {'': 'n', 'weighted_': 'weight_sum', 'squared_': 'weight_squares'}.items() %}
    sum(
        case when {{ condition }} then {{ measure }} else 0 end
    ) as {{ prefix }}{{ side }}{{ ',' if not (loop.last and side == 'misses') }}
    {%- endfor %}
    {%- endfor %}
{%- endmacro %}
