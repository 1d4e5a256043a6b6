{#
    A table with a column per variable, as a row per patient and variable.

    variables: a list of columns, or a mapping from each variable to its column.
    scores:    a mapping from a variable to the column with its score.
    keep:      other columns to carry along, such as model or weight.
    keep_blank: variables whose blank cells say something; any other blank cell gives no row. By default,
               the study's date variables and those with `unknown_label: negative`.
#}
{% macro wide_to_long(relation, variables, patient_id='patient_id', scores={}, keep=[], keep_blank=none) -%}
    {%- set table = clinical_eval.describe_relation(relation, 'The table given to wide_to_long') -%}
    {%- set cells = {} -%}
    {%- for variable in (variables | list + scores | list) | unique -%}
        {%- set column = variables.get(variable) if variables is mapping else variable if variable in variables -%}
        {%- do cells.update({variable: {
            'value': clinical_eval.find_column(table, column) if column else none,
            'score': clinical_eval.find_column(table, scores[variable]) if variable in scores else none,
        }}) -%}
    {%- endfor -%}
    {%- set kept = {'patient_id': clinical_eval.find_column(table, patient_id)} -%}
    {%- for name in keep -%}
        {%- set column = clinical_eval.find_column(table, name) -%}
        {%- do kept.update({column.sql: column}) -%}
    {%- endfor -%}
    with wide_table as (
        select * from {{ relation }}
    )

    {{ clinical_eval.stack_columns('wide_table', cells, kept, keep_blank) }}
{%- endmacro %}

{% macro stack_columns(rows, cells, kept, keep_blank=none) -%}
    {%- set by_default = [] -%}
    {%- for name, variable in clinical_eval.setting('variables', {}).items() -%}
        {%- do by_default.append(name) if variable.type == 'date' or variable.get('unknown_label') == 'negative' -%}
    {%- endfor -%}
    {%- set blank_keys = (
        by_default if keep_blank is none else keep_blank
    ) | map('string') | map('trim') | map('lower') | list -%}
    {%- for variable, cell in cells.items() %}
    select
        {%- for name, column in kept.items() %}
        {{ column.sql }} as {{ name }},
        {%- endfor %}
        {{ clinical_eval.as_text(clinical_eval.text_literal(variable)) }} as variable,
        {{ clinical_eval.column_text(cell.value) }} as value,
        {{ clinical_eval.as_text(cell.score.sql if cell.score else 'null') }} as score
    from {{ rows }}
    {%- if clinical_eval.name_key(variable) not in blank_keys %}
    where {{ clinical_eval.column_value(cell.value) }} is not null or {{ clinical_eval.column_is_filled(cell.score) }}
    {%- endif %}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro is_wide(input) -%}
    {{ return(clinical_eval.setting('layout', {}).get(input) == 'wide' and clinical_eval.setting(input) is not none) }}
{%- endmacro %}

{# The select that gives an input in long form from the CTE input_rows, and the columns that it has. #}
{% macro long_input(input, optional_columns) -%}
    {% set table = clinical_eval.describe_input(input) %}
    {% if not clinical_eval.is_wide(input) %}
        {{ return(dict(table, sql='select * from input_rows')) }}
    {% endif %}

    {% set cells, kept, columns = {}, {}, {} %}
    {% for name in clinical_eval.study().variables %}
        {% set cell = {
            'value': clinical_eval.find_column(table, name, not table.columns),
            'score': clinical_eval.find_column(table, name ~ '_score', false),
        } %}
        {% do cells.update({name: cell}) if cell.value or cell.score %}
    {% endfor %}
    {% if not cells %}
        {% do clinical_eval.find_column(
            table, clinical_eval.study().variables | first, hint='A wide table has a column per variable.'
        ) %}
    {% endif %}
    {% for name in ['patient_id'] + optional_columns %}
        {% set column = clinical_eval.standard_column(table, name, name == 'patient_id') %}
        {% if column and (name == 'patient_id' or name not in cells | map('lower') or table.renamed.get(name)) %}
            {% do kept.update({name: column}) %}
            {% do columns.update({name: dict(column, sql=name)}) %}
        {% endif %}
    {% endfor %}
    {% for name in ['variable', 'value', 'score'] %}
        {% do columns.update({name: {'name': name, 'sql': name, 'kind': 'other'}}) %}
    {% endfor %}
    {{ return(dict(table, columns=columns, renamed={}, sql=clinical_eval.stack_columns('input_rows', cells, kept))) }}
{%- endmacro %}
