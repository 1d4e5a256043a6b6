{# How the values written in the study are matched with the text in the data. #}

{% macro binary_spellings(is_positive) -%}
    {{ return(
        ['yes', 'y', 'true', 't', '1', '1.00', 'positive']
        if is_positive else ['no', 'n', 'false', 'f', '0', '0.00', 'negative']
    ) }}
{%- endmacro %}

{# The texts that a value or a list matches. YAML reads yes and no as booleans, and drops a number's last zeros. #}
{% macro spellings_of(values) -%}
    {% set found = [] %}
    {% for value in clinical_eval.as_list(values) %}
        {% if value is boolean %}
            {% do found.extend(['yes', 'y', 'true', 't', 'on'] if value else ['no', 'n', 'false', 'f', 'off']) %}
        {% else %}
            {% for places in range(2, 7) if value is number and value == value | round(places) %}
                {% do found.append('%.*f' | format(places, value)) %}
            {% endfor %}
            {% do found.append(modules.re.sub('^(-?[0-9]+)[.]0$', '\\1', value | string | trim)) %}
        {% endif %}
    {% endfor %}
    {{ return(found | unique | list) }}
{%- endmacro %}

{# [spelling, class_id] for each declared value. A binary class that is not named keeps the usual spellings. #}
{% macro class_spellings(variable) -%}
    {% set rows = [] %}
    {% if variable.type == 'binary' %}
        {% set sides = [(1, variable.get('positive')), (0, variable.get('negative'))] %}
        {% for class_id, values in sides if values is not none %}
            {% for spelling in clinical_eval.spellings_of(values) %}{% do rows.append([spelling, class_id]) %}{% endfor %}
        {% endfor %}
        {% set named = rows | map('first') | map('lower') | list %}
        {% for class_id, values in sides %}
            {% set is_usual = values is none or clinical_eval.as_list(values) | select('boolean')
                | list == [class_id == 1] %}
            {% for spelling in clinical_eval.binary_spellings(class_id) if is_usual and spelling not in named %}
                {% do rows.append([spelling, class_id]) %}
            {% endfor %}
        {% endfor %}
    {% else %}
        {% for level in variable.get('levels', []) %}
            {% set class_id = loop.index %}
            {% for spelling in clinical_eval.spellings_of(level) %}{% do rows.append([spelling, class_id]) %}{% endfor %}
        {% endfor %}
    {% endif %}
    {{ return(rows) }}
{%- endmacro %}

{# The class that a value in all_of or any_of names, or none. #}
{% macro declared_class(variable, value) -%}
    {% set wanted = clinical_eval.spellings_of(value) | map('lower') | list %}
    {% set usual = clinical_eval.class_spellings({'type': 'binary'}) if variable.type == 'binary' else [] %}
    {% for spelling, class_id in clinical_eval.class_spellings(variable) + usual if spelling | lower in wanted %}
        {{ return(class_id) }}
    {% endfor %}
    {{ return(none) }}
{%- endmacro %}

{# The SQL side of the match, for trimmed text. #}
{% macro value_key(text) -%}
    case
        when {{ text }} like '%.0' and {{ clinical_eval.matches(text, '^-?[0-9]+[.]0$') }}
            then substring({{ text }}, 1, length({{ text }}) - 2)
        else lower({{ text }})
    end
{%- endmacro %}
