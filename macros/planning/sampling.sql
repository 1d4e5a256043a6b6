{# A patient's place in (0, 1) in a seeded draw. Each purpose has its own order, so two draws are independent. #}
{% macro draw_position(purpose, patient_id) -%}
    {%- set prefix = clinical_eval.text_literal(purpose ~ '|' ~ clinical_eval.setting('seed', 1) ~ '|') -%}
    {{ clinical_eval.uniform(prefix ~ ' || ' ~ clinical_eval.as_text(patient_id)) }}
{%- endmacro %}


{# The draw position below which at least `wanted` of `available` patients lie, bar a chance under 1e-9.
   Filtering on it first means that only a shortlist is ever sorted. #}
{% macro shortlist_cutoff(wanted, available) -%}
    {{ clinical_eval.divide(wanted ~ ' + 6 * sqrt(' ~ clinical_eval.as_float(wanted) ~ ') + 30', available) }}
{%- endmacro %}


{# The condition on the pairs table for the prediction that chart_sample names. #}
{% macro is_sampled_pair(plan) -%}
    lower(variable) = lower({{ clinical_eval.text_literal(plan.get('variable') | trim) }})
    {%- if plan.get('model') is not none %}
    and model_key = lower({{ clinical_eval.text_literal(plan.model | string | trim) }})
    {%- endif %}
    {{- ' and 1 = 0' if not plan.get('variable') }}
{%- endmacro %}


{% macro is_stratified(plan) -%}
    {{ return(plan.get('variable') is not none and plan.get('stratified') is not false) }}
{%- endmacro %}
