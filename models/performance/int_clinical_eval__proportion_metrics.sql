{{ clinical_eval.configure('working') }}

{% set no_text = clinical_eval.as_text('null') %}
{% set no_number = clinical_eval.as_float('null') %}
{% set table_proportions = {
    'accuracy': ("variable_type not in ('date', 'continuous')", 'predicted_class = reference_class'),
    'completeness': ('1 = 1', 'predicted_class >= 0'),
} %}

with class_counts as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__class_counts') }}
),

confusion_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

classes as (
    select
        class_counts.*,
        test_strata.typical_weight
    from class_counts
    inner join test_strata on class_counts.pair_id = test_strata.pair_id and class_counts.stratum_id = test_strata.stratum_id
),

cells as (
    select
        test_strata.pair_id,
        test_strata.stratum_id,
        test_strata.variable_type,
        test_strata.typical_weight,
        confusion_cells.reference_class,
        confusion_cells.predicted_class,
        confusion_cells.n,
        confusion_cells.weight_sum,
        confusion_cells.weight_squares
    from test_strata
    left join confusion_cells
        on
            test_strata.pair_id = confusion_cells.pair_id
            and test_strata.stratum_id = confusion_cells.stratum_id
            and confusion_cells.in_test_set = 1
),

fractions as (
    {% for metric, (hits, misses, reason) in clinical_eval.class_proportions().items() %}
    select
        pair_id,
        stratum_id,
        class_label,
        '{{ metric }}' as metric,
        {{ no_number }} as parameter,
        '{{ reason }}' as empty_reason,
        {{ 1 if metric in ['ppv', 'npv'] else 0 }} as needs_answer,
        {% for side, cells in {'hits': hits, 'misses': misses}.items() %}
        {% for prefix in ['', 'weighted_', 'squared_'] %}
        {{ prefix }}{{ cells | join(' + ' ~ prefix) }} as {{ prefix }}{{ side }},
        {% endfor %}
        {% endfor %}
        {{ clinical_eval.next_weight(hits) }} as next_hit_weight,
        {{ clinical_eval.next_weight(misses) }} as next_miss_weight
    from classes
    union all
    {% endfor %}
    {% for metric, (applies, is_hit) in table_proportions.items() %}
    select
        pair_id,
        stratum_id,
        {{ no_text }} as class_label,
        '{{ metric }}' as metric,
        {{ no_number }} as parameter,
        'no patients' as empty_reason,
        0 as needs_answer,
        {{ clinical_eval.count_hits(is_hit, 'not ' ~ is_hit) }},
        typical_weight as next_hit_weight,
        typical_weight as next_miss_weight
    from cells
    where {{ applies }}
    group by pair_id, stratum_id, typical_weight
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

proportions as (
    select
        fractions.*,
        test_strata.is_weighted,
        test_strata.variance_factor,
        test_strata.z,
        fractions.needs_answer * test_strata.unanswered as unanswered
    from fractions
    inner join test_strata on fractions.pair_id = test_strata.pair_id and fractions.stratum_id = test_strata.stratum_id
),

-- F1's misses mix light and heavy weights, where the logit limits are too narrow.
{{ clinical_eval.estimate_proportions('proportions', use_logit="metric <> 'f1'") }}

select
    pair_id,
    stratum_id,
    class_label,
    metric,
    parameter,
    {% for column in ['estimate', 'ci_lower', 'ci_upper'] %}
    case when metric = 'f1' then {{ clinical_eval.scale_odds(column, 2) }} else {{ column }} end as {{ column }},
    {% endfor %}
    case when metric = 'f1' then 2 * std_error / power(1 + estimate, 2) else std_error end as std_error,
    {{ clinical_eval.as_int('hits + misses') }} as n,
    case when metric = 'f1' then method || ' on the jaccard index' else method end as method,
    case when estimate is null then empty_reason end as undefined_reason,
    case when metric = 'f1' then 2 else 1 end * weighted_hits as numerator,
    case when metric = 'f1' then 2 else 1 end * weighted_hits + weighted_misses as denominator,
    unanswered
from proportions_estimated
