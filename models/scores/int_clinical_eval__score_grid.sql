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

scored as (
    {{ clinical_eval.scored_rows('patient_rows') }}
),

stratified as (
    select
        scored.pair_id,
        profile_strata.stratum_id,
        scored.grid_cell,
        scored.reference_class,
        scored.weight,
        scored.score
    from scored
    inner join profile_strata on scored.profile_id = profile_strata.profile_id
    where scored.pair_id in (
        select score_groups.pair_id from score_groups
        where score_groups.stratum_id = 0 and score_groups.test_set_n > {{ clinical_eval.exact_score_limit() }}
    )
),

{{ clinical_eval.count_score_cells('counted', 'stratified', ['pair_id', 'stratum_id', 'grid_cell']) }},

{{ clinical_eval.rank_score_cells('ranked', 'counted', ['pair_id', 'stratum_id']) }},

-- How far the unknown order inside each cell could move the AUROC and the average precision.
doubts as (
    select
        *,
        positive_weight / nullif(all_positive_weight, 0) as recall_gain,
        weighted_tp / (weighted_tp + weighted_fp) as ppv,
        negative_weight / nullif(all_negative_weight, 0) / 2 as placement_doubt,
        (positive_weight * weighted_fp + negative_weight * weighted_tp)
        / power(weighted_tp + weighted_fp, 2) / 2 as ppv_doubt
    from ranked
),

roughly as (
    select
        pair_id,
        stratum_id,
        sum(recall_gain * positive_placement) as auroc,
        sum(recall_gain * ppv) as average_precision,
        sum(least(positives, negatives)) as overlap_size,
        sum(case when lowest < highest then positives + negatives else 0 end) as untied
    from doubts
    group by pair_id, stratum_id
),

-- Overall the error must be small outright. In a stratum it must be small beside the standard error, which shrinks
-- as a metric nears 0 or 1.
scales as (
    select
        pair_id,
        stratum_id,
        untied,
        overlap_size,
        {% for metric in ['auroc', 'average_precision'] %}
        case
            when stratum_id = 0 then 1
            else greatest(1e-12, coalesce({{ metric }} * (1 - {{ metric }}), 1))
        end as {{ metric }}_scale{{ ',' if not loop.last }}
        {% endfor %}
    from roughly
),

-- Cutting a cell into k pieces divides the doubt of each by k^2, hence the square roots.
-- The calibration slope rests on where the classes overlap, and the losses on where the patients are.
measured as (
    select
        doubts.*,
        greatest(
            sqrt(coalesce(doubts.recall_gain * doubts.placement_doubt, 0) / scales.auroc_scale),
            sqrt(coalesce(doubts.recall_gain * doubts.ppv_doubt, 0) / scales.average_precision_scale),
            coalesce(
                {{ clinical_eval.divide('least(doubts.positives, doubts.negatives)', '4 * scales.overlap_size') }}, 0
            ),
            coalesce({{ clinical_eval.divide('doubts.positives + doubts.negatives', 'scales.untied') }}, 0)
        ) as coarseness
    from doubts
    inner join scales on doubts.pair_id = scales.pair_id and doubts.stratum_id = scales.stratum_id
),

wanted as (
    select
        *,
        case
            when lowest = highest then 1
            when stratum_id = 0 then greatest(4, ceil(coarseness * 20000))
            when coarseness > 0.02 then ceil(coarseness * 200)
            else 1
        end as wanted_pieces
    from measured
)

select
    wanted.pair_id,
    wanted.stratum_id,
    wanted.grid_cell,
    {{ clinical_eval.score_cell_columns('wanted') }},
    case
        when wanted.wanted_pieces = 1 or 2 * wanted.wanted_pieces < wanted.positives + wanted.negatives
            then {{ clinical_eval.as_int('wanted.wanted_pieces') }}
    end as pieces
from wanted
