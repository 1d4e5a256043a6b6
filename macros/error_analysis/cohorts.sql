{# The cohorts of a class: what the reference and the model must have said. Null allows anything. #}
{% macro cohort_definitions() -%}
    {{ clinical_eval.inline_rows(
        {'cohort': 'text', 'in_test_set': 'int', 'reference_says': 'text', 'model_says': 'text'},
        [
            ['TP', 1, 'yes', 'yes'],
            ['FP', 1, 'no', 'yes'],
            ['FN', 1, 'yes', 'no'],
            ['TN', 1, 'no', 'no'],
            ['unanswered', 1, none, 'nothing'],
            ['ml_positive', 1, none, 'yes'],
            ['ml_negative', 1, none, 'no'],
            ['reference_positive', 1, 'yes', none],
            ['reference_negative', 1, 'no', none],
            ['population_ml_positive', 0, none, 'yes'],
        ]
    ) }}
{%- endmacro %}

{# Whether a row of `cells` belongs to a row of `cohorts`, which has a class_id and a cohort's definition. #}
{% macro in_cohort(cells, cohorts) -%}
    case when {{ cohorts }}.in_test_set = 1 then {{ cells }}.in_test_set else {{ cells }}.in_population end = 1
    and (
        {{ cohorts }}.reference_says is null
        or {{ cohorts }}.reference_says = case
            when {{ cells }}.reference_class = {{ cohorts }}.class_id then 'yes'
            else 'no'
        end
    )
    and (
        {{ cohorts }}.model_says is null
        or {{ cohorts }}.model_says = case
            when {{ cells }}.predicted_class = {{ cohorts }}.class_id then 'yes'
            when {{ cells }}.predicted_class = -1 then 'nothing'
            else 'no'
        end
    )
{%- endmacro %}

{# The join of two tables on a characteristic of one cell of a confusion matrix. #}
{% macro same_error_cell(first, second) -%}
    {{ first }}.pair_id = {{ second }}.pair_id
    and {{ first }}.reference_class = {{ second }}.reference_class
    and {{ first }}.predicted_class = {{ second }}.predicted_class
    and {{ first }}.characteristic_id = {{ second }}.characteristic_id
{%- endmacro %}
