{{ clinical_eval.configure('working') }}

{% set baseline_model = clinical_eval.text_literal(clinical_eval.setting('baseline_model', '') | string | trim) %}

with variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

written_values as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__written_values') }}
),

declared_settings as (
    {{ clinical_eval.declared_model_settings() }}
),

declared_parts as (
    {{ clinical_eval.declared_parts() }}
),

parts as (
    select distinct
        variable_id,
        part_count,
        part_id
    from declared_parts
),

model_settings as (
    select
        variable_id,
        lower(model) as model_key,
        max(threshold) as threshold,
        max(missing_prediction) as missing_prediction
    from declared_settings
    group by variable_id, lower(model)
),

models as (
    select
        model_key,
        {{ clinical_eval.first_text('model') }} as model,
        count(*) over () as model_count
    from written_values
    where input = 'predictions' and variable_id is not null
    group by model_key
),

-- Weights that are all 0 or 1 only say which charts count.
weighted as (
    select
        variable_id,
        max(case when unequal_weights > 0 then 1 else 0 end) as is_weighted
    from written_values
    group by variable_id
),

answered as (
    select
        written_values.variable_id,
        written_values.model_key,
        max(weighted.is_weighted) as is_weighted
    from written_values
    inner join weighted on written_values.variable_id = weighted.variable_id
    where written_values.input = 'predictions'
    group by written_values.variable_id, written_values.model_key
),

-- A derived variable leaves out what one of its parts leaves out, unless it has a rule of its own.
derived as (
    select
        parts.variable_id,
        answered.model_key,
        max(answered.is_weighted) as is_weighted,
        coalesce(max(
            case
                when coalesce(model_settings.missing_prediction, variables.missing_prediction) = 'exclude'
                    then 'exclude'
            end
        ), 'miss') as inherited_rule,
        max(variables.test_set_is_population) as inherited_population
    from parts
    inner join answered on parts.part_id = answered.variable_id
    inner join variables on parts.part_id = variables.variable_id
    left join model_settings
        on answered.variable_id = model_settings.variable_id and answered.model_key = model_settings.model_key
    group by parts.variable_id, parts.part_count, answered.model_key
    having count(*) = parts.part_count
),

evaluated as (
    select
        answered.*,
        {{ clinical_eval.as_text('null') }} as inherited_rule,
        0 as inherited_population
    from answered
    union all
    select * from derived
),

pairs as (
    select
        row_number() over (order by variables.variable_id, {{ clinical_eval.sortable('models.model_key') }}) as pair_id,
        variables.variable_id,
        variables.variable,
        models.model,
        models.model_key,
        variables.variable_type,
        variables.score_type,
        variables.index_variable_id,
        greatest(variables.test_set_is_population, evaluated.inherited_population) as test_set_is_population,
        coalesce(model_settings.threshold, variables.threshold) as threshold,
        coalesce(
            model_settings.missing_prediction, variables.missing_prediction, evaluated.inherited_rule
        ) as stated_rule,
        {{ 1 if clinical_eval.uses('sampling_stratum') else 'evaluated.is_weighted' }} as is_weighted
    from evaluated
    inner join variables on evaluated.variable_id = variables.variable_id
    inner join models on evaluated.model_key = models.model_key
    left join model_settings
        on evaluated.variable_id = model_settings.variable_id and evaluated.model_key = model_settings.model_key
    where models.model_count <= {{ clinical_eval.size_limit('models') }}
)

select
    pairs.pair_id,
    pairs.variable_id,
    pairs.variable,
    pairs.model,
    pairs.model_key,
    pairs.variable_type,
    pairs.score_type,
    pairs.threshold,
    pairs.is_weighted,
    pairs.test_set_is_population,
    index_pairs.pair_id as index_pair_id,
    nullif(baselines.pair_id, pairs.pair_id) as baseline_pair_id,
    coalesce(pairs.stated_rule, 'miss') as missing_prediction,
    case when pairs.stated_rule is null then 0 else 1 end as has_stated_rule
from pairs
left join pairs as baselines
    on pairs.variable_id = baselines.variable_id and baselines.model_key = lower({{ baseline_model }})
left join pairs as index_pairs
    on pairs.index_variable_id = index_pairs.variable_id and pairs.model_key = index_pairs.model_key
