{{ clinical_eval.configure('working') }}

with paired_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__paired_rows') }}
),

distances as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__distances') }}
),

profile_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_strata') }}
),

profile_cells as (
    select
        paired_rows.pair_id,
        paired_rows.profile_id,
        distances.distance,
        paired_rows.reference_class,
        {% for side in ['model', 'baseline'] %}
        paired_rows.{{ side }}_class,
        {{ clinical_eval.error_direction(
            'paired_rows.' ~ side ~ '_number', 'paired_rows.reference_number', 'distances.distance'
        ) }}
            as {{ side }}_direction,
        {% endfor %}
        count(*) as n,
        sum(paired_rows.weight) as weight_sum,
        sum(paired_rows.weight * paired_rows.weight) as weight_squares
    from paired_rows
    inner join distances on paired_rows.pair_id = distances.pair_id
    group by 1, 2, 3, 4, 5, 6, 7, 8
)

select
    profile_cells.pair_id,
    profile_strata.stratum_id,
    profile_cells.distance,
    profile_cells.reference_class,
    profile_cells.model_class,
    profile_cells.model_direction,
    profile_cells.baseline_class,
    profile_cells.baseline_direction,
    sum(profile_cells.n) as n,
    sum(profile_cells.weight_sum) as weight_sum,
    sum(profile_cells.weight_squares) as weight_squares
from profile_cells
inner join profile_strata on profile_cells.profile_id = profile_strata.profile_id
group by 1, 2, 3, 4, 5, 6, 7, 8
