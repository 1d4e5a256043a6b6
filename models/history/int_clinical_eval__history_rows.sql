{{ clinical_eval.configure('working') }}

{% set keys = ['variable', 'model', 'stratifier', 'stratum', 'class_label', 'metric'] %}

with metrics as (
    select * from {{ ref('clinical_eval', 'clinical_eval__metrics') }}
),

runs as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
),

test_sets as (
    select
        pairs.variable,
        pairs.model,
        sum(cells.n) as patients
    from cells
    inner join pairs on cells.pair_id = pairs.pair_id
    where cells.stratum_id = 0 and cells.in_test_set = 1
    group by pairs.variable, pairs.model
)

-- The store takes its column types from here, so no text may keep a width that suits only the first run.
select
    {{ clinical_eval.as_text(clinical_eval.md5_hex('metrics.run_id || metrics.row_id')) }} as row_id,
    {{ clinical_eval.as_text('metrics.run_id') }} as run_id,
    {{ clinical_eval.as_int(clinical_eval.history_format().version) }} as format_version,
    runs.run_at,
    {{ clinical_eval.as_text('runs.study_name') }} as study_name,
    {{ clinical_eval.as_text('runs.study_fingerprint') }} as study_fingerprint,
    {{ clinical_eval.as_text('runs.package_version') }} as package_version,
    {% for key in keys %}
    {{ clinical_eval.as_text('metrics.' ~ key) }} as {{ key }},
    {% endfor %}
    metrics.parameter,
    metrics.estimate,
    metrics.ci_lower,
    metrics.ci_upper,
    metrics.std_error,
    metrics.n,
    {{ clinical_eval.as_text('metrics.method') }} as method,
    {{ clinical_eval.as_text('metrics.undefined_reason') }} as undefined_reason,
    {{ clinical_eval.as_int('coalesce(test_sets.patients, 0)') }} as test_set_size
from metrics
inner join runs on metrics.run_id = runs.run_id
left join test_sets on metrics.variable = test_sets.variable and metrics.model = test_sets.model
