{# What a model gave for a patient. A number, because every patient row carries one. #}
{% macro answer_code(name) -%}
    {{ return(['no_row', 'answered', 'month_only', 'blank', 'invalid'].index(name)) }}
{%- endmacro %}
