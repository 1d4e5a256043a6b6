{# The small-sample factor of a variance estimated from n patients of one row of int_clinical_eval__score_groups.
   With weights, n is the whole test set. #}
{% macro score_variance_factor(n) -%}
    case when is_weighted = 1 then variance_factor else {{ clinical_eval.divide(n, n ~ ' - 1') }} end
{%- endmacro %}


{# One more chart's share of all the weight. Its weight is the size-biased mean: the heavy charts are the rare ones. #}
{% macro chart_share() -%}
    (positive_squares + negative_squares) / power(positive_weight + negative_weight, 2)
{%- endmacro %}


{# One more chart's share of the class where it counts most. A missed positive may weigh as much as any chart. #}
{% macro class_share() -%}
    case when positives > 0 and negatives > 0 then greatest(
        1 / (1 + positive_weight / greatest(
            positive_squares / positive_weight,
            (positive_squares + negative_squares) / (positive_weight + negative_weight)
        )),
        1 / (1 + negative_weight * negative_weight / negative_squares)
    ) end
{%- endmacro %}


{# Why a ranking metric, or its limits, cannot be given. #}
{% macro ranking_reason() -%}
    case
        when positives = 0 or negatives = 0 then 'only one outcome class'
        when positives = 1 or negatives = 1 then 'only one patient in an outcome class'
    end
{%- endmacro %}


{# DeLong et al. (1988). Each spread is the sum of squared weights times squared deviations of the placements. #}
{% macro delong_variance() -%}
    {%- for class in ['positive', 'negative'] %}
    {{ '+' if not loop.first }} {{ clinical_eval.score_variance_factor(class ~ 's') }}
    * {{ class }}_spread / power({{ class }}_weight, 2)
    {%- endfor %}
{%- endmacro %}
