{{ clinical_eval.configure('working') }}

{% set study = clinical_eval.study() %}
{% set named = clinical_eval.patient_columns(study) | rejectattr('key', 'eq', 'strata') | list %}
{% set given = named | map(attribute='alias') | list %}
{% set no_day = clinical_eval.as_float('null') %}
{% set start_day = 'given_start_date' if 'given_start_date' in given else no_day %}

with patient_rows as (
    select * from {{ ref('clinical_eval', 'stg_clinical_eval__patients') }}
),

collapsed as (
    select
        patient_id,
        count(*) as row_count,
        min(profile_id) as profile_id,
        min(unreadable_column) as unreadable_column,
        {% for entry in named %}
        {% if 'text' in entry.read_as %}
        {{ clinical_eval.first_text(entry.alias) }} as {{ entry.alias }},
        {% else %}
        min({{ entry.alias }}) as {{ entry.alias }},
        {% endif %}
        {% endfor %}
        case
            when min(profile_id) <> max(profile_id) then 1
            {% for entry in named %}
            when {{ clinical_eval.disagree('lower(' ~ entry.alias ~ ')' if 'text' in entry.read_as else entry.alias) }}
                then 1
            {% endfor %}
            else 0
        end as is_conflict
    from patient_rows
    where patient_id is not null
    group by patient_id
),

followed as (
    select
        collapsed.*,
        {% if 'given_death_date' in given %}
        coalesce(given_death_date, given_last_activity_date) - given_start_date as followup_time,
        coalesce(given_death_date, given_last_activity_date) as end_day,
        case when given_death_date is null then 0 else 1 end as event,
        {% elif 'given_time' in given %}
        given_time as followup_time,
        {{ start_day }} + given_time as end_day,
        given_event as event,
        {% else %}
        {{ no_day }} as followup_time,
        {{ no_day }} as end_day,
        {{ clinical_eval.as_int('null') }} as event,
        {% endif %}
        {{ 'given_entry_date' if 'given_entry_date' in given else no_day }} as entry_day
    from collapsed
)

select
    patient_id,
    row_count,
    is_conflict,
    unreadable_column,
    profile_id,
    {% for alias in given if alias.startswith('baseline') %}
    {{ alias }},
    {% endfor %}
    followup_time,
    event,
    end_day,
    entry_day,
    entry_day - {{ start_day }} as entry_time,
    {{ 'lower(sampling_stratum)' if 'sampling_stratum' in given else clinical_eval.as_text('null') }}
        as sampling_stratum,
    case
        when followup_time is null or event is null then 'missing_follow_up'
        when followup_time < 0 then 'negative_follow_up'
        {% if 'given_entry_date' in given %}
        when entry_day is null then 'missing_entry'
        when entry_day >= end_day then 'entry_not_before_exit'
        {% endif %}
        else 'usable'
    end as followup_status
from followed
