{{ clinical_eval.configure('result') }}

{# What each criterion maximises, and which of equally good thresholds it takes. #}
{% set criteria = {
    'youden': ('sensitivity - fpr', 'max'),
    'best_f1': ('f1', 'max'),
    'best_ppv_at_sensitivity': ('case when sensitivity >= required_sensitivity - 1e-12 then ppv end', 'min'),
} %}

with score_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_cells') }}
),

score_groups as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_groups') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

scored_groups as (
    select
        score_groups.*,
        variables.required_sensitivity
    from score_groups
    inner join variables on score_groups.variable_id = variables.variable_id
    where score_groups.pair_id in (select score_cells.pair_id from score_cells)
),

-- Lowering the threshold past negatives alone never helps.
candidates as (
    select
        score_cells.pair_id,
        score_cells.stratum_id,
        score_cells.lowest as threshold,
        score_cells.tp,
        score_cells.fp,
        {% for name, formula in clinical_eval.threshold_metrics().items() %}
        {{ formula }} as {{ name }},
        {% endfor %}
        scored_groups.required_sensitivity
    from score_cells
    inner join scored_groups
        on score_cells.pair_id = scored_groups.pair_id and score_cells.stratum_id = scored_groups.stratum_id
    where score_cells.positives > 0 and score_cells.all_negative_weight > 0
),

best as (
    select
        pair_id,
        stratum_id,
        {% for criterion, (objective, _) in criteria.items() %}
        max({{ objective }}) as {{ criterion }}{{ ',' if not loop.last }}
        {% endfor %}
    from candidates
    group by pair_id, stratum_id
),

chosen as (
    select
        candidates.pair_id,
        candidates.stratum_id,
        {% for criterion, (objective, tie_break) in criteria.items() %}
        {{ tie_break }}(
            case when {{ objective }} >= best.{{ criterion }} - 1e-12 then candidates.threshold end
        ) as {{ criterion }}{{ ',' if not loop.last }}
        {% endfor %}
    from candidates
    inner join best on candidates.pair_id = best.pair_id and candidates.stratum_id = best.stratum_id
    group by candidates.pair_id, candidates.stratum_id
),

sizes as (
    select
        pair_id,
        stratum_id,
        max(n) as n
    from score_cells
    group by pair_id, stratum_id
),

stacked as (
    {% for criterion in criteria %}
    select
        scored_groups.*,
        {{ clinical_eval.as_text("'" ~ criterion ~ "'") }} as criterion,
        chosen.{{ criterion }} as threshold
    from scored_groups
    left join chosen on scored_groups.pair_id = chosen.pair_id and scored_groups.stratum_id = chosen.stratum_id
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

suggestions as (
    select
        stacked.variable,
        stacked.model,
        stacked.stratifier,
        stacked.stratum,
        stacked.criterion,
        case
            when stacked.criterion = 'best_ppv_at_sensitivity' then stacked.required_sensitivity
        end as required_sensitivity,
        stacked.threshold,
        candidates.sensitivity,
        candidates.specificity,
        candidates.ppv,
        candidates.f1,
        candidates.tp,
        candidates.fp,
        coalesce(sizes.n, 0) as n,
        true as is_optimistic,
        case
            when sizes.n is null then 'no scored patients'
            when stacked.threshold is null then 'only one outcome class'
        end as undefined_reason
    from stacked
    left join sizes on stacked.pair_id = sizes.pair_id and stacked.stratum_id = sizes.stratum_id
    left join candidates
        on
            stacked.pair_id = candidates.pair_id
            and stacked.stratum_id = candidates.stratum_id
            and stacked.threshold = candidates.threshold
)

{{ clinical_eval.publish('suggestions', keys=['variable', 'model', 'stratifier', 'stratum', 'criterion']) }}
