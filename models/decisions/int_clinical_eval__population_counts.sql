{{ clinical_eval.configure('working') }}

{% set measures = {'': 'n', 'weighted_': 'weight_sum', 'squared_': 'weight_squares'} %}

with pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

confusion_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
),

-- Under `exclude` the unanswered are in no test set, so no label speaks for them.
cells as (
    select
        confusion_cells.*,
        pairs.variable_id
    from confusion_cells
    inner join pairs on confusion_cells.pair_id = pairs.pair_id
    where
        confusion_cells.in_population = 1
        and (confusion_cells.predicted_class >= 0 or pairs.missing_prediction <> 'exclude')
        and (confusion_cells.in_test_set = 1 or pairs.test_set_is_population = 0)
),

totals as (
    select
        pair_id,
        variable_id,
        stratum_id,
        {% for prefix, measure in measures.items() %}
        sum(case when in_test_set = 1 then {{ measure }} else 0 end) as {{ prefix }}charts,
        {% endfor %}
        sum(case when predicted_class < 0 then n else 0 end) as unanswered,
        sum(case when reference_class < 0 then n else 0 end) as unknown_labels,
        sum(n) as population
    from cells
    group by pair_id, variable_id, stratum_id
),

by_prediction as (
    select
        pair_id,
        stratum_id,
        predicted_class,
        {% for prefix, measure in measures.items() %}
        sum(case when in_test_set = 1 and reference_class = predicted_class then {{ measure }} end) as {{ prefix }}tp,
        sum(case when in_test_set = 1 and reference_class <> predicted_class then {{ measure }} end) as {{ prefix }}fp,
        {% endfor %}
        sum(n) as selected
    from cells
    group by pair_id, stratum_id, predicted_class
),

-- Here an unanswered patient is simply one whom the model did not select.
by_label as (
    select
        pair_id,
        stratum_id,
        {% for prefix, measure in measures.items() %}
        sum({{ measure }}) as {{ prefix }}fn,
        {% endfor %}
        reference_class
    from cells
    where in_test_set = 1 and reference_class <> predicted_class
    group by pair_id, stratum_id, reference_class
),

counted as (
    select
        totals.*,
        classes.class_label,
        {% for prefix in measures %}
        coalesce(by_prediction.{{ prefix }}tp, 0) as {{ prefix }}tp,
        coalesce(by_prediction.{{ prefix }}fp, 0) as {{ prefix }}fp,
        coalesce(by_label.{{ prefix }}fn, 0) as {{ prefix }}fn,
        {% endfor %}
        coalesce(by_prediction.selected, 0) as selected
    from totals
    inner join classes on totals.variable_id = classes.variable_id
    left join by_prediction
        on
            totals.pair_id = by_prediction.pair_id
            and totals.stratum_id = by_prediction.stratum_id
            and classes.class_id = by_prediction.predicted_class
    left join by_label
        on
            totals.pair_id = by_label.pair_id
            and totals.stratum_id = by_label.stratum_id
            and classes.class_id = by_label.reference_class
)

select
    pair_id,
    stratum_id,
    class_label,
    {% for prefix in measures %}
    {% for cell in ['charts', 'tp', 'fp', 'fn'] %}
    {{ clinical_eval.as_float(prefix ~ cell) }} as {{ prefix }}{{ cell }},
    {% endfor %}
    case
        when charts = tp + fp + fn then {{ clinical_eval.as_float(0) }}
        else abs({{ prefix }}charts - {{ prefix }}tp - {{ prefix }}fp - {{ prefix }}fn)
    end as {{ prefix }}tn,
    {% endfor %}
    {% for count in ['selected', 'unanswered', 'unknown_labels', 'population'] %}
    {{ clinical_eval.as_int(count) }} as {{ count }}{{ ',' if not loop.last }}
    {% endfor %}
from counted
