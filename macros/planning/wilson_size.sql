{# The denominator at which the Wilson interval around p has half-width `margin`: the larger root of
   margin^2 (n + z^2)^2 = z^2 (p (1 - p) n + z^2 / 4). Unlike z^2 p (1 - p) / margin^2, it is not 0 at p = 1. #}
{% macro wilson_size(p, margin, z) -%}
    {%- set spread -%}
        ({{ p }} * (1 - {{ p }}) - 2 * power({{ margin }}, 2))
    {%- endset -%}
    {%- set root -%}
        {{ spread }} + sqrt(power({{ spread }}, 2) + power({{ margin }}, 2) * abs(1 - 4 * power({{ margin }}, 2)))
    {%- endset -%}
    power({{ z }}, 2) * {{ clinical_eval.divide(root, '2 * power(' ~ margin ~ ', 2)') }}
{%- endmacro %}
