{{ clinical_eval.configure('result') }}

{% set tables = clinical_eval.judged_tables() %}
{#- Float noise must not decide a figure that sits on its bound. #}
{% set slack = '1e-12' %}

with run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

{% for table in tables %}
{{ table }} as (
    select * from {{ ref('clinical_eval', 'clinical_eval__' ~ table) }}
),
{% endfor %}

criteria as (
    {{ clinical_eval.criteria_rows() }}
),

-- Every figure that can be judged, in one shape. A contrast names its other side.
figures as (
    {% for table in tables %}
    {% set no_text = clinical_eval.as_text('null') %}
    select
        '{{ table }}' as source_table,
        run_id,
        variable,
        model,
        {{ "'overall'" if table == 'replication' else 'stratifier' }} as stratifier,
        {{ {'replication': "'overall'", 'fairness': no_text}.get(table, 'stratum') }} as stratum,
        class_label,
        metric,
        {{ clinical_eval.as_float('null') if table == 'fairness' else 'parameter' }} as parameter,
        {{ 'baseline_model' if table == 'model_comparisons' else 'model' }} as other_model,
        {{ {'stratum_gaps': 'reference_stratum', 'model_comparisons': 'stratum'}.get(table, no_text) }}
            as other_stratum,
        estimate,
        ci_lower,
        ci_upper,
        n,
        method,
        undefined_reason
    from {{ table }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

current_figures as (
    select figures.*
    from figures
    inner join run on figures.run_id = run.run_id
),

test_sets as (
    select
        variable,
        model,
        n as charts
    from metrics
    where metric = 'completeness' and stratifier = 'overall'
),

matched as (
    select
        criteria.criterion,
        criteria.part,
        current_figures.*
    from criteria
    inner join current_figures
        on criteria.source_table = current_figures.source_table
        and criteria.variable = current_figures.variable
        and criteria.metric = current_figures.metric
    where
        (criteria.model is null or lower(criteria.model) = lower(current_figures.model))
        and (criteria.exempt_model is null or lower(criteria.exempt_model) <> lower(current_figures.model))
        and (criteria.stratifier is null or lower(criteria.stratifier) = lower(current_figures.stratifier))
        and (criteria.stratum is null or {{ clinical_eval.is_named('criteria.stratum', 'current_figures.stratum') }})
        and (criteria.parameter is null or criteria.parameter = current_figures.parameter)
        and (
            {{ clinical_eval.is_named('criteria.class_label', 'current_figures.class_label') }}
            or (criteria.class_label is null and criteria.default_class is null)
            or (criteria.class_label is null and coalesce(current_figures.class_label, 'positive') = 'positive')
        )
),

-- Like PPV, a model's hazard ratio of positive against negative rests on the answered patients alone.
left_out as (
    {% for metric in ['metric', "'hazard_ratio'", "'log_hazard_ratio'"] %}
    select
        variable,
        model,
        stratifier,
        stratum,
        class_label,
        {{ metric }} as metric,
        parameter,
        unanswered
    from metrics
    where unanswered > 0 {{ "and metrics.metric = 'ppv'" if not loop.first }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

checked as (
    select
        criteria.criterion,
        criteria.name,
        criteria.source_table,
        criteria.variable,
        coalesce(matched.model, criteria.model) as model,
        coalesce(matched.stratifier, criteria.stratifier) as stratifier,
        coalesce(matched.stratum, criteria.stratum) as stratum,
        coalesce(matched.class_label, criteria.class_label) as class_label,
        criteria.metric,
        coalesce(matched.parameter, criteria.parameter) as parameter,
        criteria.at_least,
        criteria.at_most,
        criteria.judge,
        matched.estimate,
        matched.ci_lower,
        matched.ci_upper,
        matched.n,
        matched.method,
        matched.undefined_reason,
        test_sets.charts,
        case when matched.criterion is null then 0 else 1 end as is_matched,
        coalesce(own_side.unanswered, other_side.unanswered, 0) as unanswered,
        case when criteria.judge = 'estimate' then matched.estimate else matched.ci_lower end as lowest,
        case when criteria.judge = 'estimate' then matched.estimate else matched.ci_upper end as highest
    from criteria
    cross join run
    left join matched on criteria.criterion = matched.criterion and criteria.part = matched.part
    left join test_sets on matched.variable = test_sets.variable and matched.model = test_sets.model
    {% for side, prefix in {'own_side': '', 'other_side': 'other_'}.items() %}
    left join left_out as {{ side }}
        on matched.variable = {{ side }}.variable
        and matched.{{ prefix }}model = {{ side }}.model
        and matched.stratifier = {{ side }}.stratifier
        and matched.{{ prefix }}stratum = {{ side }}.stratum
        and matched.metric = {{ side }}.metric
        and coalesce(matched.class_label, '') = coalesce({{ side }}.class_label, '')
        and coalesce(matched.parameter, -1) = coalesce({{ side }}.parameter, -1)
    {% endfor %}
),

findings as {{ clinical_eval.computed_once() }} (
    select
        *,
        case
            when is_matched = 0 then 'matches no result'
            when estimate is null then 'undefined'
            when highest < at_least - {{ slack }} or lowest > at_most + {{ slack }} then 'misses the bound'
            when unanswered > 0 then 'leaves out unanswered patients'
            when
                (at_least is null or lowest >= at_least - {{ slack }})
                and (at_most is null or highest <= at_most + {{ slack }})
                then 'meets the bound'
            when lowest is null or highest is null then 'has no interval'
            else 'the interval spans the bound'
        end as finding
    from checked
),

-- By what factor the test set must grow for the interval to clear each bound, if the estimate stays put.
growth as (
    select
        *,
        {{ clinical_eval.growth_to_clear('at_least', slack) }} as growth_at_least,
        {{ clinical_eval.growth_to_clear('at_most', slack) }} as growth_at_most
    from findings
),

settling as (
    select
        *,
        case
            when finding <> 'the interval spans the bound' then null
            when at_most is null or estimate < at_least - {{ slack }} then growth_at_least
            when at_least is null or estimate > at_most + {{ slack }} then growth_at_most
            when growth_at_least >= growth_at_most then growth_at_least
            when growth_at_least < growth_at_most then growth_at_most
        end as growth_needed
    from growth
),

verdicts as (
    select
        criterion,
        name,
        source_table,
        variable,
        model,
        stratifier,
        stratum,
        class_label,
        metric,
        parameter,
        at_least,
        at_most,
        judge,
        estimate,
        ci_lower,
        ci_upper,
        n,
        case
            when finding = 'meets the bound' then 'pass'
            when finding in ('matches no result', 'undefined', 'misses the bound') then 'fail'
            else 'inconclusive'
        end as verdict,
        case
            when finding in ('undefined', 'has no interval') then finding || coalesce(': ' || undefined_reason, '')
            else finding
        end as reason,
        case
            when charts * growth_needed < 1e15
                then {{ clinical_eval.as_int('greatest(1, ceil(charts * (growth_needed - 1) - 1e-6))') }}
        end as charts_to_settle
    from settling
)

{{ clinical_eval.publish(
    'verdicts', keys=['criterion', 'variable', 'model', 'stratifier', 'stratum', 'class_label', 'parameter']
) }}
