{{ clinical_eval.configure('result') }}

{% set contrasts = [
    ['TP', 'FN'],
    ['TP', 'FP'],
    ['TN', 'FP'],
    ['ml_positive', 'ml_negative'],
    ['reference_positive', 'reference_negative'],
] %}

with characteristics as (
    select * from {{ ref('clinical_eval', 'clinical_eval__baseline_characteristics') }}
),

contrasts as (
    {{ clinical_eval.inline_rows({'cohort': 'text', 'comparator': 'text'}, contrasts) }}
),

-- A level is a variable of 0s and 1s, with variance p (1 - p).
moments as (
    select
        *,
        coalesce(level, '') as level_key,
        coalesce(mean, proportion) as centre,
        coalesce(sd * sd, proportion * (1 - proportion)) as spread,
        max(n) over (partition by variable, model, class_label, cohort, characteristic) as known
    from characteristics
),

sides as (
    select
        one.variable,
        one.model,
        one.class_label,
        one.cohort,
        contrasts.comparator,
        one.characteristic,
        one.characteristic_type,
        one.level,
        one.known as cohort_n,
        other.known as comparator_n,
        one.proportion as p,
        other.proportion as q,
        one.centre - other.centre as gap,
        (one.spread + other.spread) / 2 as pooled_variance,
        coalesce(one.undefined_reason, other.undefined_reason) as undefined_reason
    from moments as one
    inner join contrasts on one.cohort = contrasts.cohort
    inner join moments as other
        on
            one.variable = other.variable
            and one.model = other.model
            and one.class_label = other.class_label
            and contrasts.comparator = other.cohort
            and one.characteristic = other.characteristic
            and one.level_key = other.level_key
),

-- Yang and Dalton (2012) take sqrt(d' S^-1 d), with d = p - q and S the mean of two multinomial covariances.
-- S is a diagonal less two outer products, so this is sqrt(sum(d^2 / (p + q)) / sum(p q / (p + q))).
fractions as (
    select
        variable,
        model,
        class_label,
        cohort,
        comparator,
        characteristic,
        characteristic_type,
        level,
        cohort_n,
        comparator_n,
        undefined_reason,
        gap,
        pooled_variance,
        case when p + q = 0 then 0 else 1 end as is_seen
    from sides
    where characteristic_type = 'numeric' or level is not null
    union all
    select
        variable,
        model,
        class_label,
        cohort,
        comparator,
        characteristic,
        characteristic_type,
        {{ clinical_eval.as_text('null') }} as level,
        cohort_n,
        comparator_n,
        undefined_reason,
        sqrt(sum(gap * gap / nullif(p + q, 0))) as gap,
        case when max(p + q) = 2 then 0 else sum(p * q / nullif(p + q, 0)) end as pooled_variance,
        1 as is_seen
    from sides
    where characteristic_type = 'categorical'
    group by
        variable, model, class_label, cohort, comparator, characteristic, characteristic_type,
        cohort_n, comparator_n, undefined_reason
),

differences as (
    select
        variable,
        model,
        class_label,
        cohort,
        comparator,
        characteristic,
        characteristic_type,
        level,
        gap / nullif(sqrt(pooled_variance), 0) as smd,
        case when pooled_variance = 0 and gap <> 0 then 1 else 0 end as is_fully_separated,
        cohort_n,
        comparator_n,
        case
            when undefined_reason is not null then undefined_reason
            when is_seen = 0 then 'the level is in neither cohort'
            when pooled_variance = 0 and gap <> 0 then 'fully separated'
            when pooled_variance = 0 then 'every patient has the same value'
        end as undefined_reason
    from fractions
)

{{ clinical_eval.publish(
    'differences', keys=['variable', 'model', 'class_label', 'cohort', 'comparator', 'characteristic', 'level']
) }}
