{#
    Goes between `as` and the bracket of a CTE whose columns later steps use many times. A planner would
    otherwise paste each column's whole expression into every use, and a chain of such steps grows exponentially.
#}
{% macro computed_once() -%}
    {{ adapter.dispatch('computed_once', 'clinical_eval')() }}
{%- endmacro %}

{% macro default__computed_once() %}{% endmacro %}

{% macro duckdb__computed_once() %}materialized{% endmacro %}

{% macro postgres__computed_once() %}materialized{% endmacro %}

{% macro redshift__computed_once() %}{% endmacro %}
