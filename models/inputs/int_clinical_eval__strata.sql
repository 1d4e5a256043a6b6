{{ clinical_eval.configure('working') }}

with profile_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_strata') }}
)

select distinct
    stratum_id,
    stratifier,
    stratum,
    stratum_id as stratum_order,
    is_named_reference
from profile_strata
