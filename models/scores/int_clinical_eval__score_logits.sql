{{ clinical_eval.configure('working', materialized='view') }}

with score_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_cells') }}
),

score_groups as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_groups') }}
),

probability_pairs as (
    select pair_id from score_groups
    where stratum_id = 0 and score_type = 'probability'
)

{% for class, id in {'positive': 1, 'negative': 0}.items() %}
select
    pair_id,
    stratum_id,
    {{ id }} as outcome,
    {{ clinical_eval.score_logit(class ~ '_score') }} as logit,
    {{ class }}_weight as weight_sum,
    {{ class }}_squares as weight_squares
from score_cells
where {{ class }}s > 0 and pair_id in (select probability_pairs.pair_id from probability_pairs)
{{ 'union all' if not loop.last }}
{% endfor %}
