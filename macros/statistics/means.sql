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

{# In a group by over charts of weight w: how far the largest term would move the mean, at a typical weight or its own. #}
{% macro largest_step(term) -%}
    greatest(max(w * {{ term }}), max({{ term }}) * sum(w * w) / sum(w)) / sum(w)
{%- endmacro %}

{# The largest of a few terms understates the next. The allowance, set by simulation, fades with their number. #}
{% macro step_allowance(nonzero) -%}
    (1 + {{ clinical_eval.divide('3', nonzero) }})
{%- endmacro %}
