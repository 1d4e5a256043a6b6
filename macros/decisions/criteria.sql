{# The tables that the study's criteria name. Only these are read, so a gate on SQL tables needs no Python model. #}
{% macro judged_tables() -%}
    {% set written = clinical_eval.raw_setting('acceptance') %}
    {% set criteria = written | select('mapping') | list if written is sequence else [] %}
    {% set named = criteria | map(attribute='table') | select('string') | list %}
    {% set others = ['stratum_gaps', 'fairness', 'model_comparisons'] + (
        ['replication'] if clinical_eval.uses('python') else []
    ) %}
    {{ return(['metrics'] + others | select('in', named) | list) }}
{%- endmacro %}

{# One row per criterion and stratifier that it names, so that each name must match. Null matches anything. #}
{% macro criteria_rows() -%}
    {% set variables = {} %}
    {% for name, variable in clinical_eval.setting('variables', {}).items() %}
        {% do variables.update({clinical_eval.name_key(name): dict(variable, name=name | string | trim)}) %}
    {% endfor %}

    {% set rows = [] %}
    {% for criterion in clinical_eval.setting('acceptance', []) %}
        {% set number = loop.index %}
        {% set variable = variables[clinical_eval.name_key(criterion.variable)] %}
        {% if criterion.get('at_least') is number and criterion.get('at_most') is number
            and criterion.at_least > criterion.at_most %}
            {% do clinical_eval.wrong_value(
                '.acceptance[' ~ loop.index0 ~ '].at_most', criterion.at_most, 'no less than at_least'
            ) %}
        {% endif %}
        {% set table = criterion.get('table') or 'metrics' %}
        {% set model = clinical_eval.written_text(criterion.get('model')) %}
        {% set stratum = clinical_eval.written_text(criterion.get('stratum')) %}
        {% set unnamed = 'all' if table in ['stratum_gaps', 'fairness'] or stratum is not none else 'overall' %}
        {% set stratifiers = clinical_eval.as_list(criterion.get('strata') or unnamed) | map('trim') | unique | list %}
        {% for stratifier in ([none] if 'all' in stratifiers | map('lower') else stratifiers) %}
            {% do rows.append([
                number, loop.index, criterion.get('name'), table, variable.name,
                model, clinical_eval.written_text(clinical_eval.setting('baseline_model')) if model is none else none,
                stratifier, stratum,
                clinical_eval.named_class(variable, criterion.get('class_label')),
                'positive' if variable.type == 'binary' else none,
                clinical_eval.name_key(criterion.metric), criterion.get('parameter'),
                criterion.get('at_least'), criterion.get('at_most'),
                criterion.get('judge') or clinical_eval.setting('judge', 'interval'),
            ]) %}
        {% endfor %}
    {% endfor %}

    {{ return(clinical_eval.inline_rows({
        'criterion': 'int', 'part': 'int', 'name': 'text', 'source_table': 'text', 'variable': 'text',
        'model': 'text', 'exempt_model': 'text', 'stratifier': 'text', 'stratum': 'text',
        'class_label': 'text', 'default_class': 'text', 'metric': 'text', 'parameter': 'float',
        'at_least': 'float', 'at_most': 'float', 'judge': 'text',
    }, rows)) }}
{%- endmacro %}

{% macro written_text(value) -%}
    {{ return(none if value is none else value | string | trim) }}
{%- endmacro %}

{# YAML reads yes and no as booleans, which written_text() gives as True and False. #}
{% macro is_named(written, name) -%}
    (lower({{ written }}) = lower({{ name }})
        {%- for value in [true, false] %}
        or (
            {{ written }} = '{{ value }}' and lower({{ name }}) in (
                '{{ clinical_eval.spellings_of(value) | join("', '") }}'
            )
        )
        {%- endfor -%}
    )
{%- endmacro %}

{# The class_label for a value in a criterion: a binary class may go by any of its spellings. #}
{% macro named_class(variable, value) -%}
    {% set class_id = clinical_eval.declared_class(variable, value) if value is not none
        and variable.type == 'binary' else none %}
    {{ return(clinical_eval.written_text(value) if class_id is none else ['negative', 'positive'][class_id]) }}
{%- endmacro %}

{#
    Limits close in on the estimate as 1 / sqrt(n). A Wilson limit is where a test with the variance at that
    limit turns significant, so the ratio of the two variances makes the factor exact for it.
#}
{% macro growth_to_clear(bound, slack) -%}
    {%- set limit = 'case when estimate > ' ~ bound ~ ' then ci_lower else ci_upper end' -%}
    case
        when abs(estimate - {{ bound }}) > {{ slack }}
            then power((estimate - {{ limit }}) / (estimate - {{ bound }}), 2) * case
                when lower(method) = 'wilson' and {{ limit }} between {{ slack }} and 1 - {{ slack }}
                    then {{ bound }} * (1 - {{ bound }}) / ({{ limit }} * (1 - {{ limit }}))
                else 1
            end
    end
{%- endmacro %}
