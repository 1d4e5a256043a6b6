{{ clinical_eval.configure('working') }}

with confusion_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

paired_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__paired_cells') }}
),

-- Beside each whole test set stand the two matrices of the patients that a model shares with its baseline.
observed as (
    {% for side in ['model', 'baseline'] %}
    select
        pair_id,
        stratum_id,
        '{{ side }}' as side,
        reference_class,
        {{ side }}_class as predicted_class,
        sum(n) as n,
        sum(weight_sum) as weight_sum,
        sum(weight_squares) as weight_squares
    from paired_cells
    group by pair_id, stratum_id, reference_class, {{ side }}_class
    union all
    {% endfor %}
    select
        pair_id,
        stratum_id,
        'whole' as side,
        reference_class,
        predicted_class,
        sum(n) as n,
        sum(weight_sum) as weight_sum,
        sum(weight_squares) as weight_squares
    from confusion_cells
    where in_test_set = 1
    group by pair_id, stratum_id, reference_class, predicted_class
),

sides as (
    {{ clinical_eval.inline_rows({'side': 'text'}, [['whole'], ['model'], ['baseline']]) }}
),

answers as (
    select
        variable_id,
        class_id,
        class_label
    from classes
    union all
    select distinct
        variable_id,
        -1 as class_id,
        '(missing)' as class_label
    from classes
),

-- Charts are drawn by prediction, if at all, so the next chart in a cell weighs what that prediction's charts do.
answer_weights as (
    select
        pair_id,
        side,
        predicted_class,
        sum(weight_squares) / sum(weight_sum) as next_weight
    from observed
    where stratum_id = 0
    group by pair_id, side, predicted_class
)

select
    test_strata.pair_id,
    test_strata.stratum_id,
    sides.side,
    classes.class_id as reference_class,
    answers.class_id as predicted_class,
    classes.class_label as reference_value,
    answers.class_label as predicted_value,
    {{ clinical_eval.as_int('coalesce(observed.n, 0)') }} as n,
    coalesce(observed.weight_sum, 0) as weight_sum,
    coalesce(observed.weight_squares, 0) as weight_squares,
    answer_weights.next_weight
from test_strata
inner join pairs on test_strata.pair_id = pairs.pair_id
inner join classes on pairs.variable_id = classes.variable_id
inner join answers on pairs.variable_id = answers.variable_id
cross join sides
left join observed
    on
        test_strata.pair_id = observed.pair_id
        and test_strata.stratum_id = observed.stratum_id
        and sides.side = observed.side
        and classes.class_id = observed.reference_class
        and answers.class_id = observed.predicted_class
left join answer_weights
    on
        test_strata.pair_id = answer_weights.pair_id
        and sides.side = answer_weights.side
        and answers.class_id = answer_weights.predicted_class
where sides.side = 'whole' or pairs.baseline_pair_id is not null
