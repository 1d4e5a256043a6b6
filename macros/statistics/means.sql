{# The n / (n - 1) in the variance of a mean of n patients, with test_strata in scope. Null for one patient. #}
{% macro mean_variance_factor(n) -%}
    case
        when {{ n }} < 2 then null
        when test_strata.is_weighted = 1 then test_strata.variance_factor
        else {{ clinical_eval.divide(n, n ~ ' - 1') }}
    end
{%- endmacro %}

{# Student's margin. Where most terms are 0, the few others say little of their size, so one more is allowed for. #}
{% macro mean_margin(t, variance, step, nonzero, n) -%}
    ({{ t }} * sqrt({{ variance }} + case when 2 * {{ nonzero }} < {{ n }} then power({{ step }}, 2) else 0 end))
{%- endmacro %}
