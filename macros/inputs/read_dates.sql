{# Text dates. Only year-first forms and MM/YYYY are read without a date_format: the rest would be guesses. #}

{# A pattern for lower-case text, and the order of its groups, from a format such as %m/%d/%Y or MM/DD/YYYY. #}
{% macro date_pattern(format, path='.date_format') -%}
    {% set tokens = {
        '%Y': 'year', 'yyyy': 'year', '%m': 'month', '%-m': 'month', 'mm': 'month', 'm': 'month',
        '%d': 'day', '%-d': 'day', 'dd': 'day', 'd': 'day',
        '%b': 'month_name', '%B': 'month_name', 'mmm': 'month_name', 'mmmm': 'month_name', 'mon': 'month_name',
        'month': 'month_name',
    } %}
    {% set date_part = modules.re.sub('[ T]+(%[HI]|[Hh]+).*$', '', format | trim) %}
    {% set digits = '{1,2}' if modules.re.search('[ ./,-]', date_part) else '{2}' %}
    {% set groups = {
        'year': '([12][0-9]{3})', 'month': '([0-9]' ~ digits ~ ')', 'day': '([0-9]' ~ digits ~ ')',
        'month_name': '([a-z]{3})[a-z]*'
    } %}
    {% set pieces, order = [], [] %}
    {% for token in modules.re.findall('(?i)%-?.|month|mon|y+|m+|d+|.', date_part) %}
        {% set field = tokens.get(token if token[0] == '%' else token | lower) %}
        {% do pieces.append(groups[field] if field else '[' ~ token ~ ']') %}
        {% do order.append(field) if token not in ' ./,-' %}
    {% endfor %}
    {% if order | map('string') | map('replace', '_name', '') | sort not in [
        ['day', 'month', 'year'], ['month', 'year']
    ] %}
        {% do clinical_eval.wrong_value(
            path, format, 'a format with a four-digit year (%Y), a month (%m or %b) and a day (%d), such as %m/%d/%Y'
        ) %}
    {% endif %}
    {{ return(('^' ~ pieces | join ~ '([ t][0-9]{1,2}:.*)?$', order)) }}
{%- endmacro %}

{% macro date_formats(format) -%}
    {{ return(([format] if format else []) + ['%Y-%m-%d', '%Y/%m/%d', '%Y-%m', '%Y/%m', '%m/%Y']) }}
{%- endmacro %}

{# YYYY-MM-DD from trimmed, lower-case text, or null. A month-only date is the 15th. #}
{% macro iso_date(text, format) -%}
    case
        {%- for format in clinical_eval.date_formats(format) %}
        {%- set pattern, order = clinical_eval.date_pattern(format) %}
        {%- set field = {} %}
        {%- for name in order %}{% do field.update(
            {name: clinical_eval.matched_group(text, pattern, loop.index)}
        ) %}{% endfor %}
        {%- if format == '%Y-%m-%d' %}
        when {{ clinical_eval.matches(text, '^[12][0-9]{3}-[0-9]{2}-[0-9]{2}$') }} then {{ text }}
        {%- endif %}
        when {{ clinical_eval.matches(text, pattern) }}
            then {{ field.year }} || '-' ||
            {%- if field.month_name %} case {{ field.month_name }}
                {%- for name in 'jan feb mar apr may jun jul aug sep oct nov dec'.split() %}
                when '{{ name }}' then '{{ '%02d' | format(loop.index) }}'
                {%- endfor %} end
            {%- else %} lpad({{ field.month }}, 2, '0')
            {%- endif %} || '-' || lpad({{ field.day or "'15'" }}, 2, '0')
        {%- endfor %}
    end
{%- endmacro %}

{% macro is_month_only(text, format) -%}
    (1 = 0
        {%- for format in clinical_eval.date_formats(format) %}
        {%- set pattern, order = clinical_eval.date_pattern(format) %}
        {%- if 'day' not in order %} or {{ clinical_eval.matches(text, pattern) }}{% endif %}
        {%- endfor -%}
    )
{%- endmacro %}

{% macro day_number(text, format) -%}
    {{ clinical_eval.days_since_1970(clinical_eval.try_date(clinical_eval.iso_date(text, format))) }}
{%- endmacro %}

{# Seconds since 1970 in UTC, from a date with or without a time and an offset. Null when it cannot be read. #}
{% macro epoch_seconds(text, format) -%}
    {%- set time = '^.*[ t]([0-9]{1,2}):([0-9]{2})(:([0-9]{2}([.][0-9]+)?))? ?(z|utc|([+-])([0-9]{2}):?([0-9]{2})?)?$' -%}
    {%- set group = {} -%}
    {%- for name, number in {'hour': 1, 'minute': 2, 'second': 4, 'zone_hour': 8, 'zone_minute': 9}.items() -%}
        {%- do group.update(
            {name: 'coalesce(' ~ clinical_eval.as_float(clinical_eval.matched_group(text, time, number)) ~ ', 0)'}
        ) -%}
    {%- endfor -%}
    86400 * {{ clinical_eval.day_number(text, format) }} + case
        when {{ text }} not like '%:%' then 0
        when {{ clinical_eval.matches(text, time) }}
            then 3600 * {{ group.hour }} + 60 * {{ group.minute }} + {{ group.second }}
            + case when {{ clinical_eval.matched_group(text, time, 7) }} = '-' then 1 else -1 end
            * (3600 * {{ group.zone_hour }} + 60 * {{ group.zone_minute }})
    end
{%- endmacro %}

{# The distinct formats of the study's date variables; '' stands for none. #}
{% macro study_date_formats() -%}
    {% set variables = clinical_eval.study().variables.values() | selectattr('type', 'eq', 'date') %}
    {{ return(
        variables | map(attribute='date_format') | map('default', '', true) | unique(case_sensitive=true) | list
    ) }}
{%- endmacro %}
