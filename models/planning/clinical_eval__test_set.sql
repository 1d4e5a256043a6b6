{{ clinical_eval.configure('result') }}

{% set plan = clinical_eval.setting('test_set', {}) %}
{% set assumed = plan.get('assumed') or {} %}
{% do clinical_eval.check_assumed(assumed) %}

with run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
    where stratum_id = 0
),

metrics as (
    select * from {{ ref('clinical_eval', 'clinical_eval__metrics') }}
    where stratifier = 'overall' and metric in ('sensitivity', 'ppv')
),

settings as (
    select
        {% for name in ['prevalence', 'sensitivity', 'ppv'] %}
        {{ clinical_eval.number_literal(assumed.get(name)) }} as {{ name }},
        {% endfor %}
        {{ clinical_eval.number_literal(plan.get('target_margin') or 0.05) }} as target_margin,
        z
    from run
),

-- The assumed values describe the positive class; together they also fix the negative one.
assumed_table as (
    select
        *,
        prevalence * coalesce(sensitivity, ppv, 0.5) / coalesce(ppv, sensitivity, 0.5) as selected,
        1 - prevalence - prevalence * sensitivity * (1 - ppv) / ppv as true_negatives
    from settings
),

planned_metrics as (
    {{ clinical_eval.inline_rows({'metric': 'text'}, [['sensitivity'], ['ppv']]) }}
),

sizes as (
    select
        pair_id,
        sum(n * in_test_set) as charts,
        sum(n * in_population) as population
    from cells
    group by pair_id
),

predicted as (
    select
        pair_id,
        predicted_class,
        sum(n) as patients
    from cells
    where in_population = 1
    group by pair_id, predicted_class
),

-- A value that nobody assumed is 0.5, which needs the most charts. `share` is the part of all charts that
-- enters the metric's denominator.
plans as (
    select
        variables.variable,
        pairs.model,
        classes.class_label,
        planned_metrics.metric,
        assumed_table.target_margin,
        assumed_table.z,
        coalesce(sizes.charts, 0) as charts,
        coalesce(case
            when variables.variable_type <> 'binary' or classes.class_id = 1
                then case when planned_metrics.metric = 'ppv' then assumed_table.ppv else assumed_table.sensitivity end
            when planned_metrics.metric = 'ppv'
                then {{ clinical_eval.divide('assumed_table.true_negatives', '1 - assumed_table.selected') }}
            else assumed_table.true_negatives / (1 - assumed_table.prevalence)
        end, 0.5) as assumed_value,
        case
            when variables.variable_type <> 'binary' or assumed_table.prevalence is null
                then {{ clinical_eval.divide('predicted.patients', 'sizes.population') }}
            when planned_metrics.metric = 'ppv' and classes.class_id = 1 then assumed_table.selected
            when planned_metrics.metric = 'ppv' then 1 - assumed_table.selected
            when classes.class_id = 1 then assumed_table.prevalence
            else 1 - assumed_table.prevalence
        end as assumed_share
    from variables
    inner join classes on variables.variable_id = classes.variable_id
    cross join planned_metrics
    cross join assumed_table
    left join pairs on variables.variable_id = pairs.variable_id
    left join sizes on pairs.pair_id = sizes.pair_id
    left join predicted on pairs.pair_id = predicted.pair_id and classes.class_id = predicted.predicted_class
),

margins as {{ clinical_eval.computed_once() }} (
    select
        plans.*,
        coalesce(metrics.n, 0) as n,
        metrics.undefined_reason,
        (metrics.ci_upper - metrics.ci_lower) / 2 as margin,
        case when metrics.ci_lower is null then plans.assumed_value else metrics.estimate end as estimate
    from plans
    left join metrics
        on plans.variable = metrics.variable
        and plans.model = metrics.model
        and plans.class_label = metrics.class_label
        and plans.metric = metrics.metric
),

-- The size that the observed margin implies is the denominator itself without weights, and allows for them with.
denominators as (
    select
        *,
        {{ clinical_eval.wilson_size('estimate', 'target_margin', 'z') }} as denominator_needed,
        case
            when margin is null then assumed_share
            else {{ clinical_eval.divide(clinical_eval.wilson_size('estimate', 'margin', 'z'), 'charts') }}
        end as denominator_per_chart
    from margins
),

needs as {{ clinical_eval.computed_once() }} (
    select
        *,
        case
            when denominator_per_chart > 1e-9 then ceil(denominator_needed / denominator_per_chart - 1e-6)
        end as charts_wanted
    from denominators
),

-- A plan that the charts in hand have already outrun, with nothing to measure, was wrong.
credible_needs as (
    select
        *,
        case when margin is not null or charts_wanted > charts then charts_wanted end as charts_needed
    from needs
),

test_set as (
    select
        variable,
        model,
        class_label,
        metric,
        case when margin is null then 'assumed' else 'observed' end as basis,
        estimate,
        {{ clinical_eval.as_int('charts') }} as charts,
        {{ clinical_eval.as_int('n') }} as n,
        margin,
        target_margin,
        {{ clinical_eval.as_int('charts_needed') }} as charts_needed,
        {{ clinical_eval.as_int('case when charts_needed < charts then 0 else charts_needed - charts end') }}
            as charts_to_abstract,
        case
            when margin is not null and charts_needed is null then 'the interval is too wide to plan from'
            when margin is not null then null
            when charts > 0 then undefined_reason
            when charts_needed is null then 'no labels, predictions or assumed prevalence for the class'
            else 'no labels yet'
        end as undefined_reason
    from credible_needs
)

{{ clinical_eval.publish('test_set', keys=['variable', 'model', 'class_label', 'metric']) }}
