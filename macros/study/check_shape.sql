{# Validation against the parts of JSON Schema that study_schema() uses. A key with no value counts as unset. #}

{% macro study_error(path, message) -%}
    {% do exceptions.raise_compiler_error('clinical_eval_study' ~ path ~ ' ' ~ message) %}
{%- endmacro %}

{% macro wrong_value(path, value, expected) -%}
    {% set shown = 'empty' if value is none else [value] | string | truncate(122, true) %}
    {% do clinical_eval.study_error(
        path, 'is ' ~ (shown if value is none else shown[1:-1]) ~ '; expected ' ~ expected ~ '.'
    ) %}
{%- endmacro %}

{% macro one_of(choices) -%}
    {% set choices = choices | list %}
    {{ return(choices[:-1] | join(', ') ~ (' or ' if choices | length > 1 else '') ~ choices[-1:] | join) }}
{%- endmacro %}

{% macro json_types(value) -%}
    {% if value is boolean %}{{ return(['boolean']) }}
    {% elif value is string %}{{ return(['string']) }}
    {% elif value is integer %}{{ return(['integer', 'number']) }}
    {% elif value is number %}{{ return(['number'] if value - value == 0 else []) }}
    {% elif value is mapping %}{{ return(['object']) }}
    {% elif value is sequence %}{{ return(['array']) }}
    {% endif %}
    {{ return([]) }}
{%- endmacro %}

{% macro check_shape(value, schema, definitions, path='') -%}
    {% set schema = definitions[schema['$ref'].split('/')[-1]] if '$ref' in schema else schema %}
    {% set types = clinical_eval.json_types(value) %}

    {% if 'anyOf' in schema %}
        {% set options = schema.anyOf | selectattr('type', 'defined') | selectattr('type', 'in', types) | list %}
        {{ return(clinical_eval.check_shape(value, (options or schema.anyOf)[0], definitions, path)) }}
    {% elif 'enum' in schema %}
        {{ return(
            clinical_eval.wrong_value(path, value, clinical_eval.one_of(schema.enum))
            if value not in schema.enum else none
        ) }}
    {% endif %}

    {% set allowed = [schema.type] if schema.type is string else schema.type %}
    {% if not types | select('in', allowed) | list
        or ('number' in types and (
            value < schema.get('minimum', value) or value > schema.get('maximum', value)
            or ('exclusiveMinimum' in schema and value <= schema.exclusiveMinimum)
            or ('exclusiveMaximum' in schema and value >= schema.exclusiveMaximum)))
        or ('array' in types and value | length < schema.get('minItems', 0))
        or ('object' in types and value | length < schema.get('minProperties', 0)) %}
        {% set words = {
            'string': 'text', 'number': 'a number', 'integer': 'a whole number', 'boolean': 'true or false',
            'array': 'a list that is not empty' if 'minItems' in schema else 'a list',
            'object': 'a mapping of keys to values',
        } %}
        {% set expected = [] %}
        {% for type in allowed %}{% do expected.append(words[type]) %}{% endfor %}
        {% do clinical_eval.wrong_value(path, value, schema.get('expected') or clinical_eval.one_of(expected)) %}
    {% elif 'array' in types %}
        {% for item in value %}
            {% do clinical_eval.check_shape(item, schema['items'], definitions, path ~ '[' ~ loop.index0 ~ ']') %}
        {% endfor %}
    {% elif 'object' in types %}
        {% set properties = schema.get('properties', {}) %}
        {% for key, item in value.items() %}
            {% set item_schema = properties.get(key) or schema.additionalProperties %}
            {% if not item_schema %}
                {% do clinical_eval.study_error(
                    path ~ '.' ~ key, 'is not a known key; expected ' ~ clinical_eval.one_of(properties) ~ '.'
                ) %}
            {% elif item is not none or key not in properties %}
                {% do clinical_eval.check_shape(item, item_schema, definitions, path ~ '.' ~ key) %}
            {% endif %}
        {% endfor %}
        {% for key in schema.get('required', []) if value.get(key) is none %}
            {% set choices = properties[key].get('enum') %}
            {% do clinical_eval.study_error(
                path ~ '.' ~ key,
                'is required' ~ ('; expected ' ~ clinical_eval.one_of(choices) if choices else '') ~ '.'
            ) %}
        {% endfor %}
    {% endif %}
{%- endmacro %}
