{# The pre-hook of the chart sample: a draw that cannot be made as asked is an error, never a smaller draw. #}
{% macro check_chart_sample() -%}
    {% set pairs = ref('clinical_eval', 'int_clinical_eval__pairs') %}
    {% set cells = ref('clinical_eval', 'int_clinical_eval__confusion_cells') %}
    {% set plan = clinical_eval.setting('chart_sample', {}) %}
    {% if not plan.get('variable') %}
        {% if plan.get('stratified') or plan.get('model') is not none %}
            {% do clinical_eval.study_error(
                '.chart_sample.variable', 'is required with model or stratified: it names the prediction to draw by.'
            ) %}
        {% endif %}
        {{ return('') }}
    {% endif %}

    {% set query %}
        with pairs as (select * from {{ pairs }}),

        cells as (select * from {{ cells }})

        select
            pairs.model,
            pairs.variable_type,
            max(case when {{ clinical_eval.is_sampled_pair(plan) }} then 1 else 0 end) as is_named,
            count(distinct cells.predicted_class) as class_count
        from pairs
        left join cells on pairs.pair_id = cells.pair_id and cells.stratum_id = 0 and cells.in_population = 1
        where {{ clinical_eval.is_sampled_pair({'variable': plan.variable}) }}
        group by pairs.model, pairs.variable_type
    {% endset %}
    {% set rows = run_query(query).rows | list %}
    {% set named = rows | selectattr(2) | list %}
    {% if rows and named | length != 1 %}
        {% do clinical_eval.wrong_value(
            '.chart_sample.model', plan.get('model'),
            'a model that predicts ' ~ plan.variable ~ ': ' ~ clinical_eval.one_of(rows | map(attribute=0) | sort)
        ) %}
    {% elif rows and clinical_eval.is_stratified(plan) and named[0][1] in ['date', 'continuous'] %}
        {% do clinical_eval.wrong_value(
            '.chart_sample.variable', plan.variable,
            'a binary, categorical or ordinal variable to stratify by, or stratified: false'
        ) %}
    {% elif rows and clinical_eval.is_stratified(plan) and plan.size < named[0][3] %}
        {% do clinical_eval.wrong_value(
            '.chart_sample.size', plan.size, 'at least one chart for each of the ' ~ named[0][3] ~ ' predicted classes'
        ) %}
    {% endif %}
{%- endmacro %}

{% macro check_assumed(assumed) -%}
    {% if assumed.get('prevalence') and assumed.get('sensitivity') and assumed.get('ppv')
        and assumed.prevalence * assumed.sensitivity * (1 - assumed.ppv) / assumed.ppv >= 1 - assumed.prevalence %}
        {% do clinical_eval.study_error(
            '.test_set.assumed',
            'cannot hold together: that PPV needs more false positives than there are negative patients.'
        ) %}
    {% endif %}
{%- endmacro %}
