{{ clinical_eval.configure('working') }}

with patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
    where in_test_set = 1 and 1 = {{ (clinical_eval.uses('date') or clinical_eval.uses('continuous')) | int }}
),

profile_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_strata') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

errors as (
    select
        patient_rows.pair_id,
        profile_strata.stratum_id,
        patient_rows.weight as w,
        patient_rows.reference_number as y,
        patient_rows.predicted_number - patient_rows.reference_number as e
    from patient_rows
    inner join profile_strata on patient_rows.profile_id = profile_strata.profile_id
    where patient_rows.predicted_number is not null and patient_rows.reference_number is not null
),

means as (
    select
        pair_id,
        stratum_id,
        count(*) as n,
        count(case when e <> 0 then 1 end) as wrong,
        sum(w) as total_weight,
        sum(w * w) / power(sum(w), 2) as chart_share,
        sum(w * y) / sum(w) as mean_y,
        max(y) - min(y) as range_y,
        sum(w * e) / sum(w) as mean_error,
        sum(w * abs(e)) / sum(w) as mae,
        sum(w * e * e) / sum(w) as mse,
        {{ clinical_eval.largest_step('abs(e)') }} as absolute_step,
        {{ clinical_eval.largest_step('e * e') }} as squared_step
    from errors
    group by pair_id, stratum_id
),

-- A second pass about the means, so that large values with small errors lose no precision.
centred as (
    select
        errors.pair_id,
        errors.stratum_id,
        errors.w / means.total_weight as p,
        errors.e - means.mean_error as error_gap,
        abs(errors.e) - means.mae as absolute_gap,
        errors.e * errors.e - means.mse as squared_gap,
        errors.e * errors.e as e2,
        (errors.y - means.mean_y) * (errors.y - means.mean_y) as d2
    from errors
    inner join means on errors.pair_id = means.pair_id and errors.stratum_id = means.stratum_id
),

spreads as (
    select
        pair_id,
        stratum_id,
        sum(p * d2) as variance_y,
        sum(p * p * error_gap * error_gap) as error_squares,
        sum(p * p * absolute_gap * absolute_gap) as absolute_squares,
        sum(p * p * squared_gap * squared_gap) as squared_squares,
        sum(p * p * e2 * e2) as e2_e2,
        sum(p * p * e2 * d2) as e2_d2,
        sum(p * p * d2 * d2) as d2_d2
    from centred
    group by pair_id, stratum_id
),

-- With no error seen, the next is taken to be as large as the spread of the reference values.
{% set allowance = clinical_eval.step_allowance('means.wrong') %}
summaries as (
    select
        test_strata.pair_id,
        test_strata.stratum_id,
        test_strata.variable_type,
        test_strata.unanswered,
        test_strata.z,
        means.wrong,
        means.mean_error,
        means.mae,
        means.mse,
        spreads.error_squares,
        spreads.absolute_squares,
        spreads.squared_squares,
        spreads.e2_e2,
        spreads.e2_d2,
        spreads.d2_d2,
        coalesce(means.n, 0) as n,
        case when means.range_y > 0 then spreads.variance_y end as variance_y,
        {{ clinical_eval.t_quantile('test_strata.z', 'run.confidence_level', 'means.n - 1') }} as t,
        {{ clinical_eval.mean_variance_factor('means.n') }} as factor,
        case
            when means.wrong > 0 then means.absolute_step * {{ allowance }}
            when means.range_y > 0 then sqrt(spreads.variance_y) * means.chart_share
        end as absolute_step,
        case
            when means.wrong > 0 then means.squared_step * power({{ allowance }}, 2)
            when means.range_y > 0 then spreads.variance_y * means.chart_share
        end as squared_step
    from test_strata
    cross join run
    left join means on test_strata.pair_id = means.pair_id and test_strata.stratum_id = means.stratum_id
    left join spreads on test_strata.pair_id = spreads.pair_id and test_strata.stratum_id = spreads.stratum_id
    where test_strata.variable_type in ('date', 'continuous')
),

-- Means of terms that cannot be negative. R squared is 1 minus the last of them.
{% set q = '(mse / variance_y)' %}
losses as (
    {% for metric, (loss, squares, step) in {
        'mae': ('mae', 'absolute_squares', 'absolute_step'),
        'mse': ('mse', 'squared_squares', 'squared_step'),
        'rmse': ('mse', 'squared_squares', 'squared_step'),
        'r2': (
            q, 'abs(e2_e2 - 2 * ' ~ q ~ ' * e2_d2 + ' ~ q ~ ' * ' ~ q ~ ' * d2_d2) / power(variance_y, 2)',
            'squared_step / variance_y'
        ),
    }.items() %}
    select
        summaries.*,
        '{{ metric }}' as metric,
        {{ loss }} as loss,
        factor * {{ squares }} as loss_variance,
        {{ step }} as step
    from summaries
    {{ "where variable_type = 'continuous'" if metric in ['mse', 'r2'] }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

bounded as (
    select
        losses.*,
        {{ clinical_eval.skewed_lower('loss', 'loss_variance', 'step', 't') }} as loss_lower,
        {{ clinical_eval.skewed_upper('loss', 'loss_variance', 'step', 't') }} as loss_upper
    from losses
),

{% set margin = clinical_eval.mean_margin('t', 'factor * error_squares', 'absolute_step', 'wrong', 'n') %}
estimates as (
    select
        pair_id,
        stratum_id,
        metric,
        n,
        unanswered,
        case metric when 'rmse' then sqrt(loss) when 'r2' then 1 - loss else loss end as estimate,
        case metric when 'rmse' then sqrt(loss_lower) when 'r2' then 1 - loss_upper else loss_lower end as ci_lower,
        case metric when 'rmse' then sqrt(loss_upper) when 'r2' then 1 - loss_lower else loss_upper end as ci_upper,
        sqrt(
            case when metric = 'rmse' and loss > 0 then loss_variance / (4 * loss) else loss_variance end
        ) as std_error,
        'score limits for a skewed mean' as method
    from bounded
    union all
    select
        pair_id,
        stratum_id,
        'mean_error' as metric,
        n,
        unanswered,
        mean_error as estimate,
        mean_error - {{ margin }} as ci_lower,
        mean_error + {{ margin }} as ci_upper,
        sqrt(factor * error_squares) as std_error,
        'student t' as method
    from summaries
)

select
    estimates.*,
    {{ clinical_eval.as_text('null') }} as class_label,
    {{ clinical_eval.as_float('null') }} as parameter,
    {{ clinical_eval.as_float('null') }} as numerator,
    {{ clinical_eval.as_float('null') }} as denominator,
    case
        when n = 0 then 'no patient has both values'
        when n = 1 then 'only one patient'
        when ci_lower is null then 'the reference values do not vary'
    end as undefined_reason
from estimates
