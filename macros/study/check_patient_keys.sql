{# The rules for the keys that name columns of the patients input. #}
{% macro check_patient_keys(study) -%}
    {% for key in [
        'strata', 'baseline', 'survival', 'sampling_stratum'
    ] if study.get(key) and not study.get('patients') %}
        {% do clinical_eval.study_error('.patients', 'is required, because ' ~ key ~ ' names its columns.') %}
    {% endfor %}

    {% set parts = study.strata | map(attribute='parts') | sum(start=[]) %}
    {% set id_column = study.columns.get('patients', {}).get('patient_id') or 'patient_id' %}
    {% for key, entries in {'strata': parts, 'baseline': study.baseline}.items() %}
        {% for entry in entries if clinical_eval.name_key(entry.column) == clinical_eval.name_key(id_column) %}
            {% do clinical_eval.wrong_value(
                '.' ~ key, entry.column, 'a column other than the patient id, which results never hold'
            ) %}
        {% endfor %}
    {% endfor %}

    {% do clinical_eval.check_distinct('.strata', ['overall'] + study.strata | map(attribute='name') | list) %}
    {% do clinical_eval.check_distinct('.baseline', study.baseline | map(attribute='column') | list) %}
    {% for part in parts if part.cuts %}
        {% if part.period %}
            {% do clinical_eval.study_error(
                '.strata', "gives '" ~ part.column ~ "' both cuts and a period; expected one of them."
            ) %}
        {% elif part.cuts != part.cuts | unique | sort %}
            {% do clinical_eval.wrong_value('.strata.' ~ part.column ~ '.cuts', part.cuts, 'numbers in rising order') %}
        {% endif %}
    {% endfor %}

    {% if study.survival %}
        {% set given = study.survival.items() | rejectattr(1, 'none') | map(attribute=0) | list %}
        {% set by_time = 'time' in given or 'event' in given %}
        {% set needed = ['time', 'event'] if by_time else ['start_date', 'death_date', 'last_activity_date'] %}
        {% set forms = 'time and event, or start_date, death_date and last_activity_date.' %}
        {% for key in needed if key not in given %}
            {% do clinical_eval.study_error('.survival.' ~ key, 'is required; follow-up comes from ' ~ forms) %}
        {% endfor %}
        {% for key in (['death_date', 'last_activity_date'] if by_time else ['event_values']) if key in given %}
            {% do clinical_eval.study_error(
                '.survival.' ~ key, 'belongs to the other form of follow-up; give ' ~ forms
            ) %}
        {% endfor %}
        {% if 'entry_date' in given and 'start_date' not in given %}
            {% do clinical_eval.study_error('.survival.start_date', 'is required with entry_date.') %}
        {% endif %}
        {% if 'event_values' in given %}
            {% do clinical_eval.check_spellings('.survival.event_values', study.survival.event_values.values()) %}
        {% endif %}
    {% endif %}
{%- endmacro %}
