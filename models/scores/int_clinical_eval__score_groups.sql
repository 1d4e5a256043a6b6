{{ clinical_eval.configure('working') }}

with test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
)

select
    test_strata.pair_id,
    test_strata.stratum_id,
    test_strata.variable_id,
    pairs.baseline_pair_id,
    test_strata.variable,
    test_strata.model,
    test_strata.stratifier,
    test_strata.stratum,
    pairs.score_type,
    test_strata.is_weighted,
    test_strata.n as test_set_n,
    test_strata.variance_factor,
    test_strata.z
from test_strata
inner join pairs on test_strata.pair_id = pairs.pair_id
where pairs.variable_type = 'binary'
