{# Date arithmetic. Inside the package a date is a day number: days since 1970-01-01. #}

{% macro add_days(date, days) -%}
    {{ return(adapter.dispatch('add_days', 'clinical_eval')(date, days)) }}
{%- endmacro %}

{% macro default__add_days(date, days) -%}
    ({{ date }} + cast({{ days }} as integer))
{%- endmacro %}

{% macro spark__add_days(date, days) -%}
    date_add({{ date }}, cast({{ days }} as integer))
{%- endmacro %}

{% macro snowflake__add_days(date, days) -%}
    dateadd(day, cast({{ days }} as integer), {{ date }})
{%- endmacro %}

{% macro bigquery__add_days(date, days) -%}
    date_add({{ date }}, interval cast({{ days }} as int64) day)
{%- endmacro %}

{% macro days_since_1970(date) -%}
    {{ clinical_eval.as_float(adapter.dispatch('days_since_1970', 'clinical_eval')(date)) }}
{%- endmacro %}

{% macro default__days_since_1970(date) -%}
    ({{ date }} - cast('1970-01-01' as date))
{%- endmacro %}

{% macro spark__days_since_1970(date) -%}
    unix_date({{ date }})
{%- endmacro %}

{% macro snowflake__days_since_1970(date) -%}
    datediff(day, cast('1970-01-01' as date), {{ date }})
{%- endmacro %}

{% macro bigquery__days_since_1970(date) -%}
    unix_date({{ date }})
{%- endmacro %}

{# The date of text in the form YYYY-MM-DD, or null when the calendar has no such day. #}
{% macro try_date(text) -%}
    {{ return(adapter.dispatch('try_date', 'clinical_eval')(text)) }}
{%- endmacro %}

{% macro default__try_date(text) -%}
    try_cast({{ text }} as date)
{%- endmacro %}

{% macro snowflake__try_date(text) -%}
    try_to_date({{ text }}, 'YYYY-MM-DD')
{%- endmacro %}

{% macro bigquery__try_date(text) -%}
    safe_cast({{ text }} as date)
{%- endmacro %}

{# PostgreSQL has no safe cast before version 16, so the pattern spells out the calendar. #}
{% macro postgres__try_date(text) -%}
    {%- set any_year = '[1-9][0-9]{3}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)' -%}
    {%- set leap_year = '([1-9][0-9](0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00)-02-29' -%}
    case when {{ text }} ~ '^({{ any_year }}|{{ leap_year }})$' then cast({{ text }} as date) end
{%- endmacro %}
