{{ clinical_eval.configure('result') }}

{% set methods = {
    'naive': 'wilson',
    'labels_only': none,
    'ppi': 'mover, nested sample',
    'rogan_gladen': 'fieller, nested sample',
} %}

with run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__strata') }}
),

counts as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__population_counts') }}
),

shares as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__population_shares') }}
),

estimators as (
    {{ clinical_eval.inline_rows({'estimator': 'text', 'estimator_method': 'text'}, methods.items() | list) }}
),

-- Unequal weights that stand for patients whom the model never saw: its own patients are then a skewed sample.
skewed_populations as (
    select distinct pair_id
    from counts
    where
        stratum_id = 0
        and charts * squared_charts > power(weighted_charts, 2) * (1 + 1e-9)
        and (charts + unknown_labels >= population or (2 * charts > population and weighted_charts > 1.5 * population))
),

-- A side with no chart borrows the other side's rate, and could be anything from 0 to 1.
ingredients as (
    select
        counts.pair_id,
        counts.stratum_id,
        counts.class_label,
        counts.charts,
        counts.population,
        counts.unanswered,
        counts.unknown_labels,
        shares.labelled_method,
        {% for share in ['labelled', 'tpr', 'fpr'] %}
        shares.{{ share }},
        shares.{{ share }}_se,
        shares.{{ share }}_lower,
        shares.{{ share }}_upper,
        {% endfor %}
        {% for share in ['ppv', 'omission'] %}
        coalesce(shares.{{ share }}, shares.labelled) as {{ share }},
        coalesce(shares.{{ share }}_se, shares.labelled_se) as {{ share }}_se,
        coalesce(shares.{{ share }}_lower, 0) as {{ share }}_lower,
        coalesce(shares.{{ share }}_upper, 1) as {{ share }}_upper,
        {% endfor %}
        shares.tpr - shares.fpr as youden,
        {{ clinical_eval.divide('counts.selected', 'counts.population - counts.unanswered') }} as answered_share,
        {{ clinical_eval.divide('counts.selected', 'counts.population') }} as selected_share,
        {{ clinical_eval.unsampled_factor(
            'counts.weighted_tp + counts.weighted_fp', 'counts.squared_tp + counts.squared_fp', 'counts.selected'
        ) }} as ppv_factor,
        {{ clinical_eval.unsampled_factor(
            'counts.weighted_fn + counts.weighted_tn', 'counts.squared_fn + counts.squared_tn',
            'counts.population - counts.selected'
        ) }} as omission_factor,
        {{ clinical_eval.unsampled_factor('counts.weighted_charts', 'counts.squared_charts', 'counts.population') }}
            as factor,
        case when skewed_populations.pair_id is null then 0 else 1 end as is_skewed
    from counts
    left join shares
        on
            counts.pair_id = shares.pair_id
            and counts.stratum_id = shares.stratum_id
            and counts.class_label = shares.class_label
    left join skewed_populations on counts.pair_id = skewed_populations.pair_id
),

reasons as {{ clinical_eval.computed_once() }} (
    select
        ingredients.*,
        estimators.*,
        run.z,
        case
            when estimators.estimator <> 'naive' and ingredients.labelled is null then 'no labelled patients'
            when estimators.estimator = 'labels_only' then null
            when ingredients.is_skewed = 1 then 'predictions cover only the weighted sample'
            when estimators.estimator = 'naive' and ingredients.answered_share is null then 'no answered patients'
            when estimators.estimator <> 'rogan_gladen' then null
            when ingredients.tpr is null then 'no reference positives'
            when ingredients.fpr is null then 'no reference negatives'
            when ingredients.youden <= 1e-9 then 'the model is no better than chance'
        end as undefined_reason
    from ingredients
    cross join estimators
    cross join run
),

-- For a yes-or-no prediction the tuned power is ppv - omission, which turns PPI++ (Angelopoulos, Duchi and
-- Zrnic 2023) into the average of the two rates over the population's predictions.
estimates as {{ clinical_eval.computed_once() }} (
    select
        *,
        case
            when undefined_reason is not null then null
            when estimator = 'naive' then answered_share
            when estimator = 'labels_only' then labelled
            when estimator = 'ppi' then least(1, selected_share * ppv + (1 - selected_share) * omission)
            else greatest(0, least(1, (selected_share - fpr) / nullif(youden, 0)))
        end as estimate,
        case when estimator = 'naive' then population - unanswered else population end as counted,
        selected_share * ppv_factor as ppv_scale,
        (1 - selected_share) * omission_factor as omission_scale
    from reasons
),

-- The error that would be left if every patient were abstracted.
population_errors as {{ clinical_eval.computed_once() }} (
    select
        *,
        sqrt(estimate * (1 - estimate) / nullif(counted, 0)) as population_se,
        estimate - {{ clinical_eval.wilson_lower('estimate', 'counted', 'z') }} as population_down,
        {{ clinical_eval.wilson_upper('estimate', 'counted', 'z') }} - estimate as population_up
    from estimates
),

ppi_errors as {{ clinical_eval.computed_once() }} (
    select
        *,
        {{ clinical_eval.in_quadrature(
            'population_down', 'ppv_scale * (ppv - ppv_lower)', 'omission_scale * (omission - omission_lower)'
        ) }} as ppi_down,
        {{ clinical_eval.in_quadrature(
            'population_up', 'ppv_scale * (ppv_upper - ppv)', 'omission_scale * (omission_upper - omission)'
        ) }} as ppi_up
    from population_errors
),

-- A power of 0 gives the labels alone, so the tuned interval is held to their width.
tuned as (
    select
        *,
        least(1, (labelled_upper - labelled_lower) / nullif(ppi_down + ppi_up, 0)) as narrowing
    from ppi_errors
),

errors as {{ clinical_eval.computed_once() }} (
    select
        *,
        case estimator
            when 'naive' then population_se
            when 'labels_only' then labelled_se
            when 'ppi'
                then {{ clinical_eval.in_quadrature(
                    'population_se', 'ppv_scale * ppv_se', 'omission_scale * omission_se'
                ) }}
            else {{ clinical_eval.in_quadrature(
                'population_se',
                'factor * estimate * tpr_se / nullif(youden, 0)',
                'factor * (1 - estimate) * fpr_se / nullif(youden, 0)'
            ) }}
        end as std_error,
        case estimator
            when 'naive' then population_down
            when 'labels_only' then labelled - labelled_lower
            when 'ppi' then narrowing * ppi_down
            else {{ clinical_eval.fieller_reach(
                '1 - estimate', 'youden', 'factor * (fpr_upper - fpr)', 'factor * (tpr_upper - tpr)', 'population_down'
            ) }}
        end as reach_down,
        case estimator
            when 'naive' then population_up
            when 'labels_only' then labelled_upper - labelled
            when 'ppi' then narrowing * ppi_up
            else {{ clinical_eval.fieller_reach(
                'estimate', 'youden', 'factor * (tpr - tpr_lower)', 'factor * (fpr - fpr_lower)', 'population_up'
            ) }}
        end as reach_up
    from tuned
),

limits as {{ clinical_eval.computed_once() }} (
    select
        *,
        case when estimate is not null then greatest(0, estimate - reach_down) end as ci_lower,
        case when estimate is not null then least(1, estimate + reach_up) end as ci_upper
    from errors
),

-- A labels-only interval narrows with the square root of the charts.
gains as (
    select
        *,
        case
            when estimator in ('ppi', 'rogan_gladen')
                then charts * (power((labelled_upper - labelled_lower) / nullif(ci_upper - ci_lower, 0), 2) - 1)
        end as gain
    from limits
),

corrected_estimates as (
    select
        pairs.variable,
        pairs.model,
        strata.stratifier,
        strata.stratum,
        gains.class_label,
        {{ clinical_eval.as_text("'prevalence'") }} as metric,
        {{ clinical_eval.as_float('null') }} as parameter,
        gains.estimator,
        gains.estimate,
        gains.ci_lower,
        gains.ci_upper,
        case when gains.estimate is not null then gains.std_error end as std_error,
        {{ clinical_eval.as_int("case when gains.estimator = 'naive' then gains.counted else gains.charts end") }} as n,
        coalesce(gains.estimator_method, gains.labelled_method, 'wilson') as method,
        gains.undefined_reason,
        gains.population,
        gains.unanswered,
        gains.unknown_labels,
        {{ clinical_eval.as_int('floor(gains.gain + 0.5)') }} as extra_charts
    from gains
    inner join pairs on gains.pair_id = pairs.pair_id
    inner join strata on gains.stratum_id = strata.stratum_id
)

{{ clinical_eval.publish(
    'corrected_estimates',
    keys=['variable', 'model', 'stratifier', 'stratum', 'class_label', 'metric', 'parameter', 'estimator']
) }}
