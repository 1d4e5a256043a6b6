{{ clinical_eval.configure('working') }}

{% set strata = clinical_eval.study().strata %}
{% set parts = strata | map(attribute='parts') | sum(start=[]) %}

with patient_rows as (
    select * from {{ ref('clinical_eval', 'stg_clinical_eval__patients') }}
),

-- Profile 0 is for a patient with no row in the patients input.
profiles as (
    select
        {% for part in parts %}
        coalesce({{ clinical_eval.first_text('stratum_' ~ loop.index) }}, '(missing)') as stratum_{{ loop.index }},
        {% endfor %}
        profile_id
    from patient_rows
    where patient_id is not null
    group by profile_id
    union all
    select
        {% for part in parts %}
        '(missing)' as stratum_{{ loop.index }},
        {% endfor %}
        0 as profile_id
),

memberships as (
    select
        profile_id,
        0 as stratifier_order,
        'overall' as stratifier,
        'overall' as stratum,
        '' as sort_key,
        0 as is_named_reference
    from profiles
    {% set numbered = namespace(last=0) %}
    {% for stratifier in strata %}
    {% set columns = [] %}
    {% for part in stratifier.parts %}
    {% set numbered.last = numbered.last + 1 %}
    {% do columns.append(dict(part, sql='stratum_' ~ numbered.last)) %}
    {% endfor %}
    union all
    select
        profile_id,
        {{ loop.index }} as stratifier_order,
        {{ clinical_eval.text_literal(stratifier.name) }} as stratifier,
        case
            when {{ columns | map(attribute='sql') | join(" = '(missing)' and ") }} = '(missing)' then '(missing)'
            else {{ columns | map(attribute='sql') | join(" || ' x ' || ") }}
        end as stratum,
        {% for column in columns %}
        case {{ column.sql }}
            when '(missing)' then '2'
            {% for label in (clinical_eval.cut_labels(column.cuts) if column.cuts else []) %}
            when '{{ label }}' then '0{{ '%04d' | format(loop.index) }}'
            {% endfor %}
            else '1' || lower({{ column.sql }})
        end || chr(31) {{ '||' if not loop.last }}
        {% endfor %} as sort_key,
        case when {{ clinical_eval.is_named_reference(columns) }} then 1 else 0 end as is_named_reference
    from profiles
    {% endfor %}
),

strata as (
    select
        stratifier_order,
        stratifier,
        sort_key,
        {{ clinical_eval.first_text('stratum') }} as stratum,
        max(is_named_reference) as is_named_reference,
        row_number() over (order by stratifier_order, {{ clinical_eval.sortable('sort_key') }}) - 1 as stratum_id
    from memberships
    group by stratifier_order, stratifier, sort_key
)

select
    memberships.profile_id,
    strata.stratum_id,
    strata.stratifier,
    strata.stratum,
    strata.is_named_reference
from memberships
inner join strata
    on memberships.stratifier_order = strata.stratifier_order and memberships.sort_key = strata.sort_key
