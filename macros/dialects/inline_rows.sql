{# A select of literal rows. `columns` maps each name to text, int or float; it is typed even with no rows. #}
{% macro inline_rows(columns, rows) -%}
    {%- set quote = adapter.dispatch('text_literal', 'clinical_eval') -%}
    {%- set kinds = columns.values() | list -%}
    {%- set literals = [] -%}
    {%- for row in rows or [[none] * (kinds | length)] -%}
        {%- set cells = [] -%}
        {%- for cell in row -%}
            {%- if cell is none -%}
                {%- do cells.append('null') -%}
            {%- elif kinds[loop.index0] == 'int' -%}
                {%- do cells.append(cell | int) -%}
            {%- else -%}
                {%- do cells.append(quote(cell | string)) -%}
            {%- endif -%}
        {%- endfor -%}
        {%- do literals.append(cells) -%}
    {%- endfor -%}
    select
        {%- for name, kind in columns.items() %}
        cast(literals.{{ name }} as {{ clinical_eval.sql_type(kind) }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ adapter.dispatch('literal_table', 'clinical_eval')(columns | list, literals) }}
    {{ 'where 1 = 0' if not rows }}
{%- endmacro %}

{% macro default__literal_table(names, rows) -%}
    (values
        {%- for row in rows %}
        ({{ row | join(', ') }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as literals ({{ names | join(', ') }})
{%- endmacro %}
