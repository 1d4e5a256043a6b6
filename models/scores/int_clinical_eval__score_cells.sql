{{ clinical_eval.configure('working') }}

with patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
),

profile_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_strata') }}
),

score_groups as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_groups') }}
),

splits as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_splits') }}
),

score_pieces as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_pieces') }}
),

scored as (
    {{ clinical_eval.scored_rows('patient_rows') }}
),

recounted as (
    select * from splits
    where is_recounted = 1
),

-- A test set too small to hold many scores skips the grid.
exact_pairs as (
    select
        pair_id,
        1 as is_small
    from score_groups
    where stratum_id = 0 and test_set_n <= {{ clinical_eval.exact_score_limit() }}
    union distinct
    select
        pair_id,
        0 as is_small
    from recounted
),

exact_rows as (
    select
        scored.pair_id,
        profile_strata.stratum_id,
        scored.reference_class,
        scored.weight,
        scored.score
    from scored
    inner join exact_pairs on scored.pair_id = exact_pairs.pair_id
    inner join profile_strata on scored.profile_id = profile_strata.profile_id
    left join recounted
        on
            scored.pair_id = recounted.pair_id
            and profile_strata.stratum_id = recounted.stratum_id
            and scored.grid_cell = recounted.grid_cell
    where exact_pairs.is_small = 1 or recounted.grid_cell is not null
),

{{ clinical_eval.count_score_cells('exact_cells', 'exact_rows', ['pair_id', 'stratum_id', 'score']) }},

cells as (
    select
        exact_cells.pair_id,
        exact_cells.stratum_id,
        {{ clinical_eval.score_cell_columns('exact_cells') }}
    from exact_cells
    union all
    select
        splits.pair_id,
        splits.stratum_id,
        {{ clinical_eval.score_cell_columns('splits') }}
    from splits
    where splits.pieces = 1
    union all
    select
        score_pieces.pair_id,
        score_pieces.stratum_id,
        {{ clinical_eval.score_cell_columns('score_pieces') }}
    from score_pieces
    inner join splits
        on
            score_pieces.pair_id = splits.pair_id
            and score_pieces.stratum_id = splits.stratum_id
            and score_pieces.grid_cell = splits.grid_cell
    where splits.is_recounted = 0
),

{{ clinical_eval.rank_score_cells('ranked', 'cells', ['pair_id', 'stratum_id']) }},

large_pairs as (
    select distinct pair_id from splits
    where has_many_scores = 1
)

select
    ranked.*,
    case when large_pairs.pair_id is null then 0 else 1 end as has_many_scores
from ranked
left join large_pairs on ranked.pair_id = large_pairs.pair_id
