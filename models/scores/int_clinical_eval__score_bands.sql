{{ clinical_eval.configure('working') }}

{% set classes = {'positive': 1, 'negative': 0} %}

with score_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_cells') }}
),

score_groups as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_groups') }}
),

confusion_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
),

probability_pairs as (
    select pair_id from score_groups
    where stratum_id = 0 and score_type = 'probability'
),

-- Tied scores share the tenth of their middle rank. The nudge settles a rank that lies on a boundary.
banded as (
    select
        *,
        {{ clinical_eval.score_hundredth('lowest') }} as hundredth,
        floor(4 * {{ clinical_eval.score_logit('lowest') }}) as logit_step,
        least(10, greatest(1, 10 - floor(
            10 * (weighted_tp + weighted_fp - (positive_weight + negative_weight) / 2)
            / (all_positive_weight + all_negative_weight) - 1e-9
        ))) as tenth,
        case when {{ clinical_eval.is_clipped_cell() }} then 1 else 0 end as is_clipped
    from score_cells
    where pair_id in (select probability_pairs.pair_id from probability_pairs)
),

-- A yes counts as a probability of 1 and a no as 0. No answer is a miss: the opposite of the label.
answers as (
    select
        *,
        case when predicted_class = -1 then 1 - reference_class else predicted_class end as answer
    from confusion_cells
    where
        in_test_set = 1
        and pair_id in (select probability_pairs.pair_id from probability_pairs)
        and pair_id not in (select distinct score_cells.pair_id from score_cells)
)

select
    pair_id,
    stratum_id,
    1 as is_scored,
    max(has_many_scores) as has_many_scores,
    {{ clinical_eval.as_int('hundredth') }} as hundredth,
    {{ clinical_eval.as_int('tenth') }} as tenth,
    is_clipped,
    {% for class in classes %}
    {{ clinical_eval.as_int('sum(' ~ class ~ 's)') }} as {{ class }}s,
    sum({{ class }}_weight) as {{ class }}_weight,
    sum({{ class }}_squares) as {{ class }}_squares,
    {% endfor %}
    min(lowest) as lowest,
    max(highest) as highest,
    sum(positive_weight * positive_score + negative_weight * negative_score) as expected
from banded
group by pair_id, stratum_id, hundredth, tenth, logit_step, is_clipped

union all

select
    pair_id,
    stratum_id,
    0 as is_scored,
    0 as has_many_scores,
    {{ clinical_eval.as_int('100 * answer') }} as hundredth,
    {{ clinical_eval.as_int(0) }} as tenth,
    0 as is_clipped,
    {% for class, id in classes.items() %}
    {{ clinical_eval.as_int('sum(case when reference_class = ' ~ id ~ ' then n else 0 end)') }} as {{ class }}s,
    sum(case when reference_class = {{ id }} then weight_sum else 0 end) as {{ class }}_weight,
    sum(case when reference_class = {{ id }} then weight_squares else 0 end) as {{ class }}_squares,
    {% endfor %}
    {{ clinical_eval.as_float('answer') }} as lowest,
    {{ clinical_eval.as_float('answer') }} as highest,
    sum(answer * weight_sum) as expected
from answers
group by pair_id, stratum_id, answer
