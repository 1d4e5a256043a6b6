{{ clinical_eval.configure('restricted') }}

{% set sizes = clinical_eval.setting('review_queue', {}) %}
{% set disagreements = sizes.get('disagreements', 100) %}
{% set agreements = sizes.get('agreements', 25) %}

with run as (
    select * from {{ ref('clinical_eval', 'clinical_eval__run') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
),

labelled_patients as (
    select distinct patient_id from {{ ref('clinical_eval', 'int_clinical_eval__labels') }}
),

wrong_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
    where in_test_set = 1 and predicted_class >= 0 and predicted_class <> reference_class
),

answered_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
    where in_test_set = 1 and predicted_class >= 0
),

-- A derived variable has no label of its own to re-read.
reviewed_pairs as (
    select pairs.*
    from pairs
    inner join variables on pairs.variable_id = variables.variable_id
    where variables.variable_type in ('binary', 'categorical', 'ordinal') and variables.is_derived = 0
),

rival_answers as (
    select
        reviewed_pairs.variable_id,
        wrong_rows.patient_id,
        count(*) as models_against,
        max(case
            when reviewed_pairs.score_type = 'probability' then abs(wrong_rows.score - wrong_rows.reference_class)
        end) as confidence
    from wrong_rows
    inner join reviewed_pairs on wrong_rows.pair_id = reviewed_pairs.pair_id
    group by reviewed_pairs.variable_id, wrong_rows.patient_id, wrong_rows.predicted_class
),

-- Models that agree come first, then confidence in thousandths: few enough levels to count in place of sorting.
disputed as (
    select
        variable_id,
        patient_id,
        max(10000 * models_against + coalesce({{ clinical_eval.as_int('floor(1000 * confidence + 0.5)') }}, 0))
            as doubt
    from rival_answers
    group by variable_id, patient_id
),

doubt_counts as (
    select
        variable_id,
        doubt,
        count(*) as charts
    from disputed
    group by variable_id, doubt
),

doubt_levels as (
    select
        *,
        sum(charts) over (
            partition by variable_id order by doubt desc rows between unbounded preceding and current row
        ) - charts as charts_ahead
    from doubt_counts
),

disagreement_draws as (
    select
        disputed.*,
        {{ clinical_eval.draw_position('review', 'disputed.patient_id') }} as draw,
        {{ clinical_eval.shortlist_cutoff(disagreements, 'doubt_levels.charts') }} as cutoff
    from disputed
    inner join doubt_levels on disputed.variable_id = doubt_levels.variable_id and disputed.doubt = doubt_levels.doubt
    where doubt_levels.charts_ahead < {{ disagreements }}
),

answered_counts as (
    select
        reviewed_pairs.variable_id,
        sum(cells.n) as charts
    from cells
    inner join reviewed_pairs on cells.pair_id = reviewed_pairs.pair_id
    where cells.stratum_id = 0 and cells.in_test_set = 1 and cells.predicted_class >= 0
    group by reviewed_pairs.variable_id, cells.pair_id
),

disputed_counts as (
    select
        variable_id,
        sum(charts) as charts
    from doubt_counts
    group by variable_id
),

-- At least this many charts are answered and undisputed.
agreement_counts as (
    select
        answered_counts.variable_id,
        greatest(1, max(answered_counts.charts - coalesce(disputed_counts.charts, 0))) as charts
    from answered_counts
    left join disputed_counts on answered_counts.variable_id = disputed_counts.variable_id
    group by answered_counts.variable_id
),

patient_draws as {{ clinical_eval.computed_once() }} (
    select
        patient_id,
        {{ clinical_eval.draw_position('review', 'patient_id') }} as draw
    from labelled_patients
    where {{ agreements }} > 0
),

shortlist as (
    select
        variable_id,
        patient_id,
        'disagreement' as reason,
        doubt,
        draw
    from disagreement_draws
    where draw < cutoff
    union all
    select
        agreement_counts.variable_id,
        patient_draws.patient_id,
        'agreement' as reason,
        0 as doubt,
        patient_draws.draw
    from patient_draws
    inner join agreement_counts
        on patient_draws.draw < {{ clinical_eval.shortlist_cutoff(agreements, 'agreement_counts.charts') }}
),

answers as (
    select
        shortlist.*,
        reviewed_pairs.variable,
        reviewed_pairs.model,
        answered_rows.reference_class,
        answered_rows.predicted_class,
        answered_rows.score,
        case when answered_rows.predicted_class = answered_rows.reference_class then 0 else 1 end as is_against,
        case
            when reviewed_pairs.score_type = 'probability' then abs(answered_rows.score - answered_rows.reference_class)
        end as confidence
    from shortlist
    inner join reviewed_pairs on shortlist.variable_id = reviewed_pairs.variable_id
    inner join answered_rows
        on reviewed_pairs.pair_id = answered_rows.pair_id and shortlist.patient_id = answered_rows.patient_id
),

tallied as (
    select
        *,
        count(*) over (partition by variable_id, patient_id, reason) as models_answered,
        sum(is_against) over (partition by variable_id, patient_id, reason, predicted_class) as models_against
    from answers
),

-- Each chart is shown with its strongest answer against the label.
strongest_first as (
    select
        *,
        row_number() over (
            partition by variable_id, patient_id, reason
            order by models_against desc, coalesce(confidence, -1) desc, {{ clinical_eval.sortable('model') }}
        ) as answer_order
    from tallied
),

queued as (
    select
        *,
        row_number() over (partition by variable_id, reason order by doubt desc, draw asc) as priority
    from strongest_first
    where answer_order = 1 and (reason = 'disagreement' or models_against = 0)
)

select
    run.run_id,
    queued.variable,
    queued.patient_id,
    queued.reason,
    {{ clinical_eval.as_int('queued.priority') }} as priority,
    reference_classes.class_label as reference_value,
    predicted_classes.class_label as predicted_value,
    queued.model,
    queued.score,
    {{ clinical_eval.as_int('queued.models_against') }} as models_against,
    {{ clinical_eval.as_int('queued.models_answered') }} as models_answered
from queued
inner join classes as reference_classes
    on queued.variable_id = reference_classes.variable_id and queued.reference_class = reference_classes.class_id
inner join classes as predicted_classes
    on queued.variable_id = predicted_classes.variable_id and queued.predicted_class = predicted_classes.class_id
cross join run
where queued.priority <= case when queued.reason = 'disagreement' then {{ disagreements }} else {{ agreements }} end
