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
        {%- do weights.append('coalesce(next_' ~ ('positive' if cell in ['tp', 'fp'] else 'negative') ~ '_weight, typical_weight)') -%}
    {%- endfor -%}
    greatest({{ weights | join(', ') }}, 0)
{%- endmacro %}
