{{ clinical_eval.configure('restricted', materialized='view') }}

with checked_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__checked_rows') }}
),

matrix_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__matrix_cells') }}
),

class_counts as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__class_counts') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

-- Class 0 is the negative of a binary variable, whose groups would mirror the positive's.
cell_groups as (
    select
        matrix_cells.*,
        test_strata.variable,
        test_strata.model,
        class_counts.class_label,
        dense_rank() over (order by class_counts.pair_id, class_counts.class_id) as class_number,
        case
            when matrix_cells.predicted_class < 0 then 'unanswered'
            else upper(
                {{ clinical_eval.confusion_cell(
                    'class_counts.class_id', 'matrix_cells.reference_class', 'matrix_cells.predicted_class'
                ) }}
            )
        end as error_group
    from matrix_cells
    inner join test_strata
        on matrix_cells.pair_id = test_strata.pair_id and matrix_cells.stratum_id = test_strata.stratum_id
    inner join class_counts
        on matrix_cells.pair_id = class_counts.pair_id and matrix_cells.stratum_id = class_counts.stratum_id
    where
        matrix_cells.stratum_id = 0
        and matrix_cells.side = 'whole'
        and matrix_cells.n > 0
        and class_counts.class_id > 0
)

select
    {{ clinical_eval.as_text('checked_rows.patient_id') }} as patient_id,
    cell_groups.variable,
    cell_groups.model,
    cell_groups.class_label,
    {{ clinical_eval.as_int('cell_groups.class_number') }} as class_number,
    cell_groups.reference_value,
    cell_groups.predicted_value,
    cell_groups.error_group,
    checked_rows.weight
from checked_rows
inner join cell_groups
    on
        checked_rows.pair_id = cell_groups.pair_id
        and checked_rows.reference_class = cell_groups.reference_class
        and checked_rows.predicted_class = cell_groups.predicted_class
