{{ clinical_eval.configure('working') }}

{% set classes = {'positive': 1, 'negative': 0} %}
{% set sides = ['model', 'baseline'] %}
{# A loss, and what one more chart that only one model gets wrong is taken to add to it. #}
{% set losses = {'brier': 0.5, 'log_loss': 2} %}

with patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
    {{ 'where 1 = 0' if not clinical_eval.uses('baseline_model') }}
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

score_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__score_cells') }}
),

scored_pairs as (
    select
        pair_id,
        max(has_many_scores) as has_many_scores
    from score_cells
    group by pair_id
),

compared as (
    select
        score_groups.*,
        greatest(model_pair.has_many_scores, baseline_pair.has_many_scores) as has_many_scores
    from score_groups
    inner join scored_pairs as model_pair on score_groups.pair_id = model_pair.pair_id
    inner join scored_pairs as baseline_pair on score_groups.baseline_pair_id = baseline_pair.pair_id
),

members as (
    {% for member in ['pair_id', 'baseline_pair_id'] %}
    select
        pair_id as model_pair_id,
        baseline_pair_id,
        {{ member }} as member_id,
        case when score_type = 'probability' then 1 else 0 end as is_probability
    from compared
    where stratum_id = 0
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

scored as (
    {{ clinical_eval.scored_rows('patient_rows') }}
),

-- Grouped, not self-joined: a planner may join on the patient alone, which squares the number of variables.
both_scores as (
    select
        members.model_pair_id,
        {% for side in sides %}
        {% for column in ['score', 'grid_cell'] %}
        max(
            case when scored.pair_id = members.{{ side }}_pair_id then scored.{{ column }} end
        ) as {{ side }}_{{ column }},
        {% endfor %}
        {% endfor %}
        max(members.baseline_pair_id) as baseline_pair_id,
        max(members.is_probability) as is_probability,
        max(scored.profile_id) as profile_id,
        max(scored.reference_class) as reference_class,
        max(scored.weight) as weight
    from scored
    inner join members on scored.pair_id = members.member_id
    group by members.model_pair_id, scored.patient_id
    having count(*) = 2
),

paired as (
    select
        {% for side in sides %}
        {% for loss in losses %}
        case
            when is_probability = 0 then 0
            {% for class, id in classes.items() %}
            when reference_class = {{ id }} then {{ clinical_eval.score_loss(loss, class, side ~ '_score') }}
            {% endfor %}
        end as {{ side }}_{{ loss }},
        {% endfor %}
        {% endfor %}
        both_scores.*
    from both_scores
),

-- Each model keeps its own cell boundaries, but the cells are counted anew on the patients that both scored.
{% for side in sides %}
{{ side }}_rows as (
    select
        paired.model_pair_id as pair_id,
        profile_strata.stratum_id,
        paired.{{ side }}_grid_cell as grid_cell,
        {{ clinical_eval.score_piece('paired.' ~ side ~ '_score', side ~ '_split') }} as piece,
        paired.{{ side }}_score as score,
        paired.reference_class,
        paired.weight
    from paired
    inner join profile_strata on paired.profile_id = profile_strata.profile_id
    {{ clinical_eval.join_score_split(side) }}
),

{{ clinical_eval.count_score_cells(
    side ~ '_counted', side ~ '_rows', ['pair_id', 'stratum_id', 'grid_cell', 'piece']
) }},

{{ clinical_eval.rank_score_cells(side ~ '_cells', side ~ '_counted', ['pair_id', 'stratum_id']) }},
{% endfor %}

-- A patient's term of the AUROC is their placement. Every row finds its cells; the left joins keep a planner from
-- pairing all of one model's cells with all of the other's first.
terms as (
    select
        paired.*,
        {% for side in sides %}
        case
            when paired.reference_class = 1 then {{ side }}_cells.positive_placement
            else {{ side }}_cells.negative_placement
        end as {{ side }}_auroc,
        {% endfor %}
        profile_strata.stratum_id
    from paired
    inner join profile_strata on paired.profile_id = profile_strata.profile_id
    {% for side in sides %}
    {{ clinical_eval.join_score_split(side) }}
    left join {{ side }}_cells
        on
            paired.model_pair_id = {{ side }}_cells.pair_id
            and profile_strata.stratum_id = {{ side }}_cells.stratum_id
            and paired.{{ side }}_grid_cell = {{ side }}_cells.grid_cell
            and {{ clinical_eval.score_piece('paired.' ~ side ~ '_score', side ~ '_split') }} = {{ side }}_cells.piece
    {% endfor %}
),

class_sums as (
    select
        model_pair_id as pair_id,
        stratum_id,
        reference_class,
        {% for metric in ['auroc'] + losses | list %}
        {% set gap = '(model_' ~ metric ~ ' - baseline_' ~ metric ~ ')' %}
        sum(weight * model_{{ metric }}) as model_{{ metric }},
        sum(weight * baseline_{{ metric }}) as baseline_{{ metric }},
        sum(weight * weight * {{ gap }}) as {{ metric }}_gaps,
        sum(weight * weight * {{ gap }} * {{ gap }}) as {{ metric }}_squared_gaps,
        {% endfor %}
        count(*) as n,
        sum(weight) as weight_sum,
        sum(weight * weight) as weight_squares
    from terms
    group by model_pair_id, stratum_id, reference_class
),

estimates as (
    select
        pair_id,
        stratum_id,
        {% for side in sides %}
        {% for metric in ['auroc'] + losses | list %}
        sum({{ side }}_{{ metric }}) / sum(weight_sum) as {{ side }}_{{ metric }}{{ ',' if not loop.last }}
        {% endfor %}{{ ',' if not loop.last }}
        {% endfor %}
    from class_sums
    group by pair_id, stratum_id
),

class_spreads as (
    select
        class_sums.pair_id,
        class_sums.stratum_id,
        class_sums.reference_class,
        {% for metric in ['auroc'] + losses | list %}
        {% set gap = '(estimates.model_' ~ metric ~ ' - estimates.baseline_' ~ metric ~ ')' %}
        estimates.model_{{ metric }},
        estimates.baseline_{{ metric }},
        class_sums.{{ metric }}_squared_gaps,
        class_sums.{{ metric }}_squared_gaps - 2 * {{ gap }} * class_sums.{{ metric }}_gaps
        + {{ gap }} * {{ gap }} * class_sums.weight_squares as {{ metric }}_spread,
        {% endfor %}
        class_sums.n,
        class_sums.weight_sum,
        class_sums.weight_squares
    from class_sums
    inner join estimates on class_sums.pair_id = estimates.pair_id and class_sums.stratum_id = estimates.stratum_id
),

-- A spread at the level of rounding error is 0.
totals as (
    select
        pair_id,
        stratum_id,
        {% for class, id in classes.items() %}
        sum(case when reference_class = {{ id }} then n else 0 end) as {{ class }}s,
        sum(case when reference_class = {{ id }} then weight_sum else 0 end) as {{ class }}_weight,
        sum(case when reference_class = {{ id }} then weight_squares else 0 end) as {{ class }}_squares,
        sum(
            case
                when reference_class = {{ id }} and auroc_spread > 1e-11 * auroc_squared_gaps + 1e-24 * weight_squares
                    then auroc_spread
                else 0
            end
        ) as {{ class }}_spread,
        {% endfor %}
        {% for loss in losses %}
        sum(
            case when {{ loss }}_spread > 1e-11 * {{ loss }}_squared_gaps then {{ loss }}_spread else 0 end
        ) as {{ loss }}_spread,
        {% endfor %}
        {% for metric in ['auroc'] + losses | list %}
        max(model_{{ metric }}) as model_{{ metric }},
        max(baseline_{{ metric }}) as baseline_{{ metric }},
        {% endfor %}
        {{ clinical_eval.as_int('sum(n)') }} as n
    from class_spreads
    group by pair_id, stratum_id
),

gathered as (
    select
        totals.*,
        compared.score_type,
        compared.is_weighted,
        compared.variance_factor,
        {{ clinical_eval.chart_share() }} as chart_share,
        {{ clinical_eval.class_share() }} as class_share,
        {{ clinical_eval.ranking_reason() }} as ranking_reason
    from totals
    inner join compared on totals.pair_id = compared.pair_id and totals.stratum_id = compared.stratum_id
),

stacked as (
    select
        pair_id,
        stratum_id,
        n,
        {{ clinical_eval.as_text("'auroc'") }} as metric,
        {% for side in sides %}
        {{ clinical_eval.clamp(side ~ '_auroc', 0, 1) }} as {{ side }}_estimate,
        {% endfor %}
        case when ranking_reason is null then {{ clinical_eval.delong_variance() }} end as sampling_variance,
        -- Wald's limits fail when even the worse model misranks less than five charts' worth of the rarer class.
        case
            when 1 - least(model_auroc, baseline_auroc) < (5 - 1e-9) * class_share then class_share / 4 else 0
        end as step,
        ranking_reason as reason
    from gathered
    {% for loss, unlucky_loss in losses.items() %}
    union all
    select
        pair_id,
        stratum_id,
        n,
        {{ clinical_eval.as_text("'" ~ loss ~ "'") }} as metric,
        model_{{ loss }} as model_estimate,
        baseline_{{ loss }} as baseline_estimate,
        case
            when n > 1
                then {{ clinical_eval.score_variance_factor('n') }} * {{ loss }}_spread
                / power(positive_weight + negative_weight, 2)
        end as sampling_variance,
        {{ unlucky_loss }} * chart_share as step,
        case when n = 1 then 'only one patient' end as reason
    from gathered
    {% endfor %}
),

wanted as (
    {% for metric in ['auroc'] + losses | list %}
    select
        compared.*,
        {{ clinical_eval.as_text("'" ~ metric ~ "'") }} as metric
    from compared
    {{ "where compared.score_type = 'probability'" if metric in losses }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

differences as (
    select
        wanted.pair_id,
        wanted.stratum_id,
        wanted.metric,
        wanted.has_many_scores,
        stacked.model_estimate,
        stacked.baseline_estimate,
        stacked.step,
        stacked.model_estimate - stacked.baseline_estimate as estimate,
        sqrt(stacked.sampling_variance) as std_error,
        wanted.z * sqrt(stacked.sampling_variance + stacked.step * stacked.step) as margin,
        coalesce(stacked.n, 0) as n,
        case when stacked.n is null then 'no patients scored by both models' else stacked.reason end as undefined_reason
    from wanted
    left join stacked
        on
            wanted.pair_id = stacked.pair_id
            and wanted.stratum_id = stacked.stratum_id
            and wanted.metric = stacked.metric
)

select
    pair_id,
    stratum_id,
    {{ clinical_eval.as_text('null') }} as class_label,
    metric,
    {{ clinical_eval.as_float('null') }} as parameter,
    model_estimate,
    baseline_estimate,
    estimate,
    case when metric <> 'log_loss' and estimate - margin < -1 then -1 else estimate - margin end as ci_lower,
    case when metric <> 'log_loss' and estimate + margin > 1 then 1 else estimate + margin end as ci_upper,
    std_error,
    n,
    case when metric = 'auroc' then 'paired delong' else 'paired wald' end
    || case when step > 0 then ', widened' else '' end
    || case when metric = 'auroc' and has_many_scores = 1 then ', from score cells' else '' end as method,
    undefined_reason,
    case
        when std_error > 0 then {{ clinical_eval.two_sided_p('(estimate / nullif(std_error, 0))') }}
        when std_error = 0 and abs(estimate) < 1e-12 then 1
    end as p_value
from differences
