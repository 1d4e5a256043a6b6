{# Confidence limits. Arguments are float expressions; a null argument gives a null limit. #}

{# Wilson (1927), no continuity correction. The lower limit is the form that is exactly 0 at p = 0. #}
{% macro wilson_lower(p, n, z) -%}
    {%- set a = '(' ~ z ~ ' * ' ~ z ~ ' / nullif(' ~ n ~ ', 0))' -%}
    (({{ p }}) * ({{ p }}) / (({{ p }}) + {{ a }} / 2 + sqrt({{ a }} * (({{ p }}) * (1 - ({{ p }})) + {{ a }} / 4))))
{%- endmacro %}

{% macro wilson_upper(p, n, z) -%}
    (1 - {{ clinical_eval.wilson_lower('1 - (' ~ p ~ ')', n, z) }})
{%- endmacro %}

{#
    A share p of n, less half a count when it is weighted (is_weighted is in scope) and one or two were seen.
    Wilson's lower limit is too high there: Brown, Cai and DasGupta (2001).
#}
{% macro eased(p, n) -%}
    case
        when is_weighted = 1 and ({{ p }}) * {{ n }} < 2.49 then greatest({{ p }} - 0.5 / {{ n }}, 0)
        else {{ p }}
    end
{%- endmacro %}

{#
    The size of the simple sample whose proportion is as uncertain as an estimate p in [0, 1].
    `step` is how far one more unlucky chart would move p. It keeps the size finite when no error was
    seen, and fades as the sample grows, so Wilson's limits on this size meet Wald's.
#}
{% macro effective_size(p, variance, step) -%}
    ((({{ p }}) * (1 - ({{ p }})) + ({{ step }})) / nullif(({{ variance }}) + ({{ step }}) * ({{ step }}), 0))
{%- endmacro %}

{# The same for a mean of non-negative terms: the score limits of a scaled Poisson count. #}
{% macro skewed_upper(mean, variance, step, z) -%}
    {%- set a -%}
        ({{ z }} * {{ z }} * (({{ variance }}) + ({{ step }}) * ({{ step }})) / nullif(({{ mean }}) + ({{ step }}), 0))
    {%- endset -%}
    (({{ mean }}) + {{ a }} / 2 + sqrt({{ a }} * (({{ mean }}) + {{ a }} / 4)))
{%- endmacro %}

{% macro skewed_lower(mean, variance, step, z) -%}
    (({{ mean }}) * ({{ mean }}) / nullif({{ clinical_eval.skewed_upper(mean, variance, step, z) }}, 0))
{%- endmacro %}

{# Limits of a - b from the limits of each: Newcombe (1998), generalised by Zou and Donner (2008). #}
{% macro difference_lower(a, a_lower, a_upper, b, b_lower, b_upper, correlation=0) -%}
    ({{ a }} - {{ b }} - {{ clinical_eval.joint_margin(a ~ ' - ' ~ a_lower, b_upper ~ ' - ' ~ b, correlation) }})
{%- endmacro %}

{% macro difference_upper(a, a_lower, a_upper, b, b_lower, b_upper, correlation=0) -%}
    ({{ a }} - {{ b }} + {{ clinical_eval.joint_margin(a_upper ~ ' - ' ~ a, b ~ ' - ' ~ b_lower, correlation) }})
{%- endmacro %}

{% macro joint_margin(first, second, correlation) -%}
    sqrt(abs(power({{ first }}, 2) + power({{ second }}, 2) - 2 * ({{ correlation }}) * ({{ first }}) * ({{ second }})))
{%- endmacro %}

{# Null stays null, which greatest() and least() do not promise on every engine. #}
{% macro clamp(value, lowest, highest) -%}
    case
        when {{ value }} < {{ lowest }} then {{ lowest }}
        when {{ value }} > {{ highest }} then {{ highest }}
        else {{ value }}
    end
{%- endmacro %}

{# The normal deviate at which an interval of a difference would just reach 0, so that p and limits agree. #}
{% macro deviate_from_limits(estimate, lower, upper, z) -%}
    {{ z }} * {{ estimate }} / nullif(
        case when {{ estimate }} > 0 then {{ estimate }} - {{ lower }} else {{ upper }} - {{ estimate }} end, 0
    )
{%- endmacro %}

{# The lower limit of a / b for independent estimates: Donner and Zou (2012), in a form that holds at 0. #}
{% macro ratio_lower(a, a_lower, b, b_upper) -%}
    {%- set top = '(' ~ a_lower ~ ' * (2 * ' ~ a ~ ' - ' ~ a_lower ~ '))' -%}
    coalesce({{ top }} / nullif(
        {{ a }} * {{ b }} + sqrt(
            abs(power({{ a }} * {{ b }}, 2) - {{ top }} * {{ b_upper }} * (2 * {{ b }} - {{ b_upper }}))
        ), 0
    ), 0)
{%- endmacro %}

{# The size of the sample that would give a proportion p this Wilson limit; null when the limit is p itself. #}
{% macro size_from_limit(p, bound, z) -%}
    ({{ z }} * {{ z }} * {{ bound }} * (1 - {{ bound }}) / nullif(power({{ p }} - {{ bound }}, 2), 0))
{%- endmacro %}

{# Each side's variance gains one more chart's worth, so that two models that always agreed still get an interval. #}
{% macro damped_correlation(covariance, a_variance, a_step, b_variance, b_step) -%}
    coalesce(
        {{ covariance }} / nullif(
            sqrt(({{ a_variance }} + power({{ a_step }}, 2)) * ({{ b_variance }} + power({{ b_step }}, 2))), 0
        ), 0
    )
{%- endmacro %}

{# sqrt(total - part). Where the two cancel, the root would magnify their rounding error into a visible figure. #}
{% macro root_of_difference(total, part) -%}
    sqrt(case when ({{ total }}) - ({{ part }}) <= 1e-12 * ({{ total }}) then 0 else ({{ total }}) - ({{ part }}) end)
{%- endmacro %}
