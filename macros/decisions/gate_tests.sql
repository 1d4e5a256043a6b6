{# The rows of the acceptance table with one verdict. When dbt runs the test, the log lists them. #}
{% test no_verdict(model, verdict) %}
    {% set query %}
        select * from (select * from {{ model }}) as verdicts where verdict = '{{ verdict }}'
    {% endset %}
    {% if execute and flags.WHICH in ['build', 'test'] %}
        {% do clinical_eval.explain_verdicts(run_query(query ~ ' order by criterion, model, stratifier, stratum')) %}
        {% do clinical_eval.require_verdicts(model) if verdict == 'fail' %}
    {% endif %}
    {{ query }}
{% endtest %}

{# Tables left by --empty give no verdict, which must not read as a pass in a later command. #}
{% macro require_verdicts(acceptance) -%}
    {% if clinical_eval.setting('acceptance') and not flags.EMPTY
        and run_query('select count(*) as verdicts from ' ~ acceptance).rows[0][0] == 0 %}
        {% do exceptions.raise_compiler_error(
            'clinical_eval has no results to judge. Build the whole package without --empty.'
        ) %}
    {% endif %}
{%- endmacro %}

{% macro explain_verdicts(verdicts, most_lines=20) -%}
    {% set lines = [] %}
    {% set unmatched = [] %}
    {% for values in verdicts.rows %}
        {% set row = dict(zip(verdicts.column_names | map('lower'), values)) %}
        {% set keys = [] %}
        {% for key in ['variable', 'model', 'metric', 'class_label', 'parameter', 'stratifier', 'stratum']
            if row[key] not in [none, 'overall'] %}
            {% do keys.append(key ~ ' ' ~ row[key]) %}
        {% endfor %}
        {% set place = 'clinical_eval_study.acceptance[' ~ (row.criterion | int - 1) ~ '] (' ~ keys | join(', ')
            ~ ')' %}
        {% if row.reason == 'matches no result' %}
            {% do unmatched.append(
                place ~ ' matches no row of clinical_eval__' ~ row.source_table ~ ' from this run.'
            ) %}
        {% else %}
            {% do lines.append(
                row.verdict ~ ': ' ~ place ~ ': ' ~ row.reason
                ~ ('; about ' ~ row.charts_to_settle ~ ' more charts would settle it' if row.charts_to_settle else '')
            ) %}
        {% endif %}
    {% endfor %}

    {% for line in lines[:most_lines] %}{% do log(line, info=true) %}{% endfor %}
    {% if lines | length > most_lines %}
        {% do log('... and ' ~ (lines | length - most_lines) ~ ' more in clinical_eval__acceptance.', info=true) %}
    {% endif %}
    {% if unmatched %}
        {% do exceptions.raise_compiler_error(
            unmatched[:most_lines] | join('\n') ~ '\nCheck the names against that table, and that this run built it.'
        ) %}
    {% endif %}
{%- endmacro %}
