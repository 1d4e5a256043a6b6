{# Up to this many distinct scores per variable and model, every score is a cell of its own. #}
{% macro exact_score_limit() %}{{ return(20000) }}{% endmacro %}


{# A fixed grid whose number never falls as the score rises: 32 cells per unit of logit from 0 to 1, cut again at
   each hundredth and at the clipping margin, and 32 per unit of logarithm elsewhere. #}
{% macro score_grid_cell(score) -%}
    {%- set cell -%}
    case
        when {{ score }} >= 1 then 2000 + floor(32 * ln({{ score }}))
        when {{ score }} >= {{ clinical_eval.clip_margin() }}
            then {{ clinical_eval.score_hundredth(score) }} + floor(32 * ln({{ score }} / (1 - {{ score }})))
        when {{ score }} > 0 then floor(32 * ln({{ score }})) - 1
        when {{ score }} = 0 then -25000
        else -50000 - floor(32 * ln(-{{ score }}))
    end
    {%- endset -%}
    {{ clinical_eval.as_int(cell) }}
{%- endmacro %}


{# The test-set patients who have a score. #}
{% macro scored_rows(patient_rows) -%}
    select
        patient_id,
        pair_id,
        profile_id,
        reference_class,
        weight,
        score,
        {{ clinical_eval.score_grid_cell('score') }} as grid_cell
    from {{ patient_rows }}
    where in_test_set = 1 and score is not null
{%- endmacro %}


{# Where a score falls in a grid cell that is cut into equal pieces. With no number of pieces, by the score itself. #}
{% macro score_piece(score, cell) -%}
    case
        when {{ cell }}.pieces is null then {{ score }}
        when {{ cell }}.pieces = 1 then 0
        else floor(({{ score }} - {{ cell }}.lowest) / ({{ cell }}.highest - {{ cell }}.lowest) * {{ cell }}.pieces)
    end
{%- endmacro %}


{# What every cell carries, beside its keys. #}
{% macro score_cell_columns(cell) -%}
    {%- for column in [
        'lowest', 'highest', 'positives', 'negatives', 'positive_weight', 'negative_weight', 'positive_squares',
        'negative_squares', 'positive_score', 'negative_score', 'concordance'
    ] -%}
        {{ cell }}.{{ column }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{# CTEs ending in `name`: the rows (reference_class, weight, score) counted into one cell per value of `keys`.
   positive_score and negative_score are the mean scores of each class. concordance is the share of the cell's
   positive-negative pairs in which the positive scores higher, a tie counting half. #}
{% macro count_score_cells(name, rows, keys) -%}
{%- set keys = keys | join(', ') -%}
{%- set classes = {'positive': 1, 'negative': 0} -%}
{{ name }}_by_class as (
    select
        {{ keys }},
        reference_class,
        count(*) as n,
        sum(weight) as weight_sum,
        sum(weight * weight) as weight_squares,
        sum(weight * score) as score_sum,
        min(score) as lowest,
        max(score) as highest
    from {{ rows }}
    group by {{ keys }}, reference_class
),

{{ name }}_side_by_side as (
    select
        {{ keys }},
        {% for class, id in classes.items() -%}
        {{ clinical_eval.as_int('sum(case when reference_class = ' ~ id ~ ' then n else 0 end)') }} as {{ class }}s,
        sum(case when reference_class = {{ id }} then weight_sum else 0 end) as {{ class }}_weight,
        sum(case when reference_class = {{ id }} then weight_squares else 0 end) as {{ class }}_squares,
        min(case when reference_class = {{ id }} then lowest end) as {{ class }}_lowest,
        max(case when reference_class = {{ id }} then highest end) as {{ class }}_highest,
        max(
            case when reference_class = {{ id }} then least(greatest(score_sum / weight_sum, lowest), highest) end
        ) as {{ class }}_mean,
        {% endfor -%}
        min(lowest) as lowest,
        max(highest) as highest
    from {{ name }}_by_class
    group by {{ keys }}
),

{{ name }} as (
    select
        {{ keys }},
        lowest,
        highest,
        {% for class in classes -%}
        {{ class }}s,
        {{ class }}_weight,
        {{ class }}_squares,
        coalesce({{ class }}_mean, lowest) as {{ class }}_score,
        {% endfor -%}
        case
            when lowest = highest or positives = 0 or negatives = 0 then 0.5
            when positive_lowest > negative_highest then 1
            when positive_highest < negative_lowest then 0
            -- Where scores spread evenly, the gap between mean ranks follows the gap between mean scores.
            else least(1, greatest(0,
                0.5 + (positive_mean - negative_mean) / (highest - lowest)
                * (positives + negatives - 1) / (positives + negatives)
            ))
        end as concordance
    from {{ name }}_side_by_side
)
{%- endmacro %}


{# CTEs ending in `name`: the cells ranked from the highest score within each value of `keys`.
   tp, fp, weighted_tp and weighted_fp count the patients at or above the cell's lowest score.
   A placement is the share of the other class that a patient is ranked correctly against (DeLong et al. 1988). #}
{% macro rank_score_cells(name, cells, keys) -%}
{%- set whole = 'partition by ' ~ keys | join(', ') -%}
{%- set from_top = whole ~ ' order by lowest desc rows between unbounded preceding and current row' -%}
{{ name }}_running as (
    select
        *,
        {{ clinical_eval.as_int('sum(positives) over (' ~ from_top ~ ')') }} as tp,
        {{ clinical_eval.as_int('sum(negatives) over (' ~ from_top ~ ')') }} as fp,
        sum(positive_weight) over ({{ from_top }}) as weighted_tp,
        sum(negative_weight) over ({{ from_top }}) as weighted_fp
    from {{ cells }}
),

{{ name }}_totals as (
    select
        {{ keys | join(', ') }},
        max(tp + fp) as n,
        max(weighted_tp) as all_positive_weight,
        max(weighted_fp) as all_negative_weight
    from {{ name }}_running
    group by {{ keys | join(', ') }}
),

{{ name }} as (
    select
        running.*,
        totals.n,
        totals.all_positive_weight,
        totals.all_negative_weight,
        1 - (running.weighted_fp - running.negative_weight * running.concordance)
        / nullif(totals.all_negative_weight, 0) as positive_placement,
        (running.weighted_tp - running.positive_weight * (1 - running.concordance))
        / nullif(totals.all_positive_weight, 0) as negative_placement
    from {{ name }}_running as running
    inner join {{ name }}_totals as totals
        on {% for key in keys %}running.{{ key }} = totals.{{ key }}{{ ' and ' if not loop.last }}{% endfor %}
)
{%- endmacro %}


{# In int_clinical_eval__score_comparisons: how the model's or the baseline's grid cell is split, if it has one. #}
{% macro join_score_split(side) -%}
    left join splits as {{ side }}_split
        on
            paired.{{ side }}_pair_id = {{ side }}_split.pair_id
            and profile_strata.stratum_id = {{ side }}_split.stratum_id
            and paired.{{ side }}_grid_cell = {{ side }}_split.grid_cell
{%- endmacro %}
