{% macro confusion_cells() -%}
    {{ return(['tp', 'fp', 'fn', 'tn', 'unanswered_positive', 'unanswered_negative']) }}
{%- endmacro %}

{#
    Each per-class metric is hits / (hits + misses), as (hits, misses, what an empty denominator means).
    F1 is 2J / (1 + J) of the proportion J given here, so its limits follow from J's.
#}
{% macro class_proportions() -%}
    {{ return({
        'sensitivity': (['tp'], ['fn', 'unanswered_positive'], 'no reference positives'),
        'specificity': (['tn'], ['fp', 'unanswered_negative'], 'no reference negatives'),
        'ppv': (['tp'], ['fp'], 'no predicted positives'),
        'npv': (['tn'], ['fn'], 'no predicted negatives'),
        'f1': (['tp'], ['fp', 'fn', 'unanswered_positive'], 'no reference or predicted positives'),
        'fnr': (['fn', 'unanswered_positive'], ['tp'], 'no reference positives'),
        'fpr': (['fp', 'unanswered_negative'], ['tn'], 'no reference negatives'),
        'selection_rate': (['tp', 'fp'], ['fn', 'tn', 'unanswered_positive', 'unanswered_negative'], 'no patients'),
    }) }}
{%- endmacro %}

{# The weight that one more chart in any of these cells could have. #}
{% macro next_weight(cells) -%}
    {%- set weights = [] -%}
    {%- for cell in cells if cell in ['tp', 'fp', 'fn', 'tn'] -%}
        {%- do weights.append(
            'coalesce(next_' ~ ('positive' if cell in ['tp', 'fp'] else 'negative') ~ '_weight, typical_weight)'
        ) -%}
    {%- endfor -%}
    greatest({{ weights | join(', ') }}, 0)
{%- endmacro %}

{# The cell of confusion_cells() that a patient falls in when one class is taken as positive. #}
{% macro confusion_cell(class_id, reference, predicted) -%}
    case
        when {{ predicted }} < 0 and {{ reference }} = {{ class_id }} then 'unanswered_positive'
        when {{ predicted }} < 0 then 'unanswered_negative'
        when {{ predicted }} = {{ class_id }} and {{ reference }} = {{ class_id }} then 'tp'
        when {{ predicted }} = {{ class_id }} then 'fp'
        when {{ reference }} = {{ class_id }} then 'fn'
        else 'tn'
    end
{%- endmacro %}

{# A proportion, or a limit of it, on the scale of its metric. #}
{% macro on_metric_scale(p, metric='metric') -%}
    case when {{ metric }} = 'f1' then {{ clinical_eval.scale_odds(p, 2) }} else {{ p }} end
{%- endmacro %}

{#
    The proportions of the whole table, as (where it applies, its denominator, a hit, what an empty denominator means).
    A date or number is class 1. `direction` is -1, 0 or 1 for an answer below, within or above the distance.
#}
{% macro table_proportions(predicted='predicted_class', direction='direction') -%}
    {% set dates = "variable_type = 'date' and distance is not null" %}
    {% set both = 'reference_class = 1 and ' ~ predicted ~ ' = 1' %}
    {% set side = 'coalesce(' ~ direction ~ ', 2)' %}
    {{ return({
        'accuracy': (
            "variable_type not in ('date', 'continuous')", '1 = 1', predicted ~ ' = reference_class', 'no patients'
        ),
        'majority_class_accuracy': (
            "variable_type not in ('date', 'continuous')", '1 = 1', 'reference_class = majority_class', 'no patients'
        ),
        'completeness': ('distance is null', '1 = 1', predicted ~ ' >= 0', 'no patients'),
        'within_tolerance': (
            "variable_type = 'continuous' and distance is not null", both, side ~ ' = 0', 'no answered patients'
        ),
        'date_sensitivity': (dates, 'reference_class = 1', side ~ ' = 0', 'no reference dates'),
        'date_ppv': (dates, predicted ~ ' = 1', side ~ ' = 0', 'no predicted dates'),
        'date_accuracy': (dates, both, side ~ ' = 0', 'no patient has both dates'),
        'date_early': (dates, both, side ~ ' = -1', 'no patient has both dates'),
        'date_late': (dates, both, side ~ ' = 1', 'no patient has both dates'),
    }) }}
{%- endmacro %}

{# The slack of a few float steps keeps 10.3 within 5 of 5.3. #}
{% macro error_direction(predicted, reference, distance) -%}
    case
        when abs({{ predicted }} - {{ reference }}) <= {{ distance }} + 4e-16 * abs({{ reference }}) + 4e-16
        * {{ distance }}
            then 0
        when {{ predicted }} < {{ reference }} and {{ distance }} is not null then -1
        when {{ predicted }} > {{ reference }} and {{ distance }} is not null then 1
    end
{%- endmacro %}
