{{ clinical_eval.configure('working', materialized='view') }}

{% set study = clinical_eval.study() %}
{% set table = clinical_eval.describe_input('patients') %}
{% set parts = study.strata | map(attribute='parts') | sum(start=[]) %}
{% set named = clinical_eval.patient_columns(study) %}
{% set strict = named | selectattr('read_as', 'in', ['number', 'date', 'event']) | list %}

with input_rows as (
    {{ clinical_eval.input_rows(table) }}
),

typed as (
    select
        {% for entry in named %}
        {% set column = clinical_eval.find_column(
            table, entry.column, hint='The study names it in ' ~ entry.key ~ '.'
        ) %}
        {{ clinical_eval.read_patient_column(column, entry.read_as) }} as {{ entry.alias }},
        {% if entry in strict %}
        {{ clinical_eval.column_value(column) }} as {{ entry.alias }}_written,
        {% endif %}
        {% endfor %}
        {{ clinical_eval.column_id(table) }} as patient_id
    from input_rows
),

labelled as (
    select
        typed.*,
        {% for part in parts %}
        {{ clinical_eval.stratum_label(part, 'part_' ~ loop.index) }} as stratum_{{ loop.index }},
        {% endfor %}
        -- The position, among the study's patient columns, of the first whose value cannot be read.
        case
            {% for entry in named %}
            {% if entry in strict %}
            when {{ entry.alias }} is null and {{ entry.alias }}_written is not null then {{ loop.index }}
            {% endif %}
            {% endfor %}
            when patient_id is null then {{ clinical_eval.as_int('null') }}
        end as unreadable_column
    from typed
)

-- A profile is one combination of strata. Counting by profile first saves a pass for each stratifier.
{% set combination %}
    'profile'
    {% for part in parts %} || chr(31) || coalesce(stratum_{{ loop.index }}, '') {% endfor %}
{% endset %}
select
    labelled.*,
    {{ clinical_eval.local_hash('lower(' ~ combination ~ ')') }} as profile_id
from labelled
