{#
    Goes between `as` and the bracket of a CTE whose columns later steps use many times. A planner would
    otherwise paste each column's whole expression into every use, and a chain of such steps grows exponentially.
#}
{% macro computed_once() -%}
    {{ 'materialized' if target.type in ['postgres', 'duckdb'] }}
{%- endmacro %}
