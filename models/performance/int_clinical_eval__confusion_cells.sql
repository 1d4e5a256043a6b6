{{ clinical_eval.configure('working') }}
-- depends_on: {{ ref('clinical_eval', 'clinical_eval__run') }}

with profile_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_cells') }}
),

profile_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_strata') }}
)

select
    profile_cells.pair_id,
    profile_strata.stratum_id,
    profile_cells.in_test_set,
    profile_cells.in_population,
    profile_cells.reference_class,
    profile_cells.predicted_class,
    {{ clinical_eval.as_int('sum(profile_cells.n)') }} as n,
    sum(profile_cells.weight_sum) as weight_sum,
    sum(profile_cells.weight_squares) as weight_squares
from profile_cells
inner join profile_strata on profile_cells.profile_id = profile_strata.profile_id
group by
    profile_cells.pair_id, profile_strata.stratum_id, profile_cells.in_test_set, profile_cells.in_population,
    profile_cells.reference_class, profile_cells.predicted_class
