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
    from {{ adapter.dispatch('literal_table', 'clinical_eval')(columns, literals) }}
    {{ 'where 1 = 0' if not rows }}
{%- endmacro %}

{% macro default__literal_table(columns, rows) -%}
    (values
        {%- for row in rows %}
        ({{ row | join(', ') }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as literals ({{ columns | join(', ') }})
{%- endmacro %}

{# BigQuery and Redshift have no list of values to select from, and guess the type of a bare null. #}
{% macro bigquery__literal_table(columns, rows) -%}
    unnest([
        {%- for row in rows %}
        struct({{ clinical_eval.typed_cells(columns, row) }}){{ ',' if not loop.last }}
        {%- endfor %}
    ]) as literals
{%- endmacro %}

{% macro redshift__literal_table(columns, rows) -%}
    (
        {%- for row in rows %}
        select {{ clinical_eval.typed_cells(columns, row) }}{{ ' union all' if not loop.last }}
        {%- endfor %}
    ) as literals
{%- endmacro %}

{% macro typed_cells(columns, row) -%}
    {%- for name, kind in columns.items() -%}
        cast({{ row[loop.index0] }} as {{ clinical_eval.sql_type(kind) }}) as {{ name }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}
