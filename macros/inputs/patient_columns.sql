{# The columns of the patients input that the study names. #}

{# Each as {alias, column, read_as}, in the order that stg_clinical_eval__patients selects them. #}
{% macro patient_columns(study) -%}
    {% set named = [] %}
    {% for part in study.strata | map(attribute='parts') | sum(start=[]) %}
        {% do named.append({
            'alias': 'part_' ~ loop.index, 'column': part.column, 'key': 'strata',
            'read_as': 'number' if part.cuts else 'date' if part.period else 'text',
        }) %}
    {% endfor %}
    {% set survival = study.survival or {} %}
    {% for key, read_as in {
        'time': 'number', 'event': 'event', 'start_date': 'date', 'death_date': 'date', 'last_activity_date': 'date',
        'entry_date': 'date',
    }.items() if survival.get(key) %}
        {% do named.append(
            {'alias': 'given_' ~ key, 'column': survival[key], 'key': 'survival.' ~ key, 'read_as': read_as}
        ) %}
    {% endfor %}
    {% if study.get('sampling_stratum') %}
        {% do named.append(
            {
                'alias': 'sampling_stratum', 'column': study.sampling_stratum, 'key': 'sampling_stratum',
                'read_as': 'text'
            }
        ) %}
    {% endif %}
    {% for entry in study.baseline %}
        {% do named.append({
            'alias': 'baseline_' ~ loop.index ~ '_number', 'column': entry.column, 'key': 'baseline',
            'read_as': {'numeric': 'number', 'categorical': 'no_number'}.get(entry.type, 'any_number'),
        }) %}
        {% do named.append({
            'alias': 'baseline_' ~ loop.index ~ '_text', 'column': entry.column, 'key': 'baseline',
            'read_as': {'numeric': 'no_text', 'categorical': 'text'}.get(entry.type, 'any_text'),
        }) %}
    {% endfor %}
    {{ return(named) }}
{%- endmacro %}

{% macro read_patient_column(column, read_as) -%}
    {%- if read_as in ['number', 'any_number', 'no_number'] -%}
        {{ clinical_eval.column_number(none if read_as == 'no_number' else column) }}
    {%- elif read_as == 'date' -%}
        {{ clinical_eval.column_day(column) }}
    {%- elif read_as == 'event' -%}
        {%- set named = clinical_eval.setting('survival').get('event_values') -%}
        {%- set rule = {
            'type': 'binary', 'positive': named.event, 'negative': named.censored
        } if named else {'type': 'binary'} -%}
        case {{ clinical_eval.value_key(clinical_eval.column_value(column)) }}
            {%- for spelling, class_id in clinical_eval.class_spellings(rule) %}
            when lower({{ clinical_eval.text_literal(spelling) }}) then {{ class_id }}
            {%- endfor %}
        end
    {%- elif read_as == 'no_text' or (read_as == 'any_text' and column.kind in ['integer', 'double', 'decimal']) -%}
        {{ clinical_eval.as_text('null') }}
    {%- else -%}
        {{ clinical_eval.column_value(column) }}
    {%- endif -%}
{%- endmacro %}

{# The name of the stratum that a value falls in, for one column of a stratifier. #}
{% macro stratum_label(part, value) -%}
    {%- if part.cuts -%}
        case
            {%- for label in clinical_eval.cut_labels(part.cuts) %}
            when {{ value }} {{ '<' if not loop.last else '>=' }} {{ clinical_eval.number_literal(
                part.cuts[loop.index0 - loop.last]
            ) }}
                then '{{ label }}'
            {%- endfor %}
        end
    {%- elif part.period -%}
        {%- set date = clinical_eval.add_days("cast('1970-01-01' as date)", value) -%}
        {%- set field = {} -%}
        {%- for name in ['year', 'quarter', 'month'] -%}
            {%- do field.update(
                {name: clinical_eval.as_text(clinical_eval.as_int('extract(' ~ name ~ ' from ' ~ date ~ ')'))}
            ) -%}
        {%- endfor -%}
        {{ field.year }}
        {%- if part.period == 'quarter' %} || '-Q' || {{ field.quarter }}
        {%- elif part.period == 'month' %} || '-' || lpad({{ field.month }}, 2, '0')
        {%- endif -%}
    {%- else -%}
        {{ value }}
    {%- endif -%}
{%- endmacro %}

{% macro cut_labels(cuts) -%}
    {% set labels = ['<' ~ cuts[0]] %}
    {% for cut in cuts %}
        {% do labels.append('>=' ~ cut if loop.last else cut ~ ' to <' ~ loop.nextitem) %}
    {% endfor %}
    {{ return(labels) }}
{%- endmacro %}

{# In a group by: whether the rows disagree about a value, a null being a value of its own. #}
{% macro disagree(value) -%}
    (min({{ value }}) <> max({{ value }}) or count({{ value }}) not in (0, count(*)))
{%- endmacro %}

{# An intersection has a named reference when each of its columns has. #}
{% macro is_named_reference(columns) -%}
    {%- for column in columns -%}
        {%- if column.reference is none -%}
            1 = 0
        {%- else -%}
            {{ clinical_eval.value_key(column.sql) }} in (
                {%- for spelling in clinical_eval.spellings_of(column.reference) -%}
                    lower({{ clinical_eval.text_literal(spelling) }}){{ ', ' if not loop.last }}
                {%- endfor -%}
            )
        {%- endif -%}
        {{ ' and ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}
