{{ clinical_eval.configure('working') }}

{% set study = clinical_eval.study() %}
{% set most_levels = clinical_eval.size_limit('levels') %}
{% set most_strata = clinical_eval.size_limit('strata') %}
{% set most_cells = clinical_eval.size_limit('matrix_cells') %}
{% set stratifier_rows = [] %}
{% for stratifier in study.strata %}
{% do stratifier_rows.append([stratifier.name, not stratifier.parts | selectattr('reference', 'none') | list]) %}
{% endfor %}

with variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

written_values as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__written_values') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

parts as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__parts') }}
),

strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__strata') }}
),

patients as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__patients') }}
),

profile_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__profile_strata') }}
),

model_settings as (
    {{ clinical_eval.declared_model_settings() }}
),

stratifiers as (
    {{ clinical_eval.inline_rows({'stratifier': 'text', 'names_reference': 'int'}, stratifier_rows) }}
),

models as (
    select distinct model_key from written_values
    where input = 'predictions' and variable_id is not null
),

totals as (
    select
        (select count(*) from models) as model_count,
        (select count(*) from strata) as stratum_count,
        (select count(case when input = 'predictions' then 1 end) from written_values) as prediction_spellings
),

seen_variables as (
    select distinct variable_id from written_values
),

level_counts as (
    select
        variables.variable,
        count(*) as level_count
    from classes
    inner join variables on classes.variable_id = variables.variable_id
    group by variables.variable
),

profile_sizes as (
    select
        profile_id,
        count(*) as patient_count
    from patients
    group by profile_id
),

stratum_sizes as (
    select
        profile_strata.stratum_id,
        sum(profile_sizes.patient_count) as patient_count
    from profile_strata
    inner join profile_sizes on profile_strata.profile_id = profile_sizes.profile_id
    where profile_strata.stratum <> '(missing)'
    group by profile_strata.stratum_id
),

-- The distinct values that each patient column would put in a result. A baseline column of numbers puts none.
column_sizes as (
    select
        'too_many_strata' as problem,
        stratifiers.stratifier as column_name,
        {{ most_strata }} as most,
        count(stratum_sizes.stratum_id) as value_count,
        sum(stratum_sizes.patient_count) as patient_count,
        max(stratifiers.names_reference) - max(strata.is_named_reference) as lacks_reference
    from strata
    inner join stratifiers on strata.stratifier = stratifiers.stratifier
    left join stratum_sizes on strata.stratum_id = stratum_sizes.stratum_id
    group by stratifiers.stratifier
    {% for entry in study.baseline %}
    union all
    select
        'too_many_baseline_levels' as problem,
        {{ clinical_eval.text_literal(entry.column) }} as column_name,
        {{ most_levels }} as most,
        count(distinct lower(baseline_{{ loop.index }}_text)) as value_count,
        count(*) as patient_count,
        0 as lacks_reference
    from patients
    where baseline_{{ loop.index }}_text is not null
    having count(baseline_{{ loop.index }}_number) < count(*)
    {% endfor %}
),

named_models as (
    select
        'variables.' || variables.variable || '.' || model_settings.study_key as study_key,
        model_settings.model
    from model_settings
    inner join variables on model_settings.variable_id = variables.variable_id
    {% if clinical_eval.uses('baseline_model') %}
    union all
    select
        'baseline_model' as study_key,
        {{ clinical_eval.text_literal(study.baseline_model | string | trim) }} as model
    {% endif %}
)

select {{ clinical_eval.problem("'too_many_models'", found='model_count', out_of=clinical_eval.size_limit('models')) }}
from totals
where model_count > {{ clinical_eval.size_limit('models') }}
union all
select {{ clinical_eval.problem("'too_many_levels'", 'variable', found='level_count', out_of=most_levels) }}
from level_counts
where level_count > {{ most_levels }}
union all
select {{ clinical_eval.problem(
    "'too_many_cells'", 'variable', found='level_count * level_count * stratum_count', out_of=most_cells
) }}
from level_counts
cross join totals
where level_count <= {{ most_levels }} and level_count * level_count * stratum_count > {{ most_cells }}
union all
select {{ clinical_eval.problem('problem', detail='column_name', found='value_count', out_of='most') }}
from column_sizes
where value_count > most
union all
select {{ clinical_eval.problem(
    "'column_is_an_id'", detail='column_name', found='value_count', out_of='patient_count'
) }}
from column_sizes
where value_count <= most and value_count > 20 and value_count > 0.9 * patient_count
union all
select {{ clinical_eval.problem("'unknown_reference'", detail='column_name') }}
from column_sizes
where lacks_reference = 1 and value_count > 0
union all
select {{ clinical_eval.problem("'unknown_variable'", 'variables.variable') }}
from variables
cross join totals
left join seen_variables on variables.variable_id = seen_variables.variable_id
where seen_variables.variable_id is null and variables.is_derived = 0 and totals.prediction_spellings > 0
union all
select {{ clinical_eval.problem("'unknown_model'", model='named_models.model', detail='named_models.study_key') }}
from named_models
cross join totals
left join models on lower(named_models.model) = models.model_key
where models.model_key is null and totals.model_count > 0
union all
select {{ clinical_eval.problem("'unknown_part_value'", 'variables.variable', detail='parts.unseen_value') }}
from parts
cross join totals
inner join variables on parts.variable_id = variables.variable_id
where parts.unseen_value is not null and totals.model_count > 0
