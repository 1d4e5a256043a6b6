{{ clinical_eval.configure('working') }}

{% set measures = {'n': '', 'weight_sum': 'weighted_', 'weight_squares': 'squared_'} %}

with matrix_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__matrix_cells') }}
),

-- One row per class: its row of the matrix, split by what the model said.
row_totals as (
    select
        pair_id,
        stratum_id,
        reference_class as class_id,
        reference_value as class_label,
        {% for measure, prefix in measures.items() %}
        sum(case when predicted_class = reference_class then {{ measure }} else 0 end) as {{ prefix }}tp,
        sum(case when predicted_class not in (reference_class, -1) then {{ measure }} else 0 end) as {{ prefix }}fn,
        sum(case when predicted_class = -1 then {{ measure }} else 0 end) as {{ prefix }}unanswered_positive,
        {% endfor %}
        max(case when predicted_class = reference_class then next_weight end) as next_positive_weight,
        max(case when predicted_class not in (reference_class, -1) then next_weight end) as next_negative_weight
    from matrix_cells
    where side = 'whole'
    group by pair_id, stratum_id, reference_class, reference_value
),

column_totals as (
    select
        {% for measure, prefix in measures.items() %}
        sum(case when predicted_class <> reference_class then {{ measure }} else 0 end) as {{ prefix }}fp,
        {% endfor %}
        pair_id,
        stratum_id,
        predicted_class as class_id
    from matrix_cells
    where side = 'whole'
    group by pair_id, stratum_id, predicted_class
),

counted as (
    select
        row_totals.*,
        {% for prefix in measures.values() %}
        column_totals.{{ prefix }}fp,
        sum(row_totals.{{ prefix }}tp + row_totals.{{ prefix }}fn)
            over (partition by row_totals.pair_id, row_totals.stratum_id)
        - row_totals.{{ prefix }}tp - row_totals.{{ prefix }}fn - column_totals.{{ prefix }}fp as {{ prefix }}tn,
        sum(row_totals.{{ prefix }}unanswered_positive) over (partition by row_totals.pair_id, row_totals.stratum_id)
        - row_totals.{{ prefix }}unanswered_positive as {{ prefix }}unanswered_negative{{ ',' if not loop.last }}
        {% endfor %}
    from row_totals
    inner join column_totals
        on
            row_totals.pair_id = column_totals.pair_id
            and row_totals.stratum_id = column_totals.stratum_id
            and row_totals.class_id = column_totals.class_id
)

-- A cell with no patients weighs exactly 0, whatever rounding the subtraction left.
select
    pair_id,
    stratum_id,
    class_id,
    class_label,
    {% for cell in clinical_eval.confusion_cells() %}
    {{ clinical_eval.as_int(cell) }} as {{ cell }},
    case when {{ cell }} = 0 then 0 else weighted_{{ cell }} end as weighted_{{ cell }},
    case when {{ cell }} = 0 then 0 else squared_{{ cell }} end as squared_{{ cell }},
    {% endfor %}
    next_positive_weight,
    next_negative_weight
from counted
