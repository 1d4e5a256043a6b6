{# The study's shape, then the rules between its keys that a schema cannot state. #}
{% macro check_study() -%}
    {% set raw = clinical_eval.raw_study() %}
    {% if raw is not none and not execute %}
        {% set schema = clinical_eval.study_schema() %}
        {% do clinical_eval.check_shape(raw, schema, schema.definitions) %}
        {% do clinical_eval.check_distinct('.variables', raw.variables | list) %}

        {% set study = clinical_eval.resolve_study(raw) %}
        {% set variables = {} %}
        {% for name, variable in study.variables.items() %}
            {% do variables.update({name | lower: variable}) %}
        {% endfor %}
        {% for name, written in raw.variables.items() %}
            {% do clinical_eval.check_variable('.variables.' ~ name, written, variables) %}
        {% endfor %}
        {% do clinical_eval.check_patient_keys(study) %}
        {% do clinical_eval.date_pattern(study.date_format, '.date_format') if study.get('date_format') %}

        {% for criterion in study.acceptance %}
            {% set path = '.acceptance[' ~ loop.index0 ~ ']' %}
            {% do clinical_eval.check_variable_name(path ~ '.variable', criterion.variable, variables) %}
            {% if criterion.get('at_least') is none and criterion.get('at_most') is none %}
                {% do clinical_eval.study_error(path, 'has no bound; expected at_least, at_most or both.') %}
            {% endif %}
        {% endfor %}
        {% if study.get('chart_sample', {}).get('variable') %}
            {% do clinical_eval.check_variable_name('.chart_sample.variable', study.chart_sample.variable, variables) %}
        {% endif %}
    {% endif %}
{%- endmacro %}

{% macro check_distinct(path, names) -%}
    {% set seen = {} %}
    {% for name in names %}
        {% set key = name | string | trim | lower %}
        {% if key in seen or not key %}
            {% do clinical_eval.study_error(
                path,
                "has '" ~ name ~ "' twice; names match whatever their letter case." if key else 'has a blank name.'
            ) %}
        {% endif %}
        {% do seen.update({key: true}) %}
    {% endfor %}
{%- endmacro %}

{% macro check_variable_name(path, name, variables) -%}
    {% if clinical_eval.name_key(name) not in variables %}
        {% do clinical_eval.wrong_value(
            path, name, 'a variable of the study: ' ~ clinical_eval.one_of(variables) | truncate(300)
        ) %}
    {% endif %}
{%- endmacro %}

{% macro check_variable(path, variable, variables) -%}
    {% set types_of = {
        'positive': ['binary'], 'negative': ['binary'], 'threshold': ['binary'], 'score': ['binary'],
        'required_sensitivity': ['binary'], 'all_of': ['binary'], 'any_of': ['binary'],
        'levels': ['categorical', 'ordinal'], 'index_date': ['binary', 'categorical', 'ordinal'],
        'windows': ['date'], 'date_format': ['date'], 'tolerances': ['continuous'],
    } %}
    {% for key, value in variable.items() if value is not none %}
        {% set values = value.values() | list if value is mapping else [value] %}
        {% if variable.type not in types_of.get(key, [variable.type]) %}
            {% do clinical_eval.study_error(
                path ~ '.' ~ key,
                'is set on a ' ~ variable.type ~ ' variable; it is for ' ~ clinical_eval.one_of(types_of[key])
                ~ ' ones.'
            ) %}
        {% elif key in ['missing_prediction', 'unknown_label'] and 'negative' in values
            and variable.type not in ['binary', 'date'] %}
            {% do clinical_eval.wrong_value(
                path ~ '.' ~ key, 'negative',
                ('miss or ' if key == 'missing_prediction' else '') ~ 'exclude, as a ' ~ variable.type
                ~ ' variable has no negative class'
            ) %}
        {% elif key == 'per_patient' and value == 'any_positive' and variable.type != 'binary' %}
            {% do clinical_eval.wrong_value(
                path ~ '.' ~ key, value, 'latest or first on a ' ~ variable.type ~ ' variable'
            ) %}
        {% elif key == 'threshold' and variable.get('score') != 'rank' and values and (
            values | min < 0 or values | max > 1
        ) %}
            {% do clinical_eval.wrong_value(path ~ '.' ~ key, value, 'a probability from 0 to 1, or `score: rank`') %}
        {% elif key == 'date_format' %}
            {% do clinical_eval.date_pattern(value, path ~ '.' ~ key) %}
        {% elif key == 'index_date' %}
            {% if variables.get(clinical_eval.name_key(value), {}).get('type') != 'date' %}
                {% do clinical_eval.wrong_value(path ~ '.' ~ key, value, 'the name of a date variable of the study') %}
            {% endif %}
        {% elif key in ['all_of', 'any_of'] %}
            {% do clinical_eval.check_parts(path, key, variable, variables) %}
        {% elif key == 'levels' %}
            {% do clinical_eval.check_spellings(path ~ '.levels', value) %}
            {% if value | length > clinical_eval.size_limit('levels') %}
                {% do clinical_eval.study_error(
                    path ~ '.levels', 'has more than the limit of ' ~ clinical_eval.size_limit('levels') ~ ' levels.'
                ) %}
            {% endif %}
        {% elif key == 'positive' and variable.get('negative') is not none %}
            {% do clinical_eval.check_spellings(path ~ '.positive and .negative', [value, variable.negative]) %}
        {% elif value is mapping %}
            {% do clinical_eval.check_distinct(path ~ '.' ~ key, value | list) %}
        {% endif %}
    {% endfor %}
    {% if variable.type == 'ordinal' and not variable.get('levels') %}
        {% do clinical_eval.study_error(
            path ~ '.levels', 'is required for an ordinal variable: list the levels in order.'
        ) %}
    {% endif %}
{%- endmacro %}

{# No value may stand for two classes. #}
{% macro check_spellings(path, classes) -%}
    {% set names = [] %}
    {% for values in classes %}
        {% do names.extend(clinical_eval.spellings_of(values)) %}
    {% endfor %}
    {% do clinical_eval.check_distinct(path, names) %}
{%- endmacro %}

{% macro check_parts(path, rule, variable, variables) -%}
    {% for key in ['all_of', 'any_of', 'positive', 'negative', 'threshold', 'per_patient']
        if key != rule and variable.get(key) is not none %}
        {% do clinical_eval.study_error(
            path ~ '.' ~ key, 'cannot be set beside ' ~ rule ~ ': a derived variable is made from its parts alone.'
        ) %}
    {% endfor %}
    {% do clinical_eval.check_distinct(path ~ '.' ~ rule, variable[rule] | list) %}
    {% for name, values in variable[rule].items() %}
        {% do clinical_eval.check_variable_name(path ~ '.' ~ rule, name, variables) %}
        {% set part = variables[clinical_eval.name_key(name)] %}
        {% if part.type in ['date', 'continuous'] or part.get('all_of') or part.get('any_of') %}
            {% do clinical_eval.wrong_value(
                path ~ '.' ~ rule, name, 'a binary, categorical or ordinal variable that is not derived'
            ) %}
        {% endif %}
        {% for value in clinical_eval.as_list(values) if part.type == 'binary' or part.get('levels') %}
            {% if clinical_eval.declared_class(part, value) is none %}
                {% do clinical_eval.wrong_value(
                    path ~ '.' ~ rule ~ '.' ~ name, value,
                    clinical_eval.one_of(part.get('levels') or ['positive', 'negative'])
                ) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{%- endmacro %}
