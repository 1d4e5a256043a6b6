{# The accessors of the study. #}

{% macro is_demo() -%}
    {{ return(project_name == 'clinical_eval' and var('clinical_eval_study', none) is none) }}
{%- endmacro %}

{# The study as written, or none. #}
{% macro raw_study() -%}
    {{ return(clinical_eval.demo_study() if clinical_eval.is_demo() else var('clinical_eval_study', none)) }}
{%- endmacro %}

{# A top-level value that may not have been checked yet: for configs and refs, which dbt needs while parsing. #}
{% macro raw_setting(key) -%}
    {% set raw = clinical_eval.raw_study() %}
    {{ return(raw.get(key) if raw is mapping else none) }}
{%- endmacro %}

{#
    setting() and study() give defaults while dbt parses. The study is checked during that phase, once,
    so by the time a model is compiled they are safe to trust.
#}
{% macro setting(key, default=none) -%}
    {% set value = clinical_eval.raw_setting(key) if execute else none %}
    {{ return(default if value is none else value) }}
{%- endmacro %}

{% macro study() -%}
    {{ return(clinical_eval.resolve_study(clinical_eval.raw_study() if execute else {})) }}
{%- endmacro %}

{% macro uses(feature) -%}
    {% if feature == 'python' %}
        {{ return(clinical_eval.raw_setting('python') is not false) }}
    {% elif feature == 'scores' %}
        {{ return(execute and clinical_eval.has_scores()) }}
    {% elif feature in ['survival', 'baseline', 'baseline_model', 'sampling_stratum'] %}
        {{ return(clinical_eval.raw_setting(feature) not in [none, []]) }}
    {% endif %}
    {% set variables = clinical_eval.raw_setting('variables') %}
    {% for variable in (variables.values() if variables is mapping else []) if variable is mapping %}
        {% if variable.get('type') == feature
            or (feature == 'index_date' and variable.get('index_date'))
            or (feature == 'derived' and (variable.get('all_of') or variable.get('any_of')))
            or (feature == 'missing_is_negative' and 'negative' in variable.get('missing_prediction') | string) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{%- endmacro %}

{# The stated limits. Past them the build refuses. #}
{% macro size_limit(name) -%}
    {{ return({'models': 200, 'levels': 1000, 'strata': 1000, 'matrix_cells': 5000000}[name]) }}
{%- endmacro %}

{% macro package_version() -%}
    {{ return('0.1.0') }}
{%- endmacro %}
