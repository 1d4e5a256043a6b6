{# A logarithm needs a probability inside (0, 1). The margin is 2^-52, as in scikit-learn's log loss. #}
{% macro clip_margin() -%}
    {{ clinical_eval.as_float("'2.220446049250313e-16'") }}
{%- endmacro %}


{% macro clipped(score) -%}
    least(greatest({{ score }}, {{ clinical_eval.clip_margin() }}), 1 - {{ clinical_eval.clip_margin() }})
{%- endmacro %}


{# For the columns of a score cell. #}
{% macro is_clipped_cell() -%}
    (highest < {{ clinical_eval.clip_margin() }} or lowest > 1 - {{ clinical_eval.clip_margin() }})
{%- endmacro %}


{% macro score_logit(score) -%}
    ln({{ clinical_eval.clipped(score) }} / (1 - {{ clinical_eval.clipped(score) }}))
{%- endmacro %}


{# A probability that is safe to square: PostgreSQL raises an error on underflow. #}
{% macro without_underflow(probability) -%}
    case when {{ probability }} < 1e-30 then 0 else {{ probability }} end
{%- endmacro %}


{# The brier or log_loss of one patient of the positive or negative class. #}
{% macro score_loss(metric, class, score) -%}
    {%- set flip = '1 - ' if class == 'negative' -%}
    {%- if metric == 'brier' -%}
        power(1 - ({{ flip }}{{ score }}), 2)
    {%- else -%}
        -ln({{ flip }}{{ clinical_eval.clipped(score) }})
    {%- endif -%}
{%- endmacro %}


{# The largest k with k / 100 <= score, for a score from 0 to 1. floor(100 * 0.29) would give 28. #}
{% macro score_hundredth(score) -%}
    {%- set nearest = 'floor(100 * ' ~ score ~ ' + 0.5)' -%}
    ({{ nearest }} - case when {{ score }} < {{ clinical_eval.as_float(nearest) }} / 100 then 1 else 0 end)
{%- endmacro %}
