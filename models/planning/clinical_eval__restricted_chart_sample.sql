{{ clinical_eval.configure('restricted') }}
{{ config(pre_hook='{{ clinical_eval.check_chart_sample() }}') }}

{% set plan = clinical_eval.setting('chart_sample', {}) %}
{% set size = plan.get('size', 0) %}
{% set is_stratified = clinical_eval.is_stratified(plan) %}

with run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patients') }}
),

patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
),

development_patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__development_patients') }}
),

named_pair as (
    select * from pairs
    where {{ clinical_eval.is_sampled_pair(plan) }}
),

-- Labels play no part, so the draw stays the same once they come back.
candidates as (
    {% if plan.get('variable') %}
    select
        patient_rows.patient_id,
        {{ 'patient_rows.predicted_class' if is_stratified else 0 }} as class_id
    from patient_rows
    inner join named_pair on patient_rows.pair_id = named_pair.pair_id
    where patient_rows.in_population = 1
    {% elif clinical_eval.setting('patients') %}
    select
        patient_id,
        0 as class_id
    from patients
    where {{ size }} > 0
    {% else %}
    select distinct
        patient_id,
        0 as class_id
    from patient_rows
    where in_population = 1 and {{ size }} > 0
    {% endif %}
),

eligible as (
    select candidates.*
    from candidates
    left join development_patients on candidates.patient_id = development_patients.patient_id
    where development_patients.patient_id is null
),

class_counts as (
    select
        class_id,
        count(*) as patients
    from eligible
    group by class_id
),

-- The unanswered say nothing about the model's PPV, so they get no more than their own share of the charts.
capacities as (
    select
        *,
        case
            when class_id >= 0 then patients
            else least(patients, greatest(2, ceil(
                {{ clinical_eval.divide('patients * ' ~ size, 'sum(patients) over ()') }}
            )))
        end as capacity
    from class_counts
),

-- Equal shares, smallest class first: a class too small for its share is taken whole and passes on the rest.
smallest_first as (
    select
        *,
        row_number() over (order by capacity desc, class_id desc) as classes_left,
        {{ size }} + capacity
        - sum(capacity) over (order by capacity, class_id rows between unbounded preceding and current row)
            as charts_left
    from capacities
),

filled as (
    select
        *,
        case when capacity * classes_left <= charts_left then 1 else 0 end as is_full
    from smallest_first
),

leftovers as (
    select
        *,
        {{ size }} - sum(is_full * capacity) over () as open_charts,
        sum(1 - is_full) over () as open_classes
    from filled
),

quotas as (
    select
        class_id,
        patients,
        case
            when is_full = 1 then capacity
            else floor({{ clinical_eval.divide('open_charts + open_classes - classes_left', 'open_classes') }})
        end as quota
    from leftovers
),

draws as (
    select
        eligible.patient_id,
        quotas.*,
        {{ clinical_eval.draw_position('chart sample', 'eligible.patient_id') }} as draw
    from eligible
    inner join quotas on eligible.class_id = quotas.class_id
),

shortlist as (
    select
        *,
        row_number() over (partition by class_id order by draw) as draw_order
    from draws
    where draw < {{ clinical_eval.shortlist_cutoff('quota', 'patients') }}
),

drawn as (
    select
        *,
        count(*) over (partition by class_id) as charts
    from shortlist
    where draw_order <= quota
),

class_labels as (
    select classes.*
    from classes
    inner join named_pair on classes.variable_id = named_pair.variable_id
)

select
    run.run_id,
    drawn.patient_id,
    {{ "coalesce(class_labels.class_label, '(missing)')" if is_stratified else clinical_eval.as_text("'overall'") }}
        as sampling_stratum,
    {{ clinical_eval.as_int('drawn.draw_order') }} as draw_order,
    {{ clinical_eval.as_int('drawn.patients') }} as stratum_patients,
    {{ clinical_eval.as_int('drawn.charts') }} as stratum_charts,
    {{ clinical_eval.divide('drawn.patients', 'drawn.charts') }} as weight
from drawn
left join class_labels on drawn.class_id = class_labels.class_id
cross join run
