{# A uniform number that depends only on its name and on the given columns. #}
{% macro demo_draw(name) -%}
    {%- set key -%}
        'demo {{ name }}'{% for column in varargs %} || ' ' || {{ clinical_eval.as_text(column) }}{% endfor %}
    {%- endset -%}
    {{ clinical_eval.uniform(key) }}
{%- endmacro %}


{% macro demo_stage(number) -%}
    case {{ number }} when 1 then 'I' when 2 then 'II' when 3 then 'III' else 'IV' end
{%- endmacro %}


{% macro demo_histology(number) -%}
    case {{ number }} when 1 then 'adenocarcinoma' when 2 then 'squamous' else 'other' end
{%- endmacro %}
