{{ clinical_eval.configure('working') }}

with grid as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_grid') }}
),

score_pieces as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_pieces') }}
),

overall_cells as (
    select
        pair_id,
        lowest,
        highest
    from grid
    where stratum_id = 0 and pieces = 1
    union all
    select
        pair_id,
        lowest,
        highest
    from score_pieces
    where stratum_id = 0
),

-- The two ends of each cell are distinct scores, so this is a lower bound on their number.
sizes as (
    select
        pair_id,
        case
            when sum(case when lowest < highest then 2 else 1 end) > {{ clinical_eval.exact_score_limit() }} then 1
            else 0
        end as has_many_scores
    from overall_cells
    group by pair_id
),

-- Equal pieces assume that scores spread evenly. A piece far above its share hides a tie or a tighter bunch.
lumpy as (
    select distinct
        grid.pair_id,
        grid.grid_cell
    from score_pieces
    inner join grid
        on
            score_pieces.pair_id = grid.pair_id
            and score_pieces.stratum_id = grid.stratum_id
            and score_pieces.grid_cell = grid.grid_cell
    where
        (score_pieces.positives + score_pieces.negatives - 10) * grid.pieces
        > least(5, (grid.pieces + 1) * 0.6) * (grid.positives + grid.negatives)
        and score_pieces.positives + score_pieces.negatives > 30
),

judged as (
    select
        grid.*,
        sizes.has_many_scores,
        case
            when grid.lowest = grid.highest or grid.pieces is null then 0
            when sizes.has_many_scores = 0 or lumpy.grid_cell is not null then 1
            else 0
        end as is_recounted
    from grid
    inner join sizes on grid.pair_id = sizes.pair_id
    left join lumpy on grid.pair_id = lumpy.pair_id and grid.grid_cell = lumpy.grid_cell
)

select
    judged.pair_id,
    judged.stratum_id,
    judged.grid_cell,
    {{ clinical_eval.score_cell_columns('judged') }},
    judged.has_many_scores,
    judged.is_recounted,
    case when judged.is_recounted = 0 then judged.pieces end as pieces
from judged
