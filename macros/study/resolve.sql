{# A checked study with its defaults filled in and its short forms written out. #}
{% macro resolve_study(raw) -%}
    {% set resolved = {
        'name': 'study', 'confidence_level': 0.95, 'seed': 1, 'python': true,
        'columns': {}, 'layout': {}, 'acceptance': [],
    } %}
    {% for key, value in raw.items() if value is not none %}
        {% do resolved.update({key: value}) %}
    {% endfor %}

    {% set variables = {} %}
    {% for name, written in (raw.get('variables') or {}).items() %}
        {% set variable = {
            'binary': {'score': 'probability', 'required_sensitivity': 0.9},
            'date': {'windows': [0, 15, 30], 'date_format': raw.get('date_format')},
            'continuous': {'tolerances': []},
        }.get(written.type, {}) %}
        {% do variable.update({
            'unknown_label': 'exclude',
            'per_patient': raw.get('per_patient'),
            'test_set_is_population': raw.get('test_set_is_population') or false,
        }) %}
        {% for key, value in written.items() if value is not none %}
            {% do variable.update({key: value}) %}
        {% endfor %}
        {% do variables.update({name | string | trim: variable}) %}
    {% endfor %}

    {% set strata = [] %}
    {% for written in raw.get('strata') or [] %}
        {% set parts = [] %}
        {% for part in clinical_eval.as_list(written) %}
            {% set part = {'column': part} if part is string else part %}
            {% do parts.append({
                'column': part.column, 'name': part.get('name') or part.column,
                'cuts': part.get('cuts'), 'period': part.get('period'), 'reference': part.get('reference'),
            }) %}
        {% endfor %}
        {% do strata.append({'name': parts | map(attribute='name') | join(' x '), 'parts': parts}) %}
    {% endfor %}

    {% set baseline = [] %}
    {% for entry in raw.get('baseline') or [] %}
        {% do baseline.append(
            {'column': entry, 'type': none} if entry is string else {'column': entry.column, 'type': entry.get('type')}
        ) %}
    {% endfor %}

    {% set survival = none %}
    {% if raw.get('survival') is not none %}
        {% set survival = dict(
            raw.survival, horizons=(raw.survival.get('horizons') or [365, 730, 1825]) | unique | sort
        ) %}
    {% endif %}

    {% do resolved.update({'variables': variables, 'strata': strata, 'baseline': baseline, 'survival': survival}) %}
    {{ return(resolved) }}
{%- endmacro %}

{% macro as_list(value) -%}
    {{ return(value if value is sequence and value is not string and value is not mapping else [value]) }}
{%- endmacro %}

{# How names and values are compared. #}
{% macro name_key(name) -%}
    {{ return(name | string | trim | lower) }}
{%- endmacro %}
