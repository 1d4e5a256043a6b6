{{ clinical_eval.configure('result') }}

with score_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_cells') }}
),

score_groups as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_groups') }}
),

class_sizes as (
    select
        pair_id,
        stratum_id,
        max(tp) as all_positives,
        max(fp) as all_negatives
    from score_cells
    group by pair_id, stratum_id
),

-- With many scores, a point is kept at each hundredth of the score and of either class.
steps as (
    select
        score_cells.*,
        case
            when score_cells.lowest between 0 and 1 then {{ clinical_eval.score_hundredth('score_cells.lowest') }}
            else -1
        end as score_step,
        ceil({{ clinical_eval.divide('100 * score_cells.tp', 'class_sizes.all_positives') }}) as tp_step,
        ceil({{ clinical_eval.divide('100 * score_cells.fp', 'class_sizes.all_negatives') }}) as fp_step
    from score_cells
    inner join class_sizes
        on score_cells.pair_id = class_sizes.pair_id and score_cells.stratum_id = class_sizes.stratum_id
    where score_cells.has_many_scores = 1
),

{% set running = ['tp', 'fp', 'weighted_tp', 'weighted_fp', 'n', 'all_positive_weight', 'all_negative_weight'] %}
points as (
    select
        pair_id,
        stratum_id,
        {{ running | join(', ') }},
        lowest as threshold,
        positives,
        negatives
    from score_cells
    where has_many_scores = 0
    union all
    select
        pair_id,
        stratum_id,
        {% for column in running %}
        max({{ column }}) as {{ column }},
        {% endfor %}
        min(lowest) as threshold,
        {{ clinical_eval.as_int('sum(positives)') }} as positives,
        {{ clinical_eval.as_int('sum(negatives)') }} as negatives
    from steps
    group by pair_id, stratum_id, score_step, tp_step, fp_step
),

curves as (
    select
        score_groups.variable,
        score_groups.model,
        score_groups.stratifier,
        score_groups.stratum,
        points.threshold,
        points.positives,
        points.negatives,
        points.tp + points.fp as selected,
        points.tp,
        points.fp,
        class_sizes.all_positives - points.tp as fn,
        class_sizes.all_negatives - points.fp as tn,
        points.n,
        {% for name, formula in clinical_eval.threshold_metrics().items() %}
        {{ formula }} as {{ name }},
        {% endfor %}
        case
            when class_sizes.all_positives = 0 or class_sizes.all_negatives = 0 then 'only one outcome class'
        end as undefined_reason
    from points
    inner join class_sizes on points.pair_id = class_sizes.pair_id and points.stratum_id = class_sizes.stratum_id
    inner join score_groups on points.pair_id = score_groups.pair_id and points.stratum_id = score_groups.stratum_id
)

-- The number selected names a point: thresholds can differ by less than any printed decimal.
{{ clinical_eval.publish('curves', keys=['variable', 'model', 'stratifier', 'stratum', 'selected']) }}
