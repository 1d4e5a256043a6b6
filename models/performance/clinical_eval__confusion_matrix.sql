{{ clinical_eval.configure('result') }}

with matrix_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__matrix_cells') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

matrix as (
    select
        test_strata.variable,
        test_strata.model,
        test_strata.stratifier,
        test_strata.stratum,
        matrix_cells.reference_value,
        matrix_cells.predicted_value,
        matrix_cells.n,
        matrix_cells.weight_sum as weighted_n,
        matrix_cells.reference_class as reference_order,
        matrix_cells.predicted_class as predicted_order
    from matrix_cells
    inner join test_strata
        on matrix_cells.pair_id = test_strata.pair_id and matrix_cells.stratum_id = test_strata.stratum_id
    inner join test_strata as overall on matrix_cells.pair_id = overall.pair_id and overall.stratum_id = 0
    where matrix_cells.side = 'whole' and (matrix_cells.predicted_class >= 0 or overall.unanswered > 0)
)

{{ clinical_eval.publish(
    'matrix', keys=['variable', 'model', 'stratifier', 'stratum', 'reference_value', 'predicted_value']
) }}
