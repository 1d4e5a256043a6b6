{{ clinical_eval.configure('working') }}

with pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

declared as (
    {{ clinical_eval.declared_distances() }}
)

-- The row with no distance is for the metrics that take none.
select
    pair_id,
    variable_type,
    baseline_pair_id,
    {{ clinical_eval.as_float('null') }} as distance
from pairs
union all
select
    pairs.pair_id,
    pairs.variable_type,
    pairs.baseline_pair_id,
    declared.distance
from pairs
inner join declared on pairs.variable_id = declared.variable_id
