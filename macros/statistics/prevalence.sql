{#
    How far a Rogan-Gladen limit lies from the estimate p, after Fieller (1954): the positive root t of
        (youden t)^2 = tpr_reach^2 (p + t)^2 + fpr_reach^2 (1 - p - t)^2 + (youden population_reach)^2,
    where each reach is the distance to that proportion's own limit. For the lower limit, pass 1 - p and swap
    the first two reaches. It is 1 when the labels cannot rule out that the model is guessing.
#}
{% macro fieller_reach(p, youden, tpr_reach, fpr_reach, population_reach) -%}
    {%- set u, v = 'power(' ~ tpr_reach ~ ', 2)', 'power(' ~ fpr_reach ~ ', 2)' -%}
    {%- set a -%} (power({{ youden }}, 2) - {{ u }} - {{ v }}) {%- endset -%}
    {%- set b -%} ({{ u }} * ({{ p }}) - {{ v }} * (1 - ({{ p }}))) {%- endset -%}
    {%- set c -%}
        (
            {{ u }} * power({{ p }}, 2) + {{ v }} * power(1 - ({{ p }}), 2)
            + power({{ youden }} * ({{ population_reach }}), 2)
        )
    {%- endset -%}
    case when {{ a }} > 1e-12 then ({{ b }} + sqrt(power({{ b }}, 2) + {{ a }} * {{ c }})) / {{ a }} else 1 end
{%- endmacro %}

{# The length of a vector of independent errors. #}
{% macro in_quadrature() -%}
    sqrt({% for term in varargs %}power({{ term }}, 2){{ ' + ' if not loop.last }}{% endfor %})
{%- endmacro %}

{#
    The factor on a sample's error when its charts are part of the population; weights count by Kish's (1965) size.
    The 1e-12 keeps the root of rounding noise out of a complete sample.
#}
{% macro unsampled_factor(weight_sum, weight_squares, population) -%}
    sqrt(
        greatest(
            0, 1 - coalesce(
                power({{ weight_sum }}, 2) / nullif(({{ weight_squares }}) * ({{ population }}), 0), 0
            ) - 1e-12
        )
    )
{%- endmacro %}
