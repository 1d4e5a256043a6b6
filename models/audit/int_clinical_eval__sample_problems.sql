{{ clinical_eval.configure('working') }}

{% set no_row = clinical_eval.answer_code('no_row') %}

with pair_totals as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pair_totals') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

labels as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__labels') }}
),

patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patients') }}
),

development_patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__development_patients') }}
),

patient_rows as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}
),

coverage as (
    select
        pair_id,
        sum(case when label_status = 'usable' then n else 0 end) as usable,
        sum(case when label_status = 'usable' and answer_code = {{ no_row }} then n else 0 end) as no_rows,
        sum(case when label_status = 'usable' and predicted_class < 0 then n else 0 end) as unanswered,
        sum(case when predicted_class = 0 then n else 0 end) as negatives,
        sum(n) as row_count,
        sum(case when answer_code = {{ clinical_eval.answer_code('invalid') }} then n else 0 end) as invalid,
        sum(case when label_status <> 'none' then n else 0 end) as labelled,
        sum(case when label_status <> 'none' and answer_code <> {{ no_row }} then n else 0 end) as matched,
        sum(case when label_status <> 'none' then n * in_patients else 0 end) as in_patients
    from pair_totals
    group by pair_id
),

totals as (
    select
        (select count(*) from patients) as patient_count,
        (select max(coverage.in_patients) from coverage) as patients_matched
),

gaps as (
    select
        pairs.variable,
        pairs.model,
        pairs.variable_type,
        pairs.has_stated_rule,
        pairs.test_set_is_population,
        coverage.*,
        sum(coverage.matched) over (partition by pairs.model_key) as model_matches
    from coverage
    inner join pairs on coverage.pair_id = pairs.pair_id
),

-- Development patients could not be drawn, and are often enriched, so they are taken back out.
drawable as (
    select
        pair_id,
        predicted_class,
        case when label_status <> 'none' then n else 0 end as seen,
        n as predicted
    from pair_totals
    union all
    select
        patient_rows.pair_id,
        patient_rows.predicted_class,
        0 as seen,
        -count(*) as predicted
    from patient_rows
    inner join development_patients on patient_rows.patient_id = development_patients.patient_id
    group by patient_rows.pair_id, patient_rows.predicted_class
),

class_totals as (
    select
        pair_id,
        predicted_class,
        sum(drawable.seen) as seen,
        sum(drawable.predicted) as predicted
    from drawable
    where predicted_class >= 0
    group by pair_id, predicted_class
    having sum(drawable.predicted) > 0
),

class_shares as (
    select
        class_totals.*,
        sum(seen) over (partition by pair_id) as abstracted,
        {{ clinical_eval.divide('seen', 'sum(seen) over (partition by pair_id)') }} as sample_share,
        {{ clinical_eval.divide('predicted', 'sum(predicted) over (partition by pair_id)') }} as population_share
    from class_totals
),

-- A class whose share of the test set plainly differs from its share of everyone predicted, or that it lacks.
skewed as (
    select
        pairs.variable,
        pairs.model,
        pairs.is_weighted,
        class_shares.*,
        case
            when pairs.is_weighted = 1 then 'class_not_sampled'
            {% if not clinical_eval.setting('patients') %}
            when pairs.missing_prediction = 'negative' then 'unknown_population'
            {% endif %}
            else 'not_a_random_sample'
        end as cause,
        coalesce(classes.class_label, case when class_shares.predicted_class = 1 then 'a date' else 'no date' end)
        || ', against ' || {{ clinical_eval.as_text(
            clinical_eval.as_int('floor(100 * class_shares.population_share + 0.5)')
        ) }}
        || '% of everyone predicted' as comparison
    from class_shares
    inner join pairs on class_shares.pair_id = pairs.pair_id
    left join classes on pairs.variable_id = classes.variable_id and class_shares.predicted_class = classes.class_id
    where
        pairs.test_set_is_population = 0
        and (
            class_shares.seen = 0
            or power(class_shares.sample_share - class_shares.population_share, 2) * class_shares.abstracted
            > 25 * class_shares.population_share * (1 - class_shares.population_share)
        )
        and class_shares.sample_share / class_shares.population_share not between 0.8 and 1.25
        and (class_shares.seen >= 10 or class_shares.abstracted * class_shares.population_share >= 10)
),

label_counts as (
    select
        variable_id,
        sampling_stratum,
        count(*) as usable,
        count(given_weight) as weighted,
        count(case when given_weight <> 1 then 1 end) as unequal
    from labels
    where is_usable = 1
    group by variable_id, sampling_stratum
),

weight_counts as (
    select
        variables.variable_id,
        variables.variable,
        sum(label_counts.usable) as usable,
        sum(label_counts.weighted) as weighted,
        sum(label_counts.unequal) as unequal
    from label_counts
    inner join variables on label_counts.variable_id = variables.variable_id
    group by variables.variable_id, variables.variable
),

-- A stratum of one patient could be named by an id.
sampling_strata as (
    select
        patients.sampling_stratum,
        count(*) as patient_count,
        case
            when count(*) = 1 then '(name withheld)'
            else coalesce(patients.sampling_stratum, '(missing)')
        end as stratum_name
    from patients
    left join development_patients on patients.patient_id = development_patients.patient_id
    where development_patients.patient_id is null and 1 = {{ clinical_eval.uses('sampling_stratum') | int }}
    group by patients.sampling_stratum
)

select distinct {{ clinical_eval.problem("'no_matching_ids'", model='model') }}
from gaps
where model_matches = 0 and labelled > 0
union all
select distinct {{ clinical_eval.problem("'no_matching_patients'") }}
from coverage
cross join totals
where patients_matched = 0 and labelled > 0 and patient_count > 0
union all
select {{ clinical_eval.problem("'missing_rows'", 'variable', 'model', found='no_rows', out_of='usable') }}
from gaps
where has_stated_rule = 0 and model_matches > 0 and 5 * no_rows > usable
union all
select {{ clinical_eval.problem("'never_negative'", 'variable', 'model', found='unanswered', out_of='usable') }}
from gaps
where
    has_stated_rule = 0 and model_matches > 0 and 5 * no_rows <= usable
    and variable_type = 'binary' and unanswered > 0 and negatives = 0
union all
select {{ clinical_eval.problem("'mostly_invalid'", 'variable', 'model', found='invalid', out_of='row_count') }}
from gaps
where has_stated_rule = 0 and invalid >= 10 and invalid > 0.9 * row_count
union all
select {{ clinical_eval.problem("'positives_only'", 'variable', 'model', found='row_count', out_of='patient_count') }}
from gaps
cross join totals
where
    has_stated_rule = 0 and test_set_is_population = 0 and variable_type = 'binary' and unanswered = 0 and negatives = 0
    and usable > 0 and row_count > labelled and patient_count > 1.25 * row_count
union all
select {{ clinical_eval.problem('cause', 'variable', 'model', 'comparison', 'seen', 'abstracted') }}
from skewed
where is_weighted = 0 or seen = 0
union all
select {{ clinical_eval.problem("'some_weights'", 'variable', found='weighted', out_of='usable') }}
from weight_counts
where weighted > 0 and weighted < usable
union all
select
    {{ clinical_eval.problem(
        "'empty_sampling_stratum'", 'weight_counts.variable', detail='sampling_strata.stratum_name',
        found='sampling_strata.patient_count'
    ) }}
from weight_counts
cross join sampling_strata
left join label_counts
    on
        weight_counts.variable_id = label_counts.variable_id
        and sampling_strata.sampling_stratum = label_counts.sampling_stratum
where weight_counts.unequal = 0 and label_counts.variable_id is null
