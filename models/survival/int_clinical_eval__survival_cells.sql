{{ clinical_eval.configure('working') }}

-- depends_on: {{ ref('clinical_eval', 'clinical_eval__run') }}

{% set has_entry = clinical_eval.setting('survival', {}).get('entry_date') %}
{% set has_start = clinical_eval.setting('survival', {}).get('start_date') %}
{% set no_time = clinical_eval.as_float('null') %}

with patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
    {{ 'where 1 = 0' if not clinical_eval.uses('survival') }}
),

patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patients') }}
),

labels as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__labels') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

error_classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__error_classes') }}
),

-- Outside the test set only the patients that a model selects are needed. Class 0 is a binary negative.
shared_rows as (
    select
        patient_rows.pair_id,
        patient_rows.in_test_set,
        patient_rows.in_population,
        patient_rows.predicted_class,
        patient_rows.event,
        patient_rows.followup_time,
        patient_rows.weight,
        patients.followup_status,
        case when patient_rows.in_test_set = 1 then patient_rows.reference_class end as reference_class,
        case when patient_rows.entry_time >= 0 then patient_rows.entry_time end as entry_time
    from patient_rows
    left join patients
        on patient_rows.patient_id = patients.patient_id and patients.followup_status <> 'usable'
    where
        patient_rows.pair_id in (select error_classes.pair_id from error_classes)
        and (patient_rows.in_test_set = 1 or (patient_rows.in_population = 1 and patient_rows.predicted_class > 0))
),

shared_cells as (
    select
        pair_id,
        in_test_set,
        in_population,
        reference_class,
        predicted_class,
        event,
        entry_time,
        followup_time,
        case when followup_time is null then coalesce(followup_status, 'missing_follow_up') end as left_out,
        count(*) as n,
        sum(weight) as weight_sum,
        sum(weight * weight) as weight_squares
    from shared_rows
    group by
        pair_id, in_test_set, in_population, reference_class, predicted_class, event, entry_time, followup_time,
        followup_status
),

indexed_pairs as (
    select
        pairs.pair_id,
        pairs.index_pair_id,
        variables.index_variable_id
    from pairs
    inner join variables on pairs.variable_id = variables.variable_id
    where variables.index_variable_id is not null {{ 'and 1 = 0' if not clinical_eval.uses('index_date') }}
),

index_dates as (
    select
        selected.pair_id,
        selected.in_test_set,
        selected.in_population,
        selected.predicted_class,
        selected.weight,
        patients.event,
        patients.end_day,
        patients.entry_day,
        case when selected.in_test_set = 1 then selected.reference_class end as reference_class,
        case when selected.predicted_class > 0 then extracted.predicted_number end as ml_index,
        case
            when selected.in_test_set = 1 and selected.reference_class > 0 then labels.reference_number
        end as reference_index
    from patient_rows as selected
    inner join indexed_pairs on selected.pair_id = indexed_pairs.pair_id
    left join patients on selected.patient_id = patients.patient_id
    left join patient_rows as extracted
        on selected.patient_id = extracted.patient_id and indexed_pairs.index_pair_id = extracted.pair_id
    left join labels
        on selected.patient_id = labels.patient_id and indexed_pairs.index_variable_id = labels.variable_id
    where
        (selected.in_test_set = 1 and (selected.reference_class > 0 or selected.predicted_class > 0))
        or (selected.in_population = 1 and selected.predicted_class > 0)
),

own_rows as (
    select
        *,
        {% for source in ['ml', 'reference'] %}
        case
            when end_day is null or event is null then '{{ 'missing_follow_up' if has_start else 'no_start_date' }}'
            when {{ source }}_index is null then 'no_index_date'
            when {{ source }}_index > end_day then 'index_after_follow_up'
            {% if has_entry %}
            when entry_day is null then 'missing_entry'
            when entry_day >= end_day then 'entry_not_before_exit'
            {% endif %}
        end as {{ source }}_left_out{{ ',' if not loop.last }}
        {% endfor %}
    from index_dates
),

own_times as (
    select
        *,
        {% for source in ['ml', 'reference'] %}
        case when {{ source }}_left_out is null then end_day - {{ source }}_index end as {{ source }}_time,
        case
            when {{ source }}_left_out is null and entry_day >= {{ source }}_index then entry_day - {{ source }}_index
        end as {{ source }}_entry{{ ',' if not loop.last }}
        {% endfor %}
    from own_rows
),

cells as (
    select
        pair_id,
        0 as is_own_clock,
        in_test_set,
        in_population,
        reference_class,
        predicted_class,
        event,
        entry_time as ml_entry,
        followup_time as ml_time,
        left_out as ml_left_out,
        entry_time as reference_entry,
        followup_time as reference_time,
        left_out as reference_left_out,
        n,
        weight_sum,
        weight_squares
    from shared_cells
    union all
    select
        pair_id,
        1 as is_own_clock,
        in_test_set,
        in_population,
        reference_class,
        predicted_class,
        event,
        ml_entry,
        ml_time,
        ml_left_out,
        reference_entry,
        reference_time,
        reference_left_out,
        count(*) as n,
        sum(weight) as weight_sum,
        sum(weight * weight) as weight_squares
    from own_times
    group by
        pair_id, in_test_set, in_population, reference_class, predicted_class, event,
        ml_entry, ml_time, ml_left_out, reference_entry, reference_time, reference_left_out
)

select * from cells
{% if has_entry %}
where in_test_set = 1

-- Nothing is paired outside the test set. Counting its entries and exits apart keeps to a few rows a day.
{% for kept in ['ml_entry', 'ml_time'] %}
union all
select
    pair_id,
    is_own_clock,
    0 as in_test_set,
    1 as in_population,
    {{ clinical_eval.as_int('null') }} as reference_class,
    predicted_class,
    event,
    {{ 'ml_entry' if kept == 'ml_entry' else no_time }} as ml_entry,
    {{ 'ml_time' if kept == 'ml_time' else no_time }} as ml_time,
    ml_left_out,
    {{ no_time }} as reference_entry,
    {{ no_time }} as reference_time,
    {{ clinical_eval.as_text('null') }} as reference_left_out,
    {{ clinical_eval.as_int('sum(n)') }} as n,
    {{ no_time }} as weight_sum,
    {{ no_time }} as weight_squares
from cells
where in_test_set = 0 {{ 'and ml_entry is not null' if kept == 'ml_entry' }}
group by pair_id, is_own_clock, predicted_class, event, cells.{{ kept }}, ml_left_out
{% endfor %}
{% endif %}
