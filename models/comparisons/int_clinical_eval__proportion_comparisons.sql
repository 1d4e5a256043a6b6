{{ clinical_eval.configure('working') }}

{% set sides = ['model', 'baseline'] %}
{% set class_metrics = ['sensitivity', 'specificity', 'ppv', 'npv', 'f1'] %}
{% set table_metrics = [
    'accuracy', 'completeness', 'within_tolerance', 'date_sensitivity', 'date_ppv', 'date_accuracy'
] %}
{% set same_denominator = ['sensitivity', 'specificity', 'accuracy', 'completeness', 'date_sensitivity'] %}
{% set keys = 'pair_id, stratum_id, class_label, metric, parameter' %}

with paired_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__paired_cells') }}
),

distances as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__distances') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

cells as (
    select
        test_strata.*,
        distances.distance,
        paired_cells.reference_class,
        {% for side in sides %}
        paired_cells.{{ side }}_class,
        paired_cells.{{ side }}_direction,
        {% endfor %}
        coalesce(paired_cells.n, 0) as cell_n,
        coalesce(paired_cells.weight_sum, 0) as cell_weight,
        coalesce(paired_cells.weight_squares, 0) as cell_squares
    from test_strata
    inner join distances on test_strata.pair_id = distances.pair_id
    left join paired_cells
        on
            test_strata.pair_id = paired_cells.pair_id
            and test_strata.stratum_id = paired_cells.stratum_id
            and coalesce(distances.distance, -1) = coalesce(paired_cells.distance, -1)
    where distances.baseline_pair_id is not null
),

class_cells as (
    select
        cells.pair_id,
        cells.stratum_id,
        classes.class_label,
        {% for side in sides %}
        {{ clinical_eval.confusion_cell(
            'classes.class_id', 'cells.reference_class', 'cells.' ~ side ~ '_class'
        ) }} as {{ side }}_cell,
        {% endfor %}
        sum(cells.cell_n) as cell_n,
        sum(cells.cell_weight) as cell_weight,
        sum(cells.cell_squares) as cell_squares
    from cells
    inner join classes on cells.variable_id = classes.variable_id
    group by 1, 2, 3, 4, 5
),

-- For each model: 1 for a hit, 0 for a miss, null outside the metric's denominator.
outcomes as (
    {% for metric in class_metrics %}
    {% set hits, misses, reason = clinical_eval.class_proportions()[metric] %}
    select
        pair_id,
        stratum_id,
        class_label,
        '{{ metric }}' as metric,
        {{ clinical_eval.as_float('null') }} as parameter,
        '{{ reason }}' as empty_reason,
        {% for side in sides %}
        case
            when {{ side }}_cell in {{ clinical_eval.name_list(hits) }} then 1
            when {{ side }}_cell in {{ clinical_eval.name_list(misses) }} then 0
        end as {{ side }}_hit,
        {% endfor %}
        cell_n as n,
        cell_weight as weight_sum,
        cell_squares as weight_squares
    from class_cells
    union all
    {% endfor %}
    {% for metric in table_metrics %}
    {% set applies, _, _, reason = clinical_eval.table_proportions()[metric] %}
    select
        pair_id,
        stratum_id,
        {{ clinical_eval.as_text('null') }} as class_label,
        '{{ metric }}' as metric,
        distance as parameter,
        '{{ reason }}' as empty_reason,
        {% for side in sides %}
        {% set _, among, is_hit, _ = clinical_eval.table_proportions(side ~ '_class', side ~ '_direction')[metric] %}
        case when {{ among }} and {{ is_hit }} then 1 when {{ among }} then 0 end as {{ side }}_hit,
        {% endfor %}
        cell_n as n,
        cell_weight as weight_sum,
        cell_squares as weight_squares
    from cells
    where {{ applies }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

counted as (
    {% for side in sides %}
    select
        {{ keys }},
        empty_reason,
        '{{ side }}' as side,
        {{ clinical_eval.count_hits(side ~ '_hit = 1', side ~ '_hit = 0') }},
        sum(case when coalesce(model_hit, baseline_hit) is not null then n else 0 end) as n,
        {% for model_hit in [0, 1] %}
        {% for baseline_hit in [0, 1] %}
        sum(case when model_hit = {{ model_hit }} and baseline_hit = {{ baseline_hit }} then weight_squares else 0 end)
            as squares_{{ model_hit }}{{ baseline_hit }},
        {% endfor %}
        {% endfor %}
        sum(weight_sum * (model_hit - baseline_hit)) as net_discordant,
        sum(weight_squares) / nullif(sum(weight_sum), 0) as typical_weight
    from outcomes
    group by {{ keys }}, empty_reason
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

proportions as (
    select
        counted.*,
        counted.typical_weight as next_hit_weight,
        counted.typical_weight as next_miss_weight,
        test_strata.is_weighted,
        test_strata.variance_factor,
        test_strata.z
    from counted
    inner join test_strata on counted.pair_id = test_strata.pair_id and counted.stratum_id = test_strata.stratum_id
),

{{ clinical_eval.estimate_proportions('proportions', use_logit='1 = 0') }},

side_by_side as (
    select
        {{ keys }},
        {% for side in sides %}
        {% for name, value in {
            'p': 'estimate', 'p_error': 'std_error', 'total': 'weighted_hits + weighted_misses',
            'slope': "case when metric = 'f1' then 2 / power(1 + estimate, 2) else 1 end",
            'estimate': clinical_eval.on_metric_scale('estimate'),
            'lower': clinical_eval.on_metric_scale('ci_lower'), 'upper': clinical_eval.on_metric_scale('ci_upper'),
        }.items() %}
        max(case when side = '{{ side }}' then {{ value }} end) as {{ side }}_{{ name }},
        {% endfor %}
        {% endfor %}
        {% for name in [
            'empty_reason', 'n', 'z', 'variance_factor', 'typical_weight', 'net_discordant', 'squares_00', 'squares_01',
            'squares_10', 'squares_11'
        ] %}
        max({{ name }}) as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from proportions_estimated
    group by {{ keys }}
),

covaried as (
    select
        side_by_side.*,
        variance_factor * (
            squares_11 * (1 - model_p) * (1 - baseline_p) + squares_00 * model_p * baseline_p
            - squares_10 * (1 - model_p) * baseline_p - squares_01 * model_p * (1 - baseline_p)
        ) / nullif(model_total * baseline_total, 0) as covariance
    from side_by_side
)

select
    {{ keys }},
    {% for side in sides %}
    {{ side }}_estimate,
    {{ side }}_lower,
    {{ side }}_upper,
    {% endfor %}
    {{ clinical_eval.as_int('n') }} as n,
    empty_reason,
    {{ clinical_eval.root_of_difference(
        'power(model_slope * model_p_error, 2) + power(baseline_slope * baseline_p_error, 2)',
        '2 * model_slope * baseline_slope * covariance'
    ) }} as std_error,
    {{ clinical_eval.damped_correlation(
        'covariance', 'power(model_p_error, 2)', 'typical_weight / nullif(model_total, 0)',
        'power(baseline_p_error, 2)', 'typical_weight / nullif(baseline_total, 0)'
    ) }} as correlation,
    -- McNemar (1947), uncorrected.
    case
        when metric in {{ clinical_eval.name_list(same_denominator) }} and n > 0
            then coalesce(net_discordant / nullif(sqrt(squares_10 + squares_01), 0), 0)
    end as mcnemar_deviate
from covaried
