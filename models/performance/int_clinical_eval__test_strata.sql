{{ clinical_eval.configure('working') }}

with confusion_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__strata') }}
),

run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

-- The overall stratum has rows even when the test set is empty.
members as (
    select
        pair_id,
        stratum_id,
        predicted_class,
        n,
        weight_sum,
        weight_squares
    from confusion_cells
    where in_test_set = 1
    union all
    select
        pair_id,
        0 as stratum_id,
        0 as predicted_class,
        0 as n,
        0 as weight_sum,
        0 as weight_squares
    from pairs
),

sizes as (
    select
        pair_id,
        stratum_id,
        {{ clinical_eval.as_int('sum(n)') }} as n,
        {{ clinical_eval.as_int('sum(case when predicted_class < 0 then n else 0 end)') }} as unanswered,
        sum(weight_sum) as weight_sum,
        {{ clinical_eval.divide('sum(weight_squares)', 'sum(weight_sum)') }} as typical_weight
    from members
    group by pair_id, stratum_id
)

select
    sizes.*,
    pairs.variable_id,
    pairs.variable,
    pairs.model,
    pairs.variable_type,
    pairs.is_weighted,
    strata.stratifier,
    strata.stratum,
    run.z,
    -- The n / (n - 1) of a linearised variance, from the whole test set.
    case
        when pairs.is_weighted = 1 and overall.n > 1 then {{ clinical_eval.divide('overall.n', 'overall.n - 1') }}
        else 1
    end as variance_factor
from sizes
inner join sizes as overall on sizes.pair_id = overall.pair_id and overall.stratum_id = 0
inner join pairs on sizes.pair_id = pairs.pair_id
inner join strata on sizes.stratum_id = strata.stratum_id
cross join run
