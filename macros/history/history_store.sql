{#
    Past runs live in a table that is not a dbt model, so no materialization, flag or host setting can make dbt
    replace it. The package only ever creates it and inserts into it.
#}
{% macro history_store(history) %}
    {{ return(history.incorporate(path={'identifier': 'clinical_eval__history_store'}, type='table')) }}
{% endmacro %}


{# Stored user data: a change to these columns or their meaning needs a new version, and an upgrade from this one. #}
{% macro history_format() %}
    {{ return({
        'version': 1,
        'columns': [
            'row_id', 'run_id', 'format_version', 'run_at', 'study_name', 'study_fingerprint', 'package_version',
            'variable', 'model', 'stratifier', 'stratum', 'class_label', 'metric', 'parameter',
            'estimate', 'ci_lower', 'ci_upper', 'std_error', 'n', 'method', 'undefined_reason', 'test_set_size',
        ],
    }) }}
{% endmacro %}


{# The pre-hook of clinical_eval__history: adds those of `new_rows` that the store does not have yet. #}
{% macro append_history(new_rows) %}
    {% if execute %}
        {% set store = clinical_eval.history_store(this) %}
        {% set columns = clinical_eval.history_format().columns %}

        {% if load_cached_relation(store) is none %}
            {% call statement('create_history_store') %}
                create table if not exists {{ store }} {{ clinical_eval.table_format() }} as
                select {{ columns | join(', ') }} from {{ new_rows.render() }} where 1 = 0
            {% endcall %}
            {% do persist_docs(store, model) %}
        {% endif %}
        {% do clinical_eval.refuse_newer_history(store) %}
        {% do apply_grants(store, config.get('grants'), should_revoke=true) %}

        {# Under --sample the metrics come from a slice of the inputs. #}
        {% if not invocation_args_dict.get('sample') %}
            insert into {{ store }} ({{ columns | join(', ') }})
            with new_rows as (
                select * from {{ new_rows }}
            ),

            stored as (
                select row_id from {{ store }}
                where run_id in (select new_rows.run_id from new_rows)
            )

            select new_rows.{{ columns | join(', new_rows.') }}
            from new_rows
            left join stored on new_rows.row_id = stored.row_id
            where stored.row_id is null
        {% endif %}
    {% endif %}
{% endmacro %}


{% macro refuse_newer_history(store) %}
    {% set known = clinical_eval.history_format().version %}
    {% set stored = run_query('select coalesce(max(format_version), 0) as newest from ' ~ store)[0][0] | int %}
    {% if stored > known %}
        {% do exceptions.raise_compiler_error(
            store ~ ' holds history in format version ' ~ stored ~ ', and this release of clinical_eval knows version '
            ~ known ~ '. It was left as it is: upgrade the package.'
        ) %}
    {% endif %}
{% endmacro %}
