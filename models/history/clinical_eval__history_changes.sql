{{ clinical_eval.configure('result') }}

{% set keys = ['variable', 'model', 'stratifier', 'stratum', 'class_label', 'metric', 'parameter'] %}

with history as (
    select * from {{ ref('clinical_eval', 'clinical_eval__history') }}
),

runs as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

comparable_runs as (
    select
        history.run_id,
        history.run_at,
        row_number() over (order by history.run_at desc, history.run_id desc) as recency
    from history
    inner join runs on history.study_fingerprint = runs.study_fingerprint
    where history.run_id <> runs.run_id and history.run_at <= runs.run_at
    group by history.run_id, history.run_at
),

both_runs as (
    select
        runs.run_id as latest_run_id,
        comparable_runs.run_id as previous_run_id,
        comparable_runs.run_at as previous_run_at
    from comparable_runs
    cross join runs
    where comparable_runs.recency = 1
),

-- Grouping lines the two runs up where a join would not: class_label and parameter can be null.
side_by_side as (
    select
        {% for key in keys %}
        history.{{ key }},
        {% endfor %}
        both_runs.previous_run_id,
        both_runs.previous_run_at,
        {% for column in ['estimate', 'ci_lower', 'ci_upper', 'n', 'test_set_size'] %}
        max(case when history.run_id = both_runs.latest_run_id then history.{{ column }} end) as {{ column }},
        max(case when history.run_id = both_runs.previous_run_id then history.{{ column }} end)
            as previous_{{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    from history
    cross join both_runs
    where history.run_id = both_runs.latest_run_id or history.run_id = both_runs.previous_run_id
    group by history.{{ keys | join(', history.') }}, both_runs.previous_run_id, both_runs.previous_run_at
),

movements as (
    select
        *,
        estimate - previous_estimate as estimate_change,
        case
            when previous_test_set_size is null then 'added'
            when test_set_size is null then 'removed'
            when estimate is null and previous_estimate is null then 'unchanged'
            when estimate is null then 'became_undefined'
            when previous_estimate is null then 'became_defined'
            -- A warehouse adds floats in any order, which moves the last digits.
            when abs(estimate - previous_estimate) <= 1e-9 * (1 + abs(previous_estimate)) then 'unchanged'
            when estimate > previous_estimate then 'up'
            else 'down'
        end as movement
    from side_by_side
),

changes as (
    select
        *,
        case
            when movement = 'unchanged' then false
            else estimate < previous_ci_lower or estimate > previous_ci_upper
        end as outside_previous_limits
    from movements
)

{{ clinical_eval.publish('changes', keys=keys) }}
