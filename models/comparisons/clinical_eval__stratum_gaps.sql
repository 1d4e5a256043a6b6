{{ clinical_eval.configure('result') }}

{% set limits = [
    'stratum_estimate', 'stratum_lower', 'stratum_upper', 'reference_estimate', 'reference_lower', 'reference_upper'
] %}
{% set family = 'partition by variable, model, stratifier, class_label, metric, '
    ~ clinical_eval.as_text('parameter') %}

with metrics as (
    select * from {{ ref('clinical_eval', 'clinical_eval__metrics') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__strata') }}
),

by_size as (
    select
        test_strata.*,
        row_number() over (partition by pair_id, stratifier order by n desc, stratum_id asc) as size_rank
    from test_strata
    where stratum_id > 0
),

reference_strata as (
    select
        by_size.variable,
        by_size.model,
        by_size.stratifier,
        by_size.z,
        coalesce(strata.stratum, by_size.stratum) as stratum
    from by_size
    left join strata on by_size.stratifier = strata.stratifier and strata.is_named_reference = 1
    where by_size.size_rank = 1
),

compared as (
    select
        metrics.variable,
        metrics.model,
        metrics.stratifier,
        metrics.stratum,
        metrics.stratum_order,
        reference_strata.stratum as reference_stratum,
        reference_strata.z,
        metrics.class_label,
        metrics.metric,
        metrics.parameter,
        metrics.estimate as stratum_estimate,
        metrics.ci_lower as stratum_lower,
        metrics.ci_upper as stratum_upper,
        metrics.n as stratum_n,
        reference_metrics.estimate as reference_estimate,
        reference_metrics.ci_lower as reference_lower,
        reference_metrics.ci_upper as reference_upper,
        coalesce(reference_metrics.n, 0) as reference_n,
        sqrt(power(metrics.std_error, 2) + power(reference_metrics.std_error, 2)) as std_error,
        case
            when metrics.method = 'wilson'
                then (metrics.numerator + reference_metrics.numerator) / nullif(
                    metrics.denominator + reference_metrics.denominator, 0
                )
        end as pooled,
        coalesce(
            metrics.undefined_reason,
            'in the reference stratum: ' || reference_metrics.undefined_reason,
            case when reference_metrics.metric is null then 'no patients in the reference stratum' end
        ) as undefined_reason
    from metrics
    inner join reference_strata
        on
            metrics.variable = reference_strata.variable
            and metrics.model = reference_strata.model
            and metrics.stratifier = reference_strata.stratifier
    left join metrics as reference_metrics
        on
            metrics.variable = reference_metrics.variable
            and metrics.model = reference_metrics.model
            and metrics.stratifier = reference_metrics.stratifier
            and reference_strata.stratum = reference_metrics.stratum
            and metrics.metric = reference_metrics.metric
            and coalesce(metrics.class_label, '') = coalesce(reference_metrics.class_label, '')
            and coalesce(metrics.parameter, -1) = coalesce(reference_metrics.parameter, -1)
    where metrics.stratum <> reference_strata.stratum
),

differences as (
    select
        compared.*,
        stratum_estimate - reference_estimate as estimate,
        {{ clinical_eval.difference_lower(*limits) }} as ci_lower,
        {{ clinical_eval.difference_upper(*limits) }} as ci_upper
    from compared
),

two_by_two as (
    select
        differences.*,
        {{ clinical_eval.divide('stratum_n + reference_n', 'stratum_n * reference_n') }} as inverse_size,
        case when least(pooled, 1 - pooled) * least(stratum_n, reference_n) < 4.999999 then 1 else 0 end as is_sparse
    from differences
),

-- Two unweighted proportions get Pearson's chi-square test; Yates's where a cell expects under five patients.
deviates as (
    select
        two_by_two.*,
        case
            when estimate is null then null
            when pooled in (0, 1) then 0
            when pooled is not null
                then greatest(abs(estimate) - is_sparse * inverse_size / 2, 0)
                / sqrt(pooled * (1 - pooled) * inverse_size)
            else {{ clinical_eval.deviate_from_limits('estimate', 'ci_lower', 'ci_upper', 'z') }}
        end as deviate
    from two_by_two
),

tested as (
    select
        deviates.*,
        {{ clinical_eval.two_sided_p('deviate') }} as p_value
    from deviates
),

-- Holm (1979), over the strata of one stratifier and metric.
ranked as (
    select
        tested.*,
        count(p_value) over ({{ family }}) as comparisons,
        row_number() over ({{ family }} order by coalesce(p_value, 2), stratum_order) as p_rank
    from tested
),

stepped as (
    select
        ranked.*,
        max((comparisons - p_rank + 1) * p_value) over (
            {{ family }} order by p_rank rows between unbounded preceding and current row
        ) as holm_bound
    from ranked
),

gaps as (
    select
        variable,
        model,
        stratifier,
        stratum,
        reference_stratum,
        class_label,
        metric,
        parameter,
        stratum_estimate,
        reference_estimate,
        estimate,
        ci_lower,
        ci_upper,
        std_error,
        stratum_n + reference_n as n,
        stratum_n,
        reference_n,
        case
            when pooled is null then 'mover'
            when is_sparse = 1 then 'newcombe, chi-square with continuity correction'
            else 'newcombe, chi-square'
        end as method,
        case when ci_lower is null or ci_upper is null then undefined_reason end as undefined_reason,
        p_value,
        case when p_value is not null then least(holm_bound, 1) end as p_adjusted,
        comparisons,
        stratum_order
    from stepped
)

{{ clinical_eval.publish(
    'gaps',
    keys=['variable', 'model', 'stratifier', 'stratum', 'reference_stratum', 'class_label', 'metric', 'parameter']
) }}
