{{ clinical_eval.configure('result') }}

with cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__survival_cells') }}
),

error_classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__error_classes') }}
),

definitions as (
    {{ clinical_eval.cohort_definitions() }}
),

cohorts as (
    select
        error_classes.*,
        definitions.*
    from error_classes
    cross join definitions
),

-- A cell with an entry and no exit repeats patients that another cell holds.
outcomes as (
    select
        pair_id,
        is_own_clock,
        in_test_set,
        in_population,
        reference_class,
        predicted_class,
        ml_left_out,
        reference_left_out,
        sum(n) as n
    from cells
    where ml_time is not null or ml_left_out is not null
    group by
        pair_id, is_own_clock, in_test_set, in_population, reference_class, predicted_class,
        ml_left_out, reference_left_out
),

members as (
    select
        cohorts.variable,
        cohorts.model,
        cohorts.class_label,
        cohorts.cohort,
        outcomes.n,
        case when outcomes.is_own_clock = 1 then 'own' else 'shared' end as clock,
        case
            when cohorts.cohort = 'reference_positive' then coalesce(outcomes.reference_left_out, 'analysed')
            else coalesce(outcomes.ml_left_out, 'analysed')
        end as outcome
    from outcomes
    inner join cohorts on outcomes.pair_id = cohorts.pair_id
    where
        {{ clinical_eval.in_cohort('outcomes', 'cohorts') }}
        and (
            outcomes.is_own_clock = 0
            or cohorts.cohort in ('ml_positive', 'reference_positive', 'population_ml_positive')
        )
),

counted as (
    select
        variable,
        model,
        class_label,
        clock,
        cohort,
        outcome,
        {{ clinical_eval.as_int('sum(n)') }} as n
    from members
    group by variable, model, class_label, clock, cohort, outcome
)

{{ clinical_eval.publish('counted', keys=['variable', 'model', 'class_label', 'clock', 'cohort', 'outcome']) }}
