{#
    In a group by over the parts of a derived variable: its class, or -1 when the answered parts do not
    settle it. `is_met` is 1 for a part whose class satisfies the definition.
#}
{% macro derived_class(class_id, is_met) -%}
    case
        when max(parts.derived_by) = 'all_of' and count(
            case when {{ class_id }} >= 0 and {{ is_met }} = 0 then 1 end
        ) > 0
            then 0
        when max(parts.derived_by) = 'any_of' and max({{ is_met }}) = 1 then 1
        when count(case when {{ class_id }} >= 0 then 1 end) < max(parts.part_count) then -1
        else max({{ is_met }})
    end
{%- endmacro %}

{% macro class_under_rule(class_id, missing_prediction) -%}
    case when {{ class_id }} < 0 and {{ missing_prediction }} = 'negative' then 0 else {{ class_id }} end
{%- endmacro %}
