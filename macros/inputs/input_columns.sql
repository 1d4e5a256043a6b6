{# Finding the user's relations and columns, and reading a column of any type. #}

{% macro input_relation(input) -%}
    {% set name = clinical_eval.raw_setting(input) %}
    {% if name is not string %}
        {{ return(none) }}
    {% endif %}
    {{ return(source(*name.split('.', 1)) if '.' in name else ref(project_name, name)) }}
{%- endmacro %}

{#
    The columns of a relation, by lower-case name. There are none while dbt parses, or compiles a
    project whose inputs are not built yet; find_column() then trusts the names it is given.
#}
{% macro describe_relation(relation, label) -%}
    {% set columns = {} %}
    {% if execute and relation is not none %}
        {% if relation.is_cte %}
            {% do exceptions.raise_compiler_error(
                label ~ ' is an ephemeral model; expected a view, a table, a seed or a source.'
            ) %}
        {% endif %}
        {% set whole = relation.replace(limit=none) %}
        {% set found = adapter.get_columns_in_relation(whole) %}
        {# The catalog omits some relations, such as PostgreSQL's materialized views. #}
        {% if not found and flags.WHICH in ['build', 'run', 'retry'] %}
            {% set found = adapter.get_column_schema_from_query('select * from ' ~ whole ~ ' where 1 = 0') %}
        {% endif %}
        {% for column in found %}
            {% do columns.update({column.name | trim | lower: {
                'name': column.name, 'sql': adapter.quote(column.name),
                'kind': clinical_eval.column_kind(column.data_type),
            }}) %}
        {% endfor %}
    {% endif %}
    {{ return({'relation': relation, 'label': label, 'columns': columns, 'renamed': {}}) }}
{%- endmacro %}

{% macro describe_input(input) -%}
    {% set table = clinical_eval.describe_relation(
        clinical_eval.input_relation(input), 'clinical_eval_study.' ~ input
    ) %}
    {{ return(dict(table, renamed=clinical_eval.setting('columns', {}).get(input) or {})) }}
{%- endmacro %}

{% macro find_column(table, name, required=true, hint='') -%}
    {% set key = clinical_eval.name_key(name) %}
    {% if key in table.columns or not required %}
        {{ return(table.columns.get(key)) }}
    {% elif table.columns %}
        {% do exceptions.raise_compiler_error(
            table.label ~ " has no column '" ~ name ~ "'; its columns are "
            ~ table.columns.values() | map(attribute='name') | join(', ') | truncate(400) ~ '. ' ~ hint
        ) %}
    {% endif %}
    {{ return({'name': name, 'sql': adapter.quote(name | string), 'kind': 'other'}) }}
{%- endmacro %}

{# One of the columns that the package knows by name, under the name that `columns:` gives it. #}
{% macro standard_column(table, name, required=true) -%}
    {% set renamed = table.renamed.get(name) %}
    {{ return(clinical_eval.find_column(
        table, renamed or name, required or renamed, 'Name the right one under clinical_eval_study.columns.'
    )) }}
{%- endmacro %}

{# A whole number has the same text in a column of any numeric type, and NaN is null. #}
{% macro column_text(column) -%}
    {%- if not column -%}
        {{ clinical_eval.as_text('null') }}
    {%- elif column.kind in ['double', 'decimal'] -%}
        case
            when lower({{ clinical_eval.as_text(column.sql) }}) = 'nan' then null
            when {{ column.sql }} not between -9e18 and 9e18 then {{ clinical_eval.as_text(column.sql) }}
            when {{ column.sql }} = floor({{ column.sql }})
                then {{ clinical_eval.as_text(clinical_eval.as_int(column.sql)) }}
            else {{ clinical_eval.as_text(clinical_eval.stored_number(column)) }}
        end
    {%- elif column.kind == 'boolean' -%}
        {#- Redshift cannot cast a boolean to text. -#}
        case when {{ column.sql }} then 'true' when not {{ column.sql }} then 'false' end
    {%- else -%}
        {{ clinical_eval.as_text(column.sql) }}
    {%- endif -%}
{%- endmacro %}

{# Trimmed text; null when blank. #}
{% macro column_value(column) -%}
    {%- if column and column.kind == 'other' -%}
        nullif({{ clinical_eval.trimmed(clinical_eval.column_text(column)) }}, '')
    {%- else -%}
        {{ clinical_eval.column_text(column) }}
    {%- endif -%}
{%- endmacro %}

{# A decimal or 4-byte float goes through its text, so that a stored 0.7 is not below a threshold of 0.7. #}
{% macro stored_number(column) -%}
    {{ clinical_eval.as_float(clinical_eval.as_text(column.sql) if column.kind == 'decimal' else column.sql) }}
{%- endmacro %}

{# A finite number, or null. #}
{% macro column_number(column) -%}
    {%- if not column -%}
        {{ clinical_eval.as_float('null') }}
    {%- elif column.kind == 'integer' -%}
        {{ clinical_eval.as_float(column.sql) }}
    {%- elif column.kind in ['double', 'decimal'] -%}
        case
            when {{ clinical_eval.stored_number(column) }} between -1e150 and 1e150
                then {{ clinical_eval.stored_number(column) }}
        end
    {%- else -%}
        {{ clinical_eval.try_float(clinical_eval.column_value(column)) }}
    {%- endif -%}
{%- endmacro %}

{# Years run from 1000 to 2999, so that a placeholder such as 9999-12-31 is not taken for a date. #}
{% macro column_day(column) -%}
    {%- if column.kind == 'date' -%}
        {%- set date = 'cast(' ~ column.sql ~ ' as date)' -%}
        case
            when {{ date }} between cast('1000-01-01' as date) and cast('2999-12-31' as date)
                then {{ clinical_eval.days_since_1970(date) }}
        end
    {%- else -%}
        {{ clinical_eval.day_number(
            'lower(' ~ clinical_eval.column_value(column) ~ ')', clinical_eval.setting('date_format')
        ) }}
    {%- endif -%}
{%- endmacro %}

{# Ids are joined as integers when every input holds integers, which is quicker, and otherwise as text. #}
{% macro id_kind() -%}
    {% set kinds = [] %}
    {% for input in ['predictions', 'labels', 'patients', 'development_patients'] if clinical_eval.raw_setting(input) %}
        {% do kinds.append(clinical_eval.standard_column(clinical_eval.describe_input(input), 'patient_id').kind) %}
    {% endfor %}
    {{ return('text' if kinds | reject('eq', 'integer') | list else 'int') }}
{%- endmacro %}

{% macro column_id(table) -%}
    {%- set column = clinical_eval.standard_column(table, 'patient_id') -%}
    {{ clinical_eval.as_int(column.sql) if clinical_eval.id_kind() == 'int' else clinical_eval.column_value(column) }}
{%- endmacro %}

{# An input's rows. One that the study leaves out has none. #}
{% macro input_rows(table) -%}
    {%- if table.relation is none -%}
        {%- set columns = {} -%}
        {%- for name in ['patient_id', 'variable', 'value'] -%}
            {%- do columns.update({adapter.quote(table.renamed.get(name) or name): 'text'}) -%}
        {%- endfor -%}
        {{ clinical_eval.inline_rows(columns, []) }}
    {%- else -%}
        select * from {{ table.relation }}
    {%- endif -%}
{%- endmacro %}

{% macro has_scores() -%}
    {% set table = clinical_eval.describe_input('predictions') %}
    {% for name in table.columns if name.endswith('_score') and clinical_eval.is_wide('predictions') %}
        {{ return(true) }}
    {% endfor %}
    {{ return(not table.columns or clinical_eval.standard_column(table, 'score', false) is not none) }}
{%- endmacro %}

{# Unlike a blank, NaN counts as filled. #}
{% macro column_is_filled(column) -%}
    {{ (column.sql if column and column.kind != 'other' else clinical_eval.column_value(column)) }} is not null
{%- endmacro %}

{# A number that orders the rows in time. #}
{% macro column_time(column) -%}
    {%- if column and column.kind in ['date', 'other'] -%}
        {%- set text = 'lower(' ~ clinical_eval.column_value(column) ~ ')' -%}
        coalesce(
            {{ clinical_eval.epoch_seconds(
                text, clinical_eval.setting('date_format')
            ) }}, {{ clinical_eval.try_float(text) }}
        )
    {%- else -%}
        {{ clinical_eval.column_number(column) }}
    {%- endif -%}
{%- endmacro %}
