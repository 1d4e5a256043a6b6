{{ clinical_eval.configure('working') }}

with patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
),

profile_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_strata') }}
),

grid as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_grid') }}
),

crowded as (
    select * from grid
    where pieces is null or pieces > 1
),

memberships as (
    select * from profile_strata
    where stratum_id in (select crowded.stratum_id from crowded)
),

scored as (
    {{ clinical_eval.scored_rows('patient_rows') }}
),

placed as (
    select
        crowded.pair_id,
        crowded.stratum_id,
        crowded.grid_cell,
        {{ clinical_eval.score_piece('scored.score', 'crowded') }} as piece,
        scored.reference_class,
        scored.weight,
        scored.score
    from scored
    inner join memberships on scored.profile_id = memberships.profile_id
    inner join crowded
        on
            scored.pair_id = crowded.pair_id
            and memberships.stratum_id = crowded.stratum_id
            and scored.grid_cell = crowded.grid_cell
),

{{ clinical_eval.count_score_cells('counted', 'placed', ['pair_id', 'stratum_id', 'grid_cell', 'piece']) }}

select
    counted.pair_id,
    counted.stratum_id,
    counted.grid_cell,
    {{ clinical_eval.score_cell_columns('counted') }}
from counted
