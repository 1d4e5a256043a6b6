{{ clinical_eval.configure('working') }}

{% set no_text = clinical_eval.as_text('null') %}
{% set no_number = clinical_eval.as_float('null') %}
{% set answered_only = ['ppv', 'npv', 'within_tolerance', 'date_ppv', 'date_accuracy', 'date_early', 'date_late'] %}
{% set direction = clinical_eval.error_direction(
    'patient_rows.predicted_number', 'patient_rows.reference_number', 'distances.distance'
) %}

with class_counts as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__class_counts') }}
),

confusion_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

distances as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__distances') }}
),

patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
),

profile_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_strata') }}
),

classes as (
    select
        class_counts.*,
        test_strata.typical_weight
    from class_counts
    inner join test_strata
        on class_counts.pair_id = test_strata.pair_id and class_counts.stratum_id = test_strata.stratum_id
),

distance_cells as (
    select
        patient_rows.pair_id,
        patient_rows.profile_id,
        distances.distance,
        patient_rows.reference_class,
        patient_rows.predicted_class,
        {{ direction }} as direction,
        count(*) as n,
        sum(patient_rows.weight) as weight_sum,
        sum(patient_rows.weight * patient_rows.weight) as weight_squares
    from patient_rows
    inner join distances on patient_rows.pair_id = distances.pair_id
    where patient_rows.in_test_set = 1 and distances.distance is not null
    group by 1, 2, 3, 4, 5, 6
),

observed as (
    select
        pair_id,
        stratum_id,
        {{ no_number }} as distance,
        reference_class,
        predicted_class,
        {{ clinical_eval.as_int('null') }} as direction,
        n,
        weight_sum,
        weight_squares
    from confusion_cells
    where in_test_set = 1
    union all
    select
        distance_cells.pair_id,
        profile_strata.stratum_id,
        distance_cells.distance,
        distance_cells.reference_class,
        distance_cells.predicted_class,
        distance_cells.direction,
        distance_cells.n,
        distance_cells.weight_sum,
        distance_cells.weight_squares
    from distance_cells
    inner join profile_strata on distance_cells.profile_id = profile_strata.profile_id
),

reference_classes as (
    select
        pair_id,
        stratum_id,
        class_id,
        row_number() over (
            partition by pair_id, stratum_id
            order by floor(1e6 * (weighted_tp + weighted_fn + weighted_unanswered_positive) + 0.5) desc, class_id asc
        ) as size_rank
    from class_counts
),

cells as (
    select
        reference_classes.class_id as majority_class,
        test_strata.pair_id,
        test_strata.stratum_id,
        test_strata.variable_type,
        test_strata.typical_weight,
        distances.distance,
        observed.reference_class,
        observed.predicted_class,
        observed.direction,
        observed.n,
        observed.weight_sum,
        observed.weight_squares
    from test_strata
    inner join distances on test_strata.pair_id = distances.pair_id
    left join reference_classes
        on
            test_strata.pair_id = reference_classes.pair_id
            and test_strata.stratum_id = reference_classes.stratum_id
            and reference_classes.size_rank = 1
    left join observed
        on
            test_strata.pair_id = observed.pair_id
            and test_strata.stratum_id = observed.stratum_id
            and coalesce(distances.distance, -1) = coalesce(observed.distance, -1)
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
    {% for metric, (applies, among, is_hit, reason) in clinical_eval.table_proportions().items() %}
    select
        pair_id,
        stratum_id,
        {{ no_text }} as class_label,
        '{{ metric }}' as metric,
        distance as parameter,
        '{{ reason }}' as empty_reason,
        {{ clinical_eval.count_hits(among ~ ' and ' ~ is_hit, among ~ ' and not ' ~ is_hit) }},
        typical_weight as next_hit_weight,
        typical_weight as next_miss_weight
    from cells
    where {{ applies }}
    group by pair_id, stratum_id, distance, typical_weight
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

proportions as (
    select
        fractions.*,
        test_strata.is_weighted,
        test_strata.variance_factor,
        test_strata.z,
        case
            when fractions.metric in {{ clinical_eval.name_list(answered_only) }} then test_strata.unanswered
            else 0
        end as unanswered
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
    {{ clinical_eval.on_metric_scale(column) }} as {{ column }},
    {% endfor %}
    case when metric = 'f1' then 2 * std_error / power(1 + estimate, 2) else std_error end as std_error,
    {{ clinical_eval.as_int('hits + misses') }} as n,
    case when metric = 'f1' then method || ' on the jaccard index' else method end as method,
    case when estimate is null then empty_reason end as undefined_reason,
    case when metric = 'f1' then 2 else 1 end * weighted_hits as numerator,
    case when metric = 'f1' then 2 else 1 end * weighted_hits + weighted_misses as denominator,
    unanswered,
    case
        when method = 'weighted logit' and least(weighted_hits / hit_scale, weighted_misses / miss_scale) < 4.999999
            then 'a few heavily weighted charts could move this estimate: its limits may be too narrow'
    end as note
from proportions_estimated
