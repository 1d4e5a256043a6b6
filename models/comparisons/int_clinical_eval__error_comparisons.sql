{{ clinical_eval.configure('working') }}

with paired_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__paired_rows') }}
),

profile_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_strata') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

metrics as (
    {{ clinical_eval.inline_rows({'metric': 'text'}, [['mean_error'], ['mae'], ['mse'], ['rmse']]) }}
),

losses as (
    select
        paired_rows.pair_id,
        profile_strata.stratum_id,
        metrics.metric,
        {% for side in ['model', 'baseline'] %}
        {% set error = '(paired_rows.' ~ side ~ '_number - paired_rows.reference_number)' %}
        case metrics.metric
            when 'mean_error' then {{ error }}
            when 'mae' then abs{{ error }}
            else {{ error }} * {{ error }}
        end
            as {{ side }}_loss,
        {% endfor %}
        paired_rows.weight as w
    from paired_rows
    inner join profile_strata on paired_rows.profile_id = profile_strata.profile_id
    cross join metrics
    where paired_rows.model_number + paired_rows.baseline_number + paired_rows.reference_number is not null
),

sums as (
    select
        pair_id,
        stratum_id,
        metric,
        count(*) as n,
        count(case when model_loss <> baseline_loss then 1 end) as differing,
        sum(w * model_loss) / sum(w) as model_mean,
        sum(w * baseline_loss) / sum(w) as baseline_mean,
        sum(w * (model_loss - baseline_loss)) / sum(w) as difference,
        sum(w * w) / power(sum(w), 2) as w2,
        sum(w * w * (model_loss - baseline_loss)) / power(sum(w), 2) as w2_d,
        sum(w * w * power(model_loss - baseline_loss, 2)) / power(sum(w), 2) as w2_d2,
        {{ clinical_eval.largest_step('abs(model_loss - baseline_loss)') }} as step
    from losses
    group by pair_id, stratum_id, metric
),

-- A difference of square roots is the difference of the squares over the sum of the roots.
summaries as (
    select
        test_strata.pair_id,
        test_strata.stratum_id,
        test_strata.z,
        metrics.metric,
        sums.differing,
        sums.difference,
        sums.step * {{ clinical_eval.step_allowance('sums.differing') }} as step,
        coalesce(sums.n, 0) as n,
        {% for side in ['model', 'baseline'] %}
        case
            when metrics.metric = 'rmse' then sqrt(sums.{{ side }}_mean)
            else sums.{{ side }}_mean
        end as {{ side }}_estimate,
        {% endfor %}
        {{ clinical_eval.t_quantile('test_strata.z', 'run.confidence_level', 'sums.n - 1') }} as t,
        {{ clinical_eval.mean_variance_factor('sums.n') }}
        * abs(sums.w2_d2 - 2 * sums.difference * sums.w2_d + power(sums.difference, 2) * sums.w2) as mean_variance
    from test_strata
    inner join pairs on test_strata.pair_id = pairs.pair_id
    cross join metrics
    cross join run
    left join sums
        on
            test_strata.pair_id = sums.pair_id
            and test_strata.stratum_id = sums.stratum_id
            and metrics.metric = sums.metric
    where
        pairs.baseline_pair_id is not null
        and (pairs.variable_type = 'continuous' or (pairs.variable_type = 'date' and metrics.metric <> 'mse'))
),

margins as (
    select
        summaries.*,
        case when metric = 'rmse' and differing > 0 then model_estimate + baseline_estimate else 1 end as divisor,
        case
            when differing > 0 then {{ clinical_eval.mean_margin('t', 'mean_variance', 'step', 'differing', 'n') }}
        end as margin
    from summaries
),

tested as (
    select
        margins.*,
        z * difference / nullif(margin, 0) as deviate
    from margins
)

select
    pair_id,
    stratum_id,
    {{ clinical_eval.as_text('null') }} as class_label,
    metric,
    {{ clinical_eval.as_float('null') }} as parameter,
    model_estimate,
    baseline_estimate,
    difference / divisor as estimate,
    (difference - margin) / divisor as ci_lower,
    (difference + margin) / divisor as ci_upper,
    sqrt(mean_variance) / divisor as std_error,
    n,
    'paired student t' as method,
    case
        when n = 0 then 'no patient has all three values'
        when n = 1 then 'only one patient'
        when differing = 0 then 'the two models never differ'
    end as undefined_reason,
    {{ clinical_eval.two_sided_p('deviate') }} as p_value
from tested
